"""A returned file: its clean delivery, its comparison, and its corrections in the client's memory."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from qetriage.app import clients
from qetriage.app.job import Job
from qetriage.app.workspace import PRIVATE, Workspace, move, numbered_folder
from qetriage.daemon.ledger import LedgerEntry
from qetriage.errors import InputError, QetriageError
from qetriage.formats import Document, open_document
from qetriage.learning.compare.command import FIGURES, LABELS, compare_files
from qetriage.pipeline.inputs import Input, read_input
from qetriage.pipeline.same_job import Line, is_same_job
from qetriage.pipeline.stripping import strip
from qetriage.segment import TAG_MARK, Segment
from qetriage.system.terminal import describe
from qetriage.system.writing import write_files
from qetriage.tables import read_table, write_tsv
from qetriage.text import languages, prose

_DIGEST_LENGTH = 8


class Remark(BaseModel):
    number: str
    member: str
    source: str
    target: str
    message: str


class HandIn(BaseModel, populate_by_name=True):
    version: Literal[1] = Field(default=1, alias="schema")
    at: float
    file: str
    delivered_as: str  # in the job's folder of `delivery`
    flags_removed: int
    unchanged: list[Remark]
    warnings: list[Remark]
    figures: dict[str, Any] | None = None  # as in comparison.json
    corrections: int = 0  # that joined the memory
    problem: str = ""  # why there is no comparison, or why nothing joined the memory


def record_path(workspace: Workspace, entry: LedgerEntry) -> Path:
    """A later job may have the same name, and must not be given this one's delivery."""
    return workspace.returned / entry.name / f"hand-in-{entry.digest[:_DIGEST_LENGTH]}.json"


def latest(workspace: Workspace, entry: LedgerEntry) -> HandIn | None:
    if not (record := record_path(workspace, entry)).is_file():
        return None
    try:
        return HandIn.model_validate_json(record.read_bytes())
    except ValidationError as error:
        raise InputError(f"{record}: is damaged, or from a newer qetriage. Upgrade, or delete it") from error


def delivery_path(workspace: Workspace, job: str, name: str) -> Path:
    return (workspace.delivery / job).with_name(name)


def hand_in(job: Job, upload: Path) -> None:
    """The record comes last, so a hand-in that was cut short is simply done again."""
    workspace = job.workspace
    document = _open(job, upload)
    delivery = delivery_path(workspace, job.name, _delivery_name(job, upload))
    try:
        stripped = strip(Input(upload, upload.parent), delivery)
    except FileExistsError:
        workspace.set_aside(delivery)
        stripped = strip(Input(upload, upload.parent), delivery)
    returned = numbered_folder(workspace.returned / job.name) / upload.name
    move(upload, returned)
    record = HandIn(
        at=time.time(),
        file=upload.name,
        delivered_as=delivery.name,
        flags_removed=stripped.flags_removed,
        unchanged=list(_unchanged(job, document)),
        warnings=[_remark(*each) for each in (*stripped.drafts, *stripped.stray_states)],
    )
    try:
        compare_files(job.path, returned, returned.parent, None)  # the one copy of the model is the worker's
        record.figures = json.loads((returned.parent / FIGURES).read_bytes())
        record.corrections = _remember(job, returned.parent / LABELS)
    except QetriageError as error:
        record.problem = workspace.shortened(describe(error))
    data = record.model_dump_json(by_alias=True, indent=1).encode()
    write_files({record_path(workspace, job.entry): data}, PRIVATE)


def _delivery_name(job: Job, upload: Path) -> str:
    """The job's own, but a return package keeps its ending. It never takes the name of another job."""
    path = job.workspace.inbox / job.name
    sibling = path.with_name(path.stem + upload.suffix)
    return sibling.name if sibling == path or not sibling.exists() else path.name + upload.suffix


def _unchanged(job: Job, document: Document) -> Iterator[Remark]:
    """Where an editor has dropped our note, the words decide, unless the fault may lie in a code."""
    flagged = {(each.source, each.target): each for each in job.report.segments if each.verdict.flagged}
    for position, segment in enumerate(map(prose.in_syntax, document.segments)):
        entry = flagged.get((segment.source.prose, segment.target.prose))
        if document.old_flags.get(position, entry and not segment.source.codes):
            yield _remark(segment, entry.note if entry else "")


def _open(job: Job, upload: Path) -> Document:
    """Refuses another job's file."""
    sent = [Line(e.source, e.target, languages.primary(e.target_language)) for e in job.report.segments]
    settings = job.workspace.settings_for(job.workspace.inbox / job.name)
    try:
        document = open_document(read_input(upload), settings.pair)
    except InputError as error:
        raise InputError(describe(error, upload)) from error
    guessed = sent[0].target_language if sent else ""
    back = (
        Line(s.source.prose, s.target.prose, languages.primary(s.pair.target) or guessed)
        for s in map(prose.in_syntax, document.segments)
    )
    if not is_same_job(sent, back):
        raise InputError(f"{upload.name}: has another text or language than this job. Choose this job's file")
    return document


def _remember(job: Job, labels: Path) -> int:
    """Only what was changed: a segment that came back as it went may have been passed over."""
    if "/" not in job.name:
        raise InputError("The job is in no client's folder, so its corrections joined no memory")
    table = read_table(labels)
    machine, edited = table.position("target"), table.position("post_edit")
    corrections = [row for row in table.rows if row[machine].split() != row[edited].split()]
    if corrections:
        folder = clients.settings_home(job.workspace, job.name)
        name = f"{Path(job.name).name} ({job.entry.digest[:_DIGEST_LENGTH]})"
        with job.workspace.upload_folder() as scratch:
            memory = scratch / f"corrections in {name}.tsv"
            write_files({memory: write_tsv(table.header, corrections)}, PRIVATE)
            clients.add_list(job.workspace, folder, "memory", memory)
    return len(corrections)


def _remark(segment: Segment, message: str) -> Remark:
    source, target = (text.raw.replace(TAG_MARK, "") for text in (segment.source, segment.target))
    return Remark(
        number=segment.number or segment.id,
        member=segment.member,
        source=source,
        target=target,
        message=message,
    )
