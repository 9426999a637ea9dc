"""How many planted faults the checks across a job find, and how often they write on human translations."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from benchmarks.data import add_data_option
from benchmarks.job_checks import planting
from benchmarks.job_checks.jobs import Job, catalogues, documents
from benchmarks.markdown import print_table
from qetriage import consistency
from qetriage.checks import CheckOptions, proofreading
from qetriage.consistency import Line, Standing
from qetriage.estimator.protocol import Estimator
from qetriage.pipeline.factory import ModelChoice, load_model
from qetriage.segment import Finding

FAULTS = (
    ("inconsistent", "a repeat with one word changed", planting.inconsistent),
    ("same-target", "the target of the segment before", planting.target_of_another),
    ("same-target", "a repeat with one source word changed", planting.source_changed),
    ("term-inconsistent", "another word for a steady term", planting.other_term),
    ("form-of-address", "a pronoun or command of the other form", planting.other_form),
    ("unpaired", "a closing bracket or quote dropped", planting.slip("[)）”»」]", "")),
    ("doubled-word", "a word doubled", planting.slip(r" ([^\W\d_]{4,}) ", r" \1 \1 ")),
    ("double-space", "a space doubled", planting.slip(r"(?<=\w) (?=\w)", "  ")),
    ("end-punctuation", "the full stop dropped", planting.slip(r"(?<=\w{3})[.。]$", "")),
)
IDS = (*consistency.IDS, *proofreading.IDS)


def findings(job: Job, estimator: Estimator, wanted: Iterable[str]) -> list[list[Finding]]:
    lines = [Line.of(segment, Standing.MACHINE, is_open=True) for segment in job]
    found = consistency.survey(lines, estimator, lambda _: set(IDS) - set(wanted))
    return [
        [*found.get(line, ()), *proofreading.check(segment, CheckOptions())]
        for segment, line in zip(job, lines, strict=True)
    ]


def on_untouched(jobs: list[Job], estimator: Estimator, show: bool) -> list[str]:
    counts: Counter[str] = Counter()
    for job in jobs:
        for segment, found in zip(job, findings(job, estimator, IDS), strict=True):
            ids = {finding.id for finding in found}
            counts.update([*ids, "segments", *["notes"] * bool(ids & set(consistency.IDS))])
            for finding in found if show else ():
                print(segment.pair, finding.id, finding.message, segment.target.prose[:100], sep="\t")
    return [
        f"{counts['segments']:,}",
        *(f"{counts[name] / counts['segments']:.1%}" for name in ("notes", *IDS)),
    ]


def on_planted(jobs: list[Job], estimator: Estimator) -> list[str]:
    caught = defaultdict(list)
    for job in jobs:
        for check, kind, plant in FAULTS:
            changed, places = plant(job, Random(0))
            found = findings(changed, estimator, [check]) if places else []
            caught[kind] += [any(each.id == check for each in found[at]) for at in places]
    return [f"{sum(each) / len(each):.0%} of {len(each)}" if each else "" for each in caught.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default="labse")
    parser.add_argument(
        "--develop", action="store_true", help="use the half that was tuned on, and list findings"
    )
    arguments = parser.parse_args()
    estimator = load_model(ModelChoice(arguments.model, None, None, True, None))
    sets = {name: list(documents(arguments.data, name, arguments.develop)) for name in ("bio-mqm", "ntrex")}
    sets["Django"] = list(catalogues(arguments.develop))
    columns = [on_untouched(jobs, estimator, arguments.develop) for jobs in sets.values()]
    names = ("Segments", "With a note", *(f"`{name}`" for name in IDS))
    print_table("Untouched human translations", ["", *sets], zip(names, *columns, strict=True), "--:")
    columns = [on_planted(jobs, estimator) for jobs in sets.values()]
    names = tuple(f"`{check}`: {kind}" for check, kind, _ in FAULTS)
    print_table("Planted faults that were found", ["", *sets], zip(names, *columns, strict=True), "--:")


if __name__ == "__main__":
    main()
