"""How a command over many files went. One bad file does not stop the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from qetriage.errors import ModelError, UsageError
from qetriage.segment import Segment
from qetriage.system.libraries import explaining_missing_runtime
from qetriage.system.terminal import describe, one_line, say, show

FAILED = 1
FOUND = 3


class ExitStatus:
    def __init__(self) -> None:
        self._failed = self._found = False

    @property
    def exit_code(self) -> int:
        return FAILED if self._failed else FOUND if self._found else 0

    def fail(self, path: Path, error: Exception) -> None:
        self._failed = True
        say(describe(error, about=path))

    def found(self, path: Path, place: Segment | int | None, message: str) -> None:
        self._found = True
        show(locate(path, place, message))

    @contextmanager
    def handling(self, path: Path) -> Iterator[None]:
        try:
            with explaining_missing_runtime():
                yield
        except (ModelError, UsageError):
            raise
        except Exception as error:
            self.fail(path, error)


def locate(path: Path, place: Segment | int | None, message: str) -> str:
    """In the form that editors and CI systems turn into a link. A number is a line."""
    line, member = (place.line, place.member) if isinstance(place, Segment) else (place or 1, "")
    return one_line(f"{path}:{line}: {message}" + (f" (in {member})" if member else ""))
