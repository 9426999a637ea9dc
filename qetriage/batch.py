"""`triage` and `triage --check` over the files and folders that a user names."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from qetriage.documents import Document
from qetriage.inputs import Input, find_inputs, read_input, refuse_clashes
from qetriage.messages import one_line, progress_bar, say, show
from qetriage.outcome import Outcome
from qetriage.publish import publish
from qetriage.report import files, terminal
from qetriage.report.schema import Summary
from qetriage.segment import Judgement
from qetriage.settings import load_settings, settings_folder
from qetriage.triage import Result, Triager


class Job(NamedTuple):
    input: Input
    triager: Triager


class Done(NamedTuple):
    """All that is kept of a file for the ranking, so that memory does not grow with the folder."""

    name: str
    summary: Summary


def triage_paths(paths: Sequence[Path], out: Path, flags: Mapping[str, Any]) -> int:
    """Returns the exit code."""
    outcome = Outcome()
    own = load_settings(None, flags)
    if own.engine:
        own.engine.check_ready()
    inputs = find_inputs(paths, outcome.fail, leave_out=(out, own.reports))
    refuse_clashes(inputs, out, own.reports)
    done: list[Done] = []
    for job in _jobs(inputs, flags):
        with outcome.handling(job.input.path):
            name = job.input.name
            document, judgements = _judge(job)
            result = job.triager.finish(document, name.as_posix(), judgements)
            deliver(result, out / name, own.reports and own.reports / name.parent, gap=bool(done))
            done.append(Done(result.report.name, result.report.summary))
    if len(done) > 1:
        show("\n" + terminal.ranking(done))
    return outcome.exit_code


def deliver(result: Result, destination: Path, reports: Path | None, *, gap: bool = False) -> None:
    """Writes a result, and prints its summary and where it went."""
    published = publish(result, destination, reports)
    places = f"Flagged copy: {published.output}", f"Report: {published.side_files[files.PAGE]}"
    show("\n" * gap + "\n".join((terminal.summary(result.report), "", *map(one_line, places))))
    if published.notice:
        say(published.notice)


def check_paths(paths: Sequence[Path], flags: Mapping[str, Any]) -> int:
    """Writes nothing and asks no engine. Returns the exit code."""
    outcome = Outcome()
    load_settings(None, flags)
    flagged = judged = total = 0
    for job in _jobs(find_inputs(paths, outcome.fail), flags):
        with outcome.handling(job.input.path):
            judgements, _ = job.triager.ration(_judge(job)[1])
            for judgement in judgements:
                if judgement.verdict.flagged:
                    outcome.found(job.input.path, judgement.segment, judgement.note)
            flagged += sum(judgement.verdict.flagged for judgement in judgements)
            judged += sum(judgement.estimate is not None for judgement in judgements)
            total += len(judgements)
    if total:
        say(f"Judged {judged:,} of {total:,} segments, and flagged {flagged:,}.")
    return outcome.exit_code


def _jobs(inputs: Sequence[Input], flags: Mapping[str, Any]) -> list[Job]:
    """Reads the settings of every file, so that a mistake in them stops the run before it starts."""
    triagers: dict[Path, Triager] = {}
    jobs: list[Job] = []
    for item in inputs:
        folder = settings_folder(item.path, item.root)
        if folder not in triagers:
            settings = load_settings(folder, flags)
            triagers[folder] = jobs[0].triager.under(settings) if jobs else Triager(settings)
            triagers[folder].check_ready()
        jobs.append(Job(item, triagers[folder]))
    return jobs


def _judge(job: Job) -> tuple[Document, list[Judgement]]:
    document = job.triager.open(read_input(job.input.path))
    with progress_bar(job.input.name.as_posix()) as start:
        return document, job.triager.judge_file(document.segments, start(len(document.segments)))
