"""How many planted faults the checks flag, and how many good translations. No model is involved."""

import argparse
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import django

from benchmarks import planting
from benchmarks.data import Row, add_data_option, grouped, read_set, segment_of
from qetriage.checks import CheckOptions, run_checks
from qetriage.formats import open_document
from qetriage.segment import Finding, Pair, Segment
from qetriage.text import languages, prose

OPTIONS = CheckOptions()
PLANTED_ROWS = 2000
RATED: dict[str, tuple[str, Callable[[Row], bool]]] = {
    "wmt24": ("rated 80 or more", lambda row: float(row["da"]) >= 80),
    "mlqe-pe": ("rated 80 or more", lambda row: float(row["da"]) >= 80),
    "hallucinations": (
        "no hallucination or omission",
        lambda row: row["hallucination"] == row["omission"] == "0",
    ),
}


def flags(segment: Segment) -> list[Finding]:
    return [finding for finding in run_checks(segment, OPTIONS) if finding.weight != "doubtful"]


def django_segments(develop: bool) -> list[Segment]:
    """Every distinct translation, copies included. A third of the sources are for development."""
    found = {}
    for path in sorted(Path(django.__file__).parent.glob("**/LC_MESSAGES/*.po")):
        pair = Pair("en", languages.normalise(path.parts[-3]))
        for segment in open_document(path.read_bytes(), pair).segments:
            if segment.target.raw and (zlib.crc32(segment.source.raw.encode()) % 3 == 0) == develop:
                found[pair, segment.source.raw, segment.target.raw] = prose.in_syntax(segment)
    return list(found.values())


def rated_segments(data: Path, name: str, develop: bool) -> list[Segment]:
    if name == "mlqe-pe":
        rows = read_set(data, name, "train" if develop else "dev")
    else:
        key = "doc" if name == "wmt24" else "source"
        rows = [row for row in read_set(data, name) if (zlib.crc32(row[key].encode()) % 4 == 0) == develop]
    return [segment_of(row) for row in rows if RATED[name][1](row)]


def report_false_flags(name: str, segments: Sequence[Segment]) -> list[Segment]:
    started = time.process_time()
    found = [flags(segment) for segment in segments]
    speed = len(segments) / (time.process_time() - started)
    causes = Counter(findings[0].id for findings in found if findings)
    print(
        f"{name}: {causes.total()} of {len(segments)} flagged, {causes.total() / len(segments):.2%}; "
        f"{speed:.0f} a second"
    )
    print("   ", ", ".join(f"{check} {count}" for check, count in causes.most_common()))
    return [segment for segment, findings in zip(segments, found, strict=True) if not findings]


def report_catches(title: str, planted: Iterable[tuple[str, Segment]]) -> None:
    caught: dict[str, list[bool]] = defaultdict(list)
    for kind, segment in planted:
        is_flagged = bool(flags(segment))
        caught["all"].append(is_flagged)
        caught[kind].append(is_flagged)
    print(title)
    for kind, results in caught.items():
        print(f"    {kind:32} {sum(results) / len(results):7.1%} of {len(results)}")


def plant(
    segments: Sequence[Segment], faults: Callable[[str, str, Random], planting.Planted]
) -> Iterable[tuple[str, Segment]]:
    random = Random(0)
    for segment in random.sample(segments, min(PLANTED_ROWS, len(segments))):
        for kind, source, target in faults(segment.source.raw, segment.target.raw, random):
            planted = replace(segment, source=prose.extract(source), target=prose.extract(target))
            yield kind, prose.in_syntax(planted)


def worthless_faults(rows: Sequence[Row]) -> Callable[[str, str, Random], planting.Planted]:
    by_source = grouped(rows, "source")

    def faults(source: str, target: str, random: Random) -> planting.Planted:
        others = [row["target"] for row in by_source[source,] if row["target"] != target]
        return planting.worthless(source, target, lambda: random.choice(others or [source]), random)

    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--develop", action="store_true", help="use the rows that the rules were written on")
    arguments = parser.parse_args()
    rows = read_set(arguments.data, "ntrex", "train" if arguments.develop else "dev")
    news = report_false_flags("ntrex", [segment_of(row) for row in rows])
    catalogues = report_false_flags(f"Django {django.__version__}", django_segments(arguments.develop))
    for name, (which, _) in RATED.items():
        report_false_flags(f"{name}, {which}", rated_segments(arguments.data, name, arguments.develop))
    for name, segments in (("ntrex", news), ("Django", catalogues)):
        with_digits = [segment for segment in segments if any(map(str.isdigit, segment.source.prose))]
        report_catches(f"Numbers planted in {name}", plant(with_digits, planting.number_faults))
        with_codes = [segment for segment in segments if segment.source.codes or name == "ntrex"]
        report_catches(f"Placeholders planted in {name}", plant(with_codes, planting.placeholder_faults))
    with_words = [segment for segment in news if any(planting.word_faults(segment.source.raw, "", Random(0)))]
    report_catches("Number words planted in ntrex", plant(with_words, planting.word_faults))
    report_catches("Other facts planted in ntrex", plant(news, planting.fact_faults))
    report_catches("Worthless targets made from ntrex", plant(news, worthless_faults(rows)))


if __name__ == "__main__":
    main()
