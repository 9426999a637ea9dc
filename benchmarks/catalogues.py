"""How much of people's gettext catalogues is flagged, and how much of what `msgfmt -c` refuses.

Needs gettext's own programs. A folder is one program; the language is that of each file's header or name.
"""

import argparse
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks import msgfmt
from benchmarks.markdown import print_table
from qetriage.formats import open_document
from qetriage.judging.judge import Judge
from qetriage.pipeline.factory import make_judge
from qetriage.segment import Estimate, Judgement, Pair, Segment, Translation, Verdict
from qetriage.settings import Settings
from qetriage.system.terminal import Advance
from qetriage.text import languages


class NoModel:
    """Doubts nothing, so that every flag is a rule's."""

    name = identity = "none"
    folder, reads_meaning = None, False

    def covers(self, language: str) -> bool:
        return True

    def estimate(self, translations: Sequence[Translation], advance: Advance | None = None) -> list[Estimate]:
        return [Estimate(score=100, risk=0) for _ in translations]


def catalogues(place: Path) -> Iterator[tuple[Pair, bytes]]:
    """Each as PO, with only the entries that its program shows."""
    for path in sorted(place.rglob("*.[pm]o")) if place.is_dir() else [place]:
        program = (
            ["msgunfmt"]
            if path.suffix == ".mo"
            else ["msgattrib", "--translated", "--no-fuzzy", "--no-obsolete"]
        )
        data = subprocess.run([*program, "--force-po", path], capture_output=True, check=True).stdout
        if segments := open_document(data).segments:
            yield Pair("en", segments[0].pair.target or languages.normalise(path.stem)), data


def sample(place: Path, size: int) -> list[Segment]:
    segments = [each for pair, data in catalogues(place) for each in open_document(data, pair).segments]
    return Random(0).sample(segments, size) if 0 < size < len(segments) else segments


def by_rule(judgement: Judgement) -> bool:
    return judgement.verdict.flagged and any(each.weight != "doubtful" for each in judgement.findings)


def figures(name: str, judged: Sequence[Judgement]) -> list[str]:
    counts = sum(each.verdict.flagged for each in judged), sum(map(by_rule, judged))
    return [name, f"{len(judged):,}", *(f"{count} ({count / max(1, len(judged)):.2%})" for count in counts)]


def report_flags(judge: Judge, places: Sequence[Path], size: int, shown: int) -> None:
    judged: dict[str, list[Judgement]] = {}
    seconds, count = 0.0, 0
    for place in places:
        segments = sample(place, size)
        started = time.process_time()
        judgements = judge.decide(judge.assess(segments))
        seconds, count = seconds + time.process_time() - started, count + len(segments)
        judged[str(place)] = [each for each in judgements if each.verdict is not Verdict.SKIPPED]
    everything = [each for some in judged.values() for each in some]
    rows = [figures(Path(name).name, some) for name, some in (*judged.items(), ("All", everything))]
    print_table("People's translations", ("Catalogues", "Judged", "Flagged", "By a rule"), rows, "--:")
    flagged = [each for each in everything if each.verdict.flagged]
    causes = Counter(each.reasons[0].id for each in flagged)
    print(
        f"\n{count / seconds:.0f} a CPU second;", ", ".join(f"{name} {n}" for name, n in causes.most_common())
    )
    for each in Random(0).sample(flagged, min(shown, len(flagged))):
        segment = each.segment
        print(
            f"\n{segment.pair} {each.reasons[0].message}\n  {segment.source.raw!r}\n  {segment.target.raw!r}"
        )


def report_planted(judge: Judge, places: Sequence[Path], size: int, shown: int) -> None:
    refused: Counter[str] = Counter()
    missed = []
    for place in places:
        for pair, data in catalogues(place):
            for fault, segments in msgfmt.refused_entries(data, pair, size):
                refused[fault] += 1
                if not any(each.verdict.flagged for each in judge.decide(judge.assess(segments))):
                    missed.append((fault, segments))
    misses = Counter(fault for fault, _ in missed)
    counts = [
        *((fault, n, misses[fault]) for fault, n in sorted(refused.items())),
        ("All", refused.total(), len(missed)),
    ]
    rows = [(fault, f"{n:,}", f"{1 - lost / max(1, n):.2%}") for fault, n, lost in counts]
    print_table("Planted faults", ("Fault", "Refused by msgfmt -c", "Flagged"), rows, "--:")
    for fault, segments in Random(0).sample(missed, min(shown, len(missed))):
        print(
            f"\n{segments[0].pair} {fault}",
            *(f"  {s.source.raw!r}\n  {s.target.raw!r}" for s in segments),
            sep="\n",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", type=Path, nargs="+", help=".po or .mo files, or folders of them")
    parser.add_argument(
        "--sample", type=int, default=0, help="segments of each place; with --plant, entries of each file"
    )
    parser.add_argument("--model", help="judge with this model too, and not by rules alone")
    parser.add_argument("--plant", action="store_true", help="plant faults, and compare with msgfmt -c")
    parser.add_argument("--show", type=int, default=0, help="print this many of the flags, or of the misses")
    arguments = parser.parse_args()
    if arguments.model:
        judge = make_judge(Settings(model=arguments.model))
    else:
        judge = make_judge(Settings(), lambda _: NoModel())
    report = report_planted if arguments.plant else report_flags
    report(judge, arguments.places, arguments.sample, arguments.show)


if __name__ == "__main__":
    main()
