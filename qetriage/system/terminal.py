"""What the user reads: results on stdout, and messages and progress on stderr."""

import errno
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from qetriage.errors import QetriageError

if TYPE_CHECKING:
    import rich.progress

SECONDS_BEFORE_BAR = 1
SECONDS_BETWEEN_LOG_LINES = 10
FEWEST_SEGMENTS_TO_LOG = 200

_ADVICE = {
    errno.ENOSPC: "the disk is full; free some space and run again",
    errno.EDQUOT: "the disk quota is used up; free some space and run again",
    errno.EACCES: "permission denied; check its rights, and that no other program has it open",
    errno.ENOENT: "no such file or folder",
}


Advance = Callable[[int], None]  # takes how many more segments are done
Progress = Callable[[int], Advance]  # takes how many there are


def no_progress(total: int) -> Advance:
    return lambda count: None


def one_line(text: str) -> str:
    """Text from users' files must not start a new line or steer the terminal."""
    return "".join(
        " " if character < " " or "\x7f" <= character <= "\x9f" or character in "\u2028\u2029" else character
        for character in text
    )


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr, flush=True)


def show(text: str, end: str = "\n") -> bool:
    """Prints a result. False when its reader has gone, as after `| head`; later results are then dropped."""
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        # Python flushes once more as it exits, and would report the same failure again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is how Windows says it
            raise OSError(error.errno, error.strerror, "standard output") from error
        return False
    return True


def describe(error: BaseException, about: Path | None = None) -> str:
    """One line for a failure, opening with the file that it is `about`."""
    if isinstance(error, OSError):
        cause = _ADVICE.get(error.errno or 0) or error.strerror or str(error)
        if error.filename is not None and str(error.filename) != str(about):
            cause = f"{error.filename}: {cause}"
    elif isinstance(error, MemoryError):
        cause = "out of memory; close other programs, or split the file"
    elif isinstance(error, QetriageError):
        cause = str(error)
    else:
        if os.environ.get("QETRIAGE_DEBUG"):
            traceback.print_exception(error)
        cause = (
            f"a fault in qetriage ({error!r:.200}); please report it, with the output under QETRIAGE_DEBUG=1"
        )
    return cause if about is None or cause.startswith(f"{about}: ") else f"{about}: {cause}"


@contextmanager
def progress_bar(label: str, *, streaming: bool = False) -> Iterator[Progress]:
    """A bar on a terminal, and a line now and then in a log.

    A command that is `streaming` its results to the same terminal gets no bar, which would tear them.
    """
    with ExitStack() as shown:
        if sys.stderr.isatty() and not (streaming and sys.stdout.isatty()):
            bar = cache(lambda: shown.enter_context(_new_bar()))
            yield lambda total: _counter(_on_bar(bar, label, total), SECONDS_BEFORE_BAR, 0)
        else:
            yield lambda total: _in_log(label, total)


def _in_log(label: str, total: int) -> Advance:
    def tell(done: int) -> None:
        if total >= FEWEST_SEGMENTS_TO_LOG:
            say(f"{label}: {done:,} of {total:,} segments")

    return _counter(tell, SECONDS_BETWEEN_LOG_LINES, SECONDS_BETWEEN_LOG_LINES)


def _counter(tell: Callable[[int], None], first_wait: float, later_wait: float) -> Advance:
    """Quick work shows nothing, and the encoder's download, which has its own bar, comes before ours."""
    done, due = 0, time.monotonic() + first_wait

    def advance(count: int) -> None:
        nonlocal done, due
        done += count
        if count and time.monotonic() >= due:
            due = time.monotonic() + later_wait
            tell(done)

    return advance


def _on_bar(bar: Callable[[], "rich.progress.Progress"], label: str, total: int) -> Advance:
    task = cache(lambda: bar().add_task(one_line(label), total=total))
    return lambda done: bar().update(task(), completed=done)


def _new_bar() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
