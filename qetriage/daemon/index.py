"""`index.html`: the jobs, worst first. It also tells a daemon on another machine that the folder is taken."""

import hashlib
import itertools
import os
import re
import socket
import stat
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from qetriage.daemon import listing
from qetriage.daemon.error_file import explain_os_error
from qetriage.daemon.file_queue import FileQueue
from qetriage.daemon.layout import ERROR_SUFFIX, Folder
from qetriage.daemon.ledger import UNFINISHED, Ledger, LedgerEntry, State, printable
from qetriage.daemon.listing import JOBS_LISTED, OTHERS_LISTED, Listed
from qetriage.errors import QetriageError
from qetriage.pipeline.inputs import Input
from qetriage.report.templating import templates
from qetriage.system.paths import cache_folder
from qetriage.system.writing import OPEN_MODE, write_files

SECONDS_BETWEEN_RENEWALS = 300
CLAIM_SECONDS = 900
PAGE_NAMES = ("index.html", "index.qe.html")
BUSY_SHARE = 0.05  # of the daemon's time
IDLE_SHARE = 0.005  # for looking whether a report was audited or moved

_CLAIM = re.compile(rb'<meta name="qetriage-owner" content="(\w+) (\w+) (\d{1,12})">')


class Index:
    def __init__(self, ledger: Ledger, file_queues: list[FileQueue]) -> None:
        self.problem = ""
        self._ledger, self._file_queues = ledger, file_queues
        self._folder = file_queues[0].folder
        # Daemons that share both of these also share the locks of `claims`, which know better than a date.
        self._machine = hashlib.sha256(os.fsencode(f"{socket.gethostname()} {cache_folder()}")).hexdigest()[
            :16
        ]
        self._owner = ledger.identity()
        self._problems: Mapping[Folder, str] = {}
        self._strays: Mapping[Folder, Sequence[str]] = {}
        self._done: list[Listed] = []
        self._shown: object = None
        self._earliest = self._latest = self._next_look = 0.0
        self._refuse_nested_daemons()

    def refresh(self, problems: Mapping[Folder, str], strays: Mapping[Folder, Sequence[str]]) -> None:
        started = time.monotonic()
        content = (problems, strays, [file_queue.revision for file_queue in self._file_queues])
        if started >= self._latest or (
            started >= self._earliest and (content != self._shown or self.problem or self._reports_changed())
        ):
            self._problems, self._strays, self._shown = problems, strays, content
            self._write(running=True)
            self._earliest = started + max(1.0, (time.monotonic() - started) / BUSY_SHARE)
            self._latest = started + SECONDS_BETWEEN_RENEWALS

    def _reports_changed(self) -> bool:
        started = time.monotonic()
        if started < self._next_look:
            return False
        changed = any(job != listing.finished(job.name, job.entry) for job in self._done if job.entry)
        self._next_look = started + max(2.0, (time.monotonic() - started) / IDLE_SHARE)
        return changed

    def close(self) -> None:
        self._write(running=False)

    def _write(self, *, running: bool) -> None:
        try:
            self._folder.make_destinations()
            write_files({self._own_page(): printable(self._render(running)).encode("utf-8")}, OPEN_MODE)
            self.problem = ""
        except OSError as error:
            self.problem = f"{self._folder.reports}: {explain_os_error(error, writing=True)}"

    def _own_page(self) -> Path:
        """A page that is not ours keeps its name."""
        for path in (self._folder.reports / name for name in PAGE_NAMES):
            if not path.exists() or self._is_free_page(path):
                break
        return path

    def _refuse_nested_daemons(self) -> None:
        for destination in {self._folder.out, self._folder.reports}:
            below = (Path(folder) for folder, _, _ in os.walk(destination))
            for folder, name in itertools.product([*destination.parents, *below], PAGE_NAMES):
                with suppress(OSError):
                    if (folder / name).is_file():
                        self._is_free_page(folder / name)

    def _is_free_page(self, path: Path) -> bool:
        """Whether it is qetriage's. Raises if another daemon still claims it."""
        with path.open("rb") as file:
            claim = _CLAIM.search(file.read(1000))
        if claim is None:
            return False
        machine, owner, until = (part.decode("ascii") for part in claim.groups())
        if machine != self._machine and owner != self._owner and time.time() < int(until):
            raise QetriageError(
                f"{path.parent}: a daemon of another machine or account writes here; stop that one, "
                f"or if it is dead, wait {CLAIM_SECONDS // 60} minutes or delete {path.name}"
            )
        return True

    def _render(self, running: bool) -> str:
        done = sorted(
            self._rows([State.DONE], "finished DESC", JOBS_LISTED), key=lambda row: -row[1].finished
        )
        self._done = [listing.finished(*row) for row in done[:JOBS_LISTED]]
        failed = self._rows([State.FAILED], "finished DESC", OTHERS_LISTED)
        strays = [_labelled(folder, name) for folder, names in self._strays.items() for name in names]
        template = templates("qetriage.daemon").get_template("index.html")
        return template.render(
            claim=f"{self._machine} {self._owner} {int(time.time()) + CLAIM_SECONDS if running else 0}",
            running=running,
            now=time.time(),
            renewal_minutes=SECONDS_BETWEEN_RENEWALS // 60,
            problems=[(folder.root.name, problem) for folder, problem in self._problems.items() if problem],
            failed=[*(listing.unfinished(*row) for row in failed), *map(listing.stray, strays)],
            waiting=[listing.unfinished(*row) for row in self._rows(list(UNFINISHED), "due", OTHERS_LISTED)],
            done=listing.worst_first(self._done),
            total=sum(self._ledger.count(file_queue.id, State.DONE) for file_queue in self._file_queues),
            link=lambda job: self._link(job.page),
        )

    def _rows(self, states: list[State], order: str, count: int) -> list[tuple[str, LedgerEntry]]:
        return [
            (_labelled(file_queue.folder, entry.name), _fit_to_show(entry, file_queue.folder))
            for state in states
            for file_queue in self._file_queues
            for entry in self._ledger.first(file_queue.id, state, order, count)
        ]

    def _link(self, page: Path) -> str:
        base = self._folder.reports
        return (
            quote(os.fsencode(page.relative_to(base).as_posix()))
            if page.is_relative_to(base)
            else page.as_uri()
        )


def _labelled(folder: Folder, name: str) -> str:
    return f"{folder.label}/{name}".lstrip("/")


def _fit_to_show(entry: LedgerEntry, folder: Folder) -> LedgerEntry:
    """Why a file is bad may quote it, and this page is open to more people than the file may be."""
    if entry.state not in (State.FAILED, State.RETRYING):
        return entry
    with suppress(OSError):
        if Input(folder.root / entry.name, folder.root).mode & stat.S_IROTH:
            return entry
    return replace(entry, reason=f"the file is private; the reason goes into its {ERROR_SUFFIX} file")
