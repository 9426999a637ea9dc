"""The quality figures of a model, through the same path as `qetriage score`."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from sklearn.metrics import matthews_corrcoef

from benchmarks import planting
from benchmarks.data import Row, add_data_option, grouped, numbers, read_set, segment_of
from benchmarks.held_out import django_rows, parse_spans
from qetriage.estimator import SHIPPED
from qetriage.judging.judge import Judge
from qetriage.pipeline.factory import make_judge
from qetriage.reliability import measures
from qetriage.segment import BAD_RATING, Judgement, Span
from qetriage.settings import Settings
from qetriage.text import languages

PLANTED_ROWS = 1000
DJANGO_ROWS = 6000
Figures = Iterator[tuple[str, float | None]]


@dataclass(frozen=True)
class Bench:
    judge: Judge
    data: Path
    split: str

    def rows(self, name: str, split: str | None = None) -> list[Row]:
        return self._covered(read_set(self.data, name, split))

    def _covered(self, rows: list[Row]) -> list[Row]:
        covers = self.judge.estimator.covers
        pairs = {
            pair for pair in {row["pair"] for row in rows} if all(map(covers, languages.parse_pair(pair)))
        }
        return [row for row in rows if row["pair"] in pairs]

    def judged(self, rows: Sequence[Row], column: str = "target") -> list[Judgement]:
        return self.judge.decide(self.judge.assess([segment_of(row, column) for row in rows]))

    def scores(self, rows: Sequence[Row], column: str = "target") -> np.ndarray:
        """A skipped row counts as faultless, since nobody would be sent to it."""
        return np.array([each.estimate.score if each.estimate else 100 for each in self.judged(rows, column)])

    def flagged(self, rows: Sequence[Row]) -> float:
        return fmean(each.verdict.flagged for each in self.judged(rows))

    def by_pair(self, name: str, rows: list[Row], measure: Callable[[list[Row]], float | None]) -> Figures:
        values = {pair: measure(of_pair) for (pair,), of_pair in grouped(rows, "pair").items()}
        yield f"{name}, mean of pairs", fmean(value for value in values.values() if value is not None)
        yield from ((f"  {pair}", value) for pair, value in sorted(values.items()))

    def mlqe_pe(self) -> Figures:
        rows = self.rows("mlqe-pe", self.split)

        def against_ratings(measure: Callable[..., float | None]) -> Callable[[list[Row]], float | None]:
            return lambda part: measure(numbers(part, "da"), self.scores(part))

        yield from self.by_pair("Pearson", rows, against_ratings(measures.pearson))
        yield from self.by_pair("R@20", rows, against_ratings(measures.recall_at_20))
        yield next(self.by_pair("tail AUROC", rows, against_ratings(measures.tail_auroc)))
        yield next(self.by_pair("Pearson of length alone", rows, _length_correlation))
        edited = [row for row in rows if float(row["hter"]) > 0.1]
        yield next(
            self.by_pair("post-edit win", edited, lambda part: fmean(self._rise(part, "post_edit") > 0))
        )

    def _rise(self, rows: Sequence[Row], better: str) -> np.ndarray:
        return self.scores(rows, better) - self.scores(rows)

    def wmt12(self) -> Figures:
        rows = self.rows("wmt12", "test" if self.split == "test" else "train")
        rise = self._rise(rows, "post_edit")
        yield "post-edit win", fmean(rise > 0)
        yield "post-edit gain", rise.mean() / (25 * numbers(rows, "effort").std())

    def wmt24(self) -> Figures:
        def auroc(rows: list[Row]) -> float | None:
            return measures.auroc(numbers(rows, "da") <= BAD_RATING, -self.scores(rows))

        rows = self.rows("wmt24")
        yield "AUROC, pooled", auroc(rows)
        yield from self.by_pair("AUROC", rows, auroc)

    def hallucinations(self) -> Figures:
        rows = self.rows("hallucinations")
        yield "AUROC", measures.auroc(numbers(rows, "hallucination") == 1, -self.scores(rows))
        yield "hallucinations flagged", self.flagged([row for row in rows if row["hallucination"] == "1"])
        yield "other rows flagged", self.flagged([row for row in rows if row["hallucination"] == "0"])

    def demetr(self) -> Figures:
        kinds = grouped(self.rows("demetr"), "change")
        lower = {kind: fmean(self._rise(rows, "original") > 0) for (kind,), rows in kinds.items()}
        yield "changed sentence scores lower, mean of kinds", fmean(lower.values())
        yield from ((f"  {kind}", share) for kind, share in sorted(lower.items()))

    def bio_mqm(self) -> Figures:
        rows = [row for row in self.rows("bio-mqm", "dev") if row["bad_spans"]]
        yield "character MCC of spans, pooled", self._span_agreement(rows)
        yield next(self.by_pair("character MCC of spans", rows, self._span_agreement))

    def _span_agreement(self, rows: list[Row]) -> float:
        gold, found = [], []
        for row, judgement in zip(rows, self.judged(rows), strict=True):
            gold.append(_marked(row["target"], parse_spans(row["bad_spans"]) or ()))
            found.append(np.zeros(len(row["target"]), bool))
            target = judgement.segment.target
            found[-1][np.array(target.raw_offsets, int)] = _marked(target.prose, judgement.spans)
        return float(matthews_corrcoef(np.concatenate(gold), np.concatenate(found)))

    def ntrex(self) -> Figures:
        rows, random = self.rows("ntrex", "dev"), Random(0)
        yield "human translations flagged", self.flagged(rows)
        by_source, by_pair = grouped(rows, "source"), grouped(rows, "pair")
        planted = []
        for row in random.sample(rows, PLANTED_ROWS):
            other_language = random.choice([each for each in by_source[row["source"],] if each is not row])
            elsewhere = random.choice([each for each in by_pair[row["pair"],] if each["doc"] != row["doc"]])
            planted.append(row | {"kind": "another document's sentence", "target": elsewhere["target"]})
            faults = planting.worthless(row["source"], row["target"], other_language["target"].strip, random)
            planted += [row | {"kind": kind, "target": target} for kind, _, target in faults]
        yield from (
            (f"{kind} flagged", self.flagged(part)) for (kind,), part in grouped(planted, "kind").items()
        )

    def django(self) -> Figures:
        rows = self._covered([row for row in django_rows() if row["split"] == "dev"])
        random, by_pair = Random(0), grouped(rows, "pair")
        sample = random.sample(rows, DJANGO_ROWS)
        yield "unseen strings flagged", self.flagged(sample)
        swapped = [row | {"target": random.choice(by_pair[row["pair"],])["target"]} for row in sample]
        yield "another string's translation flagged", self.flagged(swapped[:PLANTED_ROWS])


def _length_correlation(rows: list[Row]) -> float | None:
    return measures.pearson(numbers(rows, "da"), -np.array([len(row["source"]) for row in rows]))


def _marked(text: str, spans: Sequence[Span]) -> np.ndarray:
    marks = np.zeros(len(text), bool)
    for span in spans:
        marks[span.start : span.end] = True
    return marks


SETS = ("mlqe-pe", "wmt12", "wmt24", "hallucinations", "demetr", "bio-mqm", "ntrex", "django")


def print_figures(bench: Bench, names: Sequence[str]) -> None:
    for name in names:
        for label, value in getattr(bench, name.replace("-", "_"))():
            print(f"{name:15}{label:48}{'-' if value is None else f'{value:.3f}'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default=SHIPPED[0])
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="use dev while tuning")
    parser.add_argument("--only", choices=SETS, nargs="+", default=SETS)
    options = parser.parse_args()
    print_figures(Bench(make_judge(Settings(model=options.model)), options.data, options.split), options.only)


if __name__ == "__main__":
    main()
