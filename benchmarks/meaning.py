"""How well a model finds fluent translations that say something else."""

import argparse
import zlib
from dataclasses import dataclass
from random import Random
from statistics import fmean

import numpy as np

from benchmarks.data import Row, add_data_option, grouped
from benchmarks.quality import Bench, Figures, print_figures
from qetriage.estimator import SHIPPED
from qetriage.pipeline.factory import make_judge
from qetriage.reliability import measures
from qetriage.report import build_report
from qetriage.segment import Verdict
from qetriage.settings import Settings

JOBS = 50
# The set's names for the kinds of change, where ours differ.
KINDS = {
    "negation-dropped": "negation",
    "negation-added": "negation",
    "antonym": "opposite",
    "wrong-word": "word",
    "number-word": "number",
}


@dataclass(frozen=True)
class MeaningBench(Bench):
    def _half(self, name: str, by: str) -> list[Row]:
        """These sets have no split. Rows with an even checksum serve as dev, and the others as test."""
        wanted = {"dev": (0,), "test": (1,), "all": (0, 1)}[self.split]
        return [row for row in self.rows(name) if zlib.crc32(row[by].encode()) % 2 in wanted]

    def meaning_pairs(self) -> Figures:
        rows = self._half("meaning-pairs", "source")
        wrong, right = self.judged(rows), self.judged(rows, "correct_target")
        for name, judgements in (("wrong", wrong), ("right", right)):
            yield f"{name} flagged", fmean(each.verdict.flagged for each in judgements)
            yield f"{name} called good", fmean(each.verdict is Verdict.GOOD for each in judgements)
        for (kind,), of_kind in sorted(grouped(rows, "error_kind").items()):
            yield f"  {kind} flagged", self.flagged(of_kind)
        named = [
            each.estimate.change == KINDS.get(row["error_kind"], row["error_kind"]) and is_wrong
            for is_wrong, judgements in ((True, wrong), (False, right))
            for row, each in zip(rows, judgements, strict=True)
            if each.verdict.flagged and each.estimate and each.estimate.change
        ]
        yield "kinds named, for each wrong row", len(named) / len(rows)
        yield "named kinds that are right", fmean(named) if named else None
        for share in (0, 0.1, 0.3):
            held, expected = [], []
            for seed in range(JOBS):
                spoilt = set(Random(seed).sample(range(len(rows)), round(share * len(rows))))
                job = [(wrong if place in spoilt else right)[place] for place in range(len(rows))]
                folder = self.judge.estimator.folder
                bad = build_report("", job, signature="", output_hash="", model_folder=folder).summary.bad
                held.append(bad.low <= len(spoilt) <= bad.high)
                expected.append(bad.expected / len(rows))
            yield f"jobs with {share:.0%} wrong: share expected", fmean(expected)
            yield f"jobs with {share:.0%} wrong: the interval held", fmean(held)

    def wmt23_mqm(self) -> Figures:
        rows = [row for row in self._half("wmt23-mqm", "doc") if row["major_accuracy"] != "1"]

        def wrong(part: list[Row]) -> np.ndarray:
            return np.array([row["major_accuracy"] != "0" for row in part])

        def having(part: list[Row], *verdicts: Verdict) -> np.ndarray:
            return np.array([each.verdict in verdicts for each in self.judged(part)])

        flags = (Verdict.SCRATCH, Verdict.RETRANSLATE)
        figures = {
            "AUROC": lambda part: measures.auroc(wrong(part), -self.scores(part)),
            "AUROC of length alone": lambda part: measures.auroc(
                wrong(part), [len(row["source"]) for row in part]
            ),
            "wrong flagged": lambda part: having(part, *flags)[wrong(part)].mean(),
            "sound flagged": lambda part: having(part, *flags)[~wrong(part)].mean(),
        }
        for name, measure in figures.items():
            yield from self.by_pair(name, rows, measure)
            yield "  pooled", measure(rows)
        good = having(rows, Verdict.GOOD)
        yield "wrong, pooled", wrong(rows).mean()
        yield "called good, pooled", good.mean()
        yield "wrong among the good, pooled", wrong(rows)[good].mean() if good.any() else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default=SHIPPED[0])
    parser.add_argument(
        "--split", choices=("dev", "test", "all"), default="test", help="use dev while tuning"
    )
    options = parser.parse_args()
    bench = MeaningBench(make_judge(Settings(model=options.model)), options.data, options.split)
    print_figures(bench, ("meaning-pairs", "wmt23-mqm"))


if __name__ == "__main__":
    main()
