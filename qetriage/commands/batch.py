"""`triage` and `triage --check` over the files and folders that a user names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from qetriage.commands.exit_status import ExitStatus, locate
from qetriage.judging.lists_summary import list_warnings
from qetriage.judging.unchecked import unchecked
from qetriage.pipeline.companions import Companions
from qetriage.pipeline.factory import load_model, make_triage, own_settings
from qetriage.pipeline.inputs import Input, find_inputs, read_input, refuse_clashes
from qetriage.pipeline.publish import publish
from qetriage.pipeline.triage import Triage, TriageResult
from qetriage.report import files, terminal
from qetriage.report.schema import Summary
from qetriage.settings import SETTINGS_FILE, load_settings, settings_folder
from qetriage.system.terminal import one_line, progress_bar, say, show


class Ranked(NamedTuple):
    """All that is kept of a file for the ranking, so that memory does not grow with the folder."""

    name: str
    summary: Summary


def triage_paths(paths: Sequence[Path], out: Path, flags: Mapping[str, Any]) -> int:
    """Returns the exit code."""
    status = ExitStatus()
    own = own_settings(flags)
    inputs = find_inputs(paths, status.fail, leave_out=(out, own.reports))
    refuse_clashes(inputs, out, own.reports)
    done: list[Ranked] = []
    for item, companions in _with_triages(inputs, flags, engine=True):
        with status.handling(item.path):
            name = item.name
            with progress_bar(name.as_posix()) as progress:
                survey = companions.survey_for(item)
                result = companions.triage.run(
                    read_input(item.path), name.as_posix(), progress, survey=survey
                )
            deliver(result, out / name, own.reports and own.reports / name.parent, item.mode, gap=bool(done))
            done.append(Ranked(result.report.name, result.report.summary))
    if len(done) > 1:
        show("\n" + terminal.ranking(done))
    return status.exit_code


def deliver(
    result: TriageResult, destination: Path, reports: Path | None, mode: int, *, gap: bool = False
) -> None:
    """Writes a result, and prints its summary and where it went."""
    published = publish(result, destination, reports, mode)
    places = f"Flagged copy: {published.output}", f"Report: {published.side_files[files.PAGE]}"
    show("\n" * gap + "\n".join((terminal.summary(result.report), "", *map(one_line, places))))
    if published.notice:
        say(published.notice)


def check_paths(paths: Sequence[Path], flags: Mapping[str, Any]) -> int:
    """Writes nothing and asks no engine. Returns the exit code."""
    status = ExitStatus()
    load_settings(None, flags)
    flagged = judged = total = 0
    for item, companions in _with_triages(find_inputs(paths, status.fail), flags, engine=False):
        triage = companions.triage
        with status.handling(item.path):
            with progress_bar(item.name.as_posix()) as progress:
                job = triage.check(read_input(item.path), progress, companions.survey_for(item))
            judgements = job.judgements
            for section in job.sections:
                say(f"{item.path}: {' '.join(section.sentences)}")
            for judgement in judgements:
                if judgement.verdict.flagged:
                    status.found(item.path, judgement.segment, judgement.note)
                elif judgement.note:
                    say(locate(item.path, judgement.segment, judgement.note))
            for segment, message in unchecked(judgements):
                status.found(item.path, segment, message)
            for warning in list_warnings(triage.judge, (each.segment for each in judgements)):
                say(f"{item.path}: {warning}")
            flagged += sum(judgement.verdict.flagged for judgement in judgements)
            judged += sum(judgement.estimate is not None for judgement in judgements)
            total += len(judgements)
    if total:
        say(f"Judged {judged:,} of {total:,} segments, and flagged {flagged:,}.")
    return status.exit_code


def _with_triages(
    inputs: Sequence[Input], flags: Mapping[str, Any], *, engine: bool
) -> list[tuple[Input, Companions]]:
    """Reads the settings of every file, so that a mistake in them stops the run before it starts."""
    models = cache(load_model)

    @cache
    def triage_in(folder: Path) -> Triage:
        settings = load_settings(folder, flags)
        return make_triage(settings if engine else settings.without_engine(), models)

    folders = {item: settings_folder(item.path, item.root) for item in inputs}
    groups: dict[Path | None, list[Input]] = defaultdict(list)
    for item, folder in folders.items():
        groups[folder if (folder / SETTINGS_FILE).exists() else None].append(item)
    companions: dict[Input, Companions] = {}
    for group in groups.values():
        companions |= dict.fromkeys(group, Companions(triage_in(folders[group[0]]), group))
    return [(item, companions[item]) for item in inputs]
