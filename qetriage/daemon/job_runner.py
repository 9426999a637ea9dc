"""What a worker does with a task: one `Triage`, between checks that the file has not changed."""

import hashlib
import traceback
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from qetriage.daemon.cores import CoreShare
from qetriage.daemon.error_file import explain_os_error, remove_error_file
from qetriage.daemon.models import WarmModels
from qetriage.daemon.protocol import (
    Activity,
    Cause,
    Done,
    Failure,
    Job,
    Plain,
    Task,
    TaskResult,
    WarmUp,
    WorkerProgress,
)
from qetriage.daemon.scan import stamp_of
from qetriage.errors import InputError, QetriageError
from qetriage.pipeline.factory import make_triage
from qetriage.pipeline.inputs import read_input
from qetriage.pipeline.publish import Published, already_published, publish
from qetriage.pipeline.triage import Triage, TriageResult
from qetriage.report.files import PAGE
from qetriage.settings import SETTINGS_FILE, load_settings, settings_folder
from qetriage.system.libraries import explaining_missing_runtime
from qetriage.system.terminal import Advance, describe

_PACKAGE = Path(__file__).parents[1]
_REHEARSAL = b"""<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="rehearsal" datatype="plaintext" source-language="en" target-language="de"><body>
<trans-unit id="1"><source>The library on the market square opens again in 12 days.</source>
<target>Die Bibliothek am Marktplatz ist in 21 Tagen wieder offen.</target></trans-unit>
</body></file></xliff>"""


class _Changed(Exception):
    pass


class JobRunner:
    def __init__(
        self,
        flags: Mapping[str, Any],
        share: CoreShare,
        send: Callable[[WorkerProgress], None],
        publishing: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._flags, self._share, self._send, self._publishing = flags, share, send, publishing
        self._models = WarmModels(share)
        self._progress = WorkerProgress(Activity.STARTING)

    def run(self, task: Task) -> TaskResult:
        try:
            with explaining_missing_runtime():
                return self._warm_up(task.folder.root) if isinstance(task, WarmUp) else self._do(task)
        except _Changed:
            return Plain.CHANGED
        except Exception as error:
            return self._failure(error)

    def _warm_up(self, root: Path) -> TaskResult:
        """Much is loaded only on first use, and the first real file should not wait for it."""
        triage = self._make_triage(root / SETTINGS_FILE, root)
        if not triage.settings.cluster:
            alone = triage.settings.model_copy(update={"engine": None, "opinion": None})
            make_triage(alone, self._models.get).run(_REHEARSAL, "rehearsal.xlf")
        return Plain.WARM

    def _do(self, job: Job) -> TaskResult:
        self._tell(WorkerProgress(Activity.READING))
        data = _read_unchanged(job)
        digest = hashlib.sha256(data).hexdigest()
        if digest == job.digest:
            remove_error_file(job.folder, job.name)
            return Plain.SAME_CONTENT
        _refuse_twin(job)
        result = self._triage(job, self._make_triage(job.path, job.folder.root), data)
        with self._publishing():
            _check_unchanged(job)
            published = _publish(job, result)
        summary = result.report.summary
        return Done(
            digest=digest,
            signature=result.report.signature,
            output=str(published.output),
            page=str(published.side_files[PAGE]),
            notice=published.notice,
            segments=len(result.judgements),
            judged=summary.judged,
            flagged=summary.flagged,
            expected_bad=summary.bad.expected if summary.bad else None,
        )

    def _make_triage(self, path: Path, root: Path) -> Triage:
        """Settings and glossaries are read for each file, so they are never stale."""
        self._tell(WorkerProgress(Activity.LOADING))
        return make_triage(load_settings(settings_folder(path, root), self._flags), self._models.get)

    def _triage(self, job: Job, triage: Triage, data: bytes) -> TriageResult:
        done, total, waiting_limit = 0, 0, sum(each.time_limit for each in triage.settings.asked)

        def start(segments: int) -> Advance:
            nonlocal total
            total = segments
            advance(0)
            return advance

        def advance(count: int) -> None:
            nonlocal done
            done += count
            self._tell(WorkerProgress(Activity.SCORING, done, total, waiting_limit))
            _check_unchanged(job)
            if done == total:  # flags and reports take a core too
                self._share.wait_for_turn()

        self._tell(WorkerProgress(Activity.READING))
        self._share.wait_for_turn()
        result = triage.run(data, job.name, start)
        self._tell(WorkerProgress(Activity.WRITING, done, total, waiting_limit))
        return result

    def _tell(self, progress: WorkerProgress) -> None:
        self._progress = progress
        self._send(progress)

    def _failure(self, error: Exception) -> Failure:
        activity = self._progress.activity
        if isinstance(error, InputError) and activity != Activity.LOADING:
            return Failure(Cause.BAD_FILE, str(error))
        if isinstance(error, OSError) and activity == Activity.READING:
            return Failure(Cause.UNREADABLE, explain_os_error(error, writing=False))
        if isinstance(error, OSError) and activity == Activity.WRITING:
            return Failure(Cause.UNWRITABLE, explain_os_error(error, writing=True))
        if isinstance(error, QetriageError | OSError):
            return Failure(Cause.SETUP, describe(error))
        cause = Cause.SETUP if activity == Activity.LOADING else Cause.CRASH
        if isinstance(error, MemoryError):
            return Failure(cause, "the machine ran out of memory")
        # Not the exception's message, which may quote a segment.
        frames = traceback.extract_tb(error.__traceback__)
        frame = [frame for frame in frames if Path(frame.filename).is_relative_to(_PACKAGE)][-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        return Failure(cause, f"qetriage met a fault of its own ({type(error).__name__} in {place})")


def _check_unchanged(job: Job) -> None:
    with suppress(OSError):
        if stamp_of(job.path.lstat()) == job.stamp:
            return
    raise _Changed


def _read_unchanged(job: Job) -> bytes:
    _check_unchanged(job)
    data = read_input(job.path)
    _check_unchanged(job)
    return data


def _refuse_twin(job: Job) -> None:
    twin = job.folder.root / job.twin
    if job.twin and twin.exists() and not twin.samefile(job.path):
        raise InputError(
            f"its name differs from {job.twin} only in capitals, "
            "so on Windows one result would replace the other; rename it"
        )


def _publish(job: Job, result: TriageResult) -> Published:
    job.folder.make_destinations()
    place = (job.folder.output(job.name), job.folder.reports_folder(job.name))
    # A result that was delivered but not recorded may since have been edited or moved. It is not made twice.
    published = None if job.requested else already_published(result, *place)
    if published is None or not (job.interrupted or published.output.exists()):
        published = publish(result, *place, job.mode)
    remove_error_file(job.folder, job.name)
    return published
