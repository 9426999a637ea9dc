"""How many planted faults the checks across a job find, and how often they write on human translations."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path
from random import Random

from benchmarks.data import add_data_option
from benchmarks.job_checks import planting
from benchmarks.job_checks.jobs import Job, catalogues, documents
from benchmarks.markdown import print_table
from qetriage import consistency
from qetriage.checks import CheckOptions, proofreading
from qetriage.consistency import Line
from qetriage.judging import notes
from qetriage.judging.judge import Judge
from qetriage.pipeline.factory import make_judge
from qetriage.segment import Finding, Segment
from qetriage.settings import load_settings

FAULTS = (
    ("inconsistent", "a repeat with one word changed", planting.inconsistent),
    ("same-target", "the target of the segment before", planting.target_of_another),
    ("same-target", "a repeat with one source word changed", planting.source_changed),
    (
        "term-inconsistent",
        "any word, for a term used 4 times or more",
        planting.other_term(planting.any_word, 4),
    ),
    (
        "term-inconsistent",
        "a synonym, for a term used 11 times or more",
        planting.other_term(planting.synonym, 11),
    ),
    ("form-of-address", "a pronoun or command of the other form", planting.other_form),
    ("unpaired", "a closing bracket or quote dropped", planting.slip("[)）”»」]", "")),
    ("doubled-word", "a word doubled", planting.slip(r" ([^\W\d_]{4,}) ", r" \1 \1 ")),
    ("double-space", "a space doubled", planting.slip(r"(?<=\w) (?=\w)", "  ")),
    ("end-punctuation", "the full stop dropped", planting.slip(r"(?<=\w{3})[.。]$", "")),
)
IDS = (*consistency.IDS, *proofreading.IDS)


@cache
def line_of(segment: Segment, judge: Judge) -> Line | None:
    return next(iter(judge.lines([segment])), None)


def findings(job: Job, judge: Judge, wanted: Collection[str]) -> list[list[Finding]]:
    """As `triage` finds them, without scoring every segment."""
    lines = [line_of(segment, judge) for segment in job]
    found = consistency.survey(filter(None, lines), judge.estimator, lambda _: set(IDS) - set(wanted))
    return [list(found.get(line, ())) if line else [] for line in lines]


def slips(segment: Segment) -> list[Finding]:
    return list(proofreading.check(segment, CheckOptions()))


def on_untouched(jobs: list[Job], judge: Judge, show: bool) -> list[str]:
    counts: Counter[str] = Counter()
    for job in jobs:
        for segment, across in zip(job, findings(job, judge, IDS), strict=True):
            found = across + slips(segment)
            counts.update({finding.id for finding in found})
            counts.update(notes=bool(notes.with_advice("", found)), across=bool(across))
            for finding in found if show else ():
                print(segment.pair, finding.id, finding.message, repr(segment.target.prose), sep="\t")
    size = sum(map(len, jobs))
    return [f"{size:,}", *(f"{counts[name] / size:.1%}" for name in ("notes", "across", *IDS))]


def on_planted(jobs: list[Job], judge: Judge) -> list[str]:
    caught = defaultdict(list)
    for job in jobs:
        for check, kind, plant in FAULTS:
            changed, places = plant(job, Random(0))
            if places and check in consistency.IDS:
                found = dict(enumerate(findings(changed, judge, [check])))
            else:
                found = {at: slips(changed[at]) for at in places}
            caught[kind] += [any(each.id == check for each in found[at]) for at in places]
    return [f"{sum(each) / len(each):.0%} of {len(each)}" if each else "" for each in caught.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("catalogues", nargs="*", type=Path, help="folders of NAME.LANGUAGE.po, a column each")
    parser.add_argument("--model", default="labse")
    parser.add_argument("--part", type=int, default=4, help="of the documents; 1 to 3 were tuned on")
    parser.add_argument("--list", action="store_true", help="print each finding on untouched text")
    arguments = parser.parse_args()
    judge = make_judge(load_settings(None, {"model": arguments.model}))
    sets = {name: list(documents(arguments.data, name, arguments.part)) for name in ("bio-mqm", "ntrex")}
    sets |= {folder.name: list(catalogues(folder)) for folder in arguments.catalogues}
    sets = {name: jobs for name, jobs in sets.items() if jobs}
    columns = [on_untouched(jobs, judge, arguments.list) for jobs in sets.values()]
    names = ("Segments", "With a note", "With a finding of the first four", *(f"`{name}`" for name in IDS))
    print_table("Untouched human translations", ["", *sets], zip(names, *columns, strict=True), "--:")
    columns = [on_planted(jobs, judge) for jobs in sets.values()]
    names = tuple(f"`{check}`: {kind}" for check, kind, _ in FAULTS)
    print_table("Planted faults that were found", ["", *sets], zip(names, *columns, strict=True), "--:")


if __name__ == "__main__":
    main()
