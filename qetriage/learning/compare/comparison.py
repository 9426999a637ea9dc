"""The figures of a returned job.

A flagged segment is rewritten because we asked for it, so its edits say nothing for the flag. Only the
segments that were not flagged test the predictions, and a flag that was not acted on counts against us.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from qetriage.learning.compare.edits import KINDS, Edits
from qetriage.learning.evaluate.figures import Figures, onto_scale
from qetriage.learning.evaluate.text import aligned, number, paragraphs, tail_table
from qetriage.learning.labels import HEAVY_EDIT, Label
from qetriage.learning.words import space_unspaced
from qetriage.reliability import measures
from qetriage.report.schema import ReportEntry
from qetriage.segment import Verdict
from qetriage.system.terminal import one_line

FEWEST_FOR_TAILS = 20
MOST_LISTED = 30
_HTER = Label("hter", lower_is_better=True)


@dataclass(frozen=True)
class ReturnedSegment:
    entries: tuple[ReportEntry, ...]  # several when the translator merged them
    machine: str
    edited: str
    edits: Edits
    meaning_corrected: bool = False

    @property
    def source(self) -> str:
        return " ".join(entry.source for entry in self.entries)

    @property
    def verdict(self) -> Verdict:
        return min((entry.verdict for entry in self.entries), key=list(Verdict).index)

    @property
    def sent_for_rewriting(self) -> bool:
        """A flag on a person's text or on a memory match stays in the report, unseen by the translator."""
        return any(
            entry.verdict.flagged and entry.origin not in ("human", "memory-match") for entry in self.entries
        )

    @property
    def unchanged(self) -> bool:
        return "".join(self.machine.split()) == "".join(self.edited.split())

    @property
    def score(self) -> float:
        sizes = [len(entry.source) for entry in self.entries]
        return float(np.average([entry.score or 0.0 for entry in self.entries], weights=sizes))

    @property
    def risk(self) -> float:
        return max(entry.risk or 0.0 for entry in self.entries)


def _editing(outcomes: Sequence[ReturnedSegment]) -> Figures:
    words = sum(each.edits.words for each in outcomes)
    return {
        "segments": len(outcomes),
        "unchanged": sum(each.unchanged for each in outcomes),
        "meaning_corrected": sum(each.meaning_corrected for each in outcomes),
        "other_edits": sum(not (each.unchanged or each.meaning_corrected) for each in outcomes),
        "heavily_edited": sum(each.edits.hter >= HEAVY_EDIT for each in outcomes),
        "hter": sum(each.edits.count for each in outcomes) / words if words else None,
    }


def _predictions(outcomes: Sequence[ReturnedSegment]) -> Figures:
    hter, scores = (
        np.array([each.edits.hter for each in outcomes]),
        np.array([each.score for each in outcomes]),
    )
    if len(outcomes) < FEWEST_FOR_TAILS or np.ptp(hter) == 0:
        return {"spearman": None, "tail_auroc": None, "recall_at_20": None, "tails": []}
    return {
        "spearman": measures.spearman(-hter, scores),
        "tail_auroc": measures.tail_auroc(-hter, scores),
        "recall_at_20": measures.recall_at_20(-hter, scores),
        "tails": list(
            map(asdict, measures.tails(hter, onto_scale(scores, _HTER, hter), lower_is_better=True))
        ),
    }


def comparison_figures(outcomes: Sequence[ReturnedSegment]) -> Figures:
    machine, edited = [each.machine for each in outcomes], [each.edited for each in outcomes]
    bleu = BLEU(force=True, effective_order=True)
    kinds = sum((each.edits.kinds for each in outcomes), Counter())
    unprompted = [each for each in outcomes if not each.sent_for_rewriting]
    return _editing(outcomes) | {
        "bleu": bleu.corpus_score(
            list(map(space_unspaced, machine)), [list(map(space_unspaced, edited))]
        ).score,
        "chrf": CHRF().corpus_score(machine, [edited]).score,
        "edits": {kind: kinds[kind] for kind in KINDS},
        "verdicts": {
            verdict.value: _editing(own)
            for verdict in Verdict
            if (own := [each for each in outcomes if each.verdict is verdict])
        },
        "flagged": _editing([each for each in outcomes if each.sent_for_rewriting]),
        "not_flagged": _editing(unprompted) | _predictions(unprompted),
        "missed": [each.entries[0].number for each in unprompted if each.meaning_corrected],
    }


def _overview(figures: Figures) -> str:
    remarks = {
        "merged_or_split": "Merged or split on the way",
        "not_found": "Not found in the returned file",
        "not_comparable": "Returned empty, or merged with a segment that was not judged",
    }
    compared = figures["judged"] - figures["not_found"] - figures["not_comparable"]
    lines = [f"Compared {compared:,} of {figures['judged']:,} judged segments."]
    lines += [f"{text}: {figures[name]:,}." for name, text in remarks.items() if figures[name]]
    if figures["unchanged"] == figures["segments"]:
        lines.append("Nothing was changed. Is this the file that came back from the translator?")
    lines.append(f"HTER {number(figures['hter'])}, BLEU {figures['bleu']:.1f}, chrF {figures['chrf']:.1f}.")
    lines.append(
        "Words edited: " + ", ".join(f"{kind} {count:,}" for kind, count in figures["edits"].items()) + "."
    )
    return "\n".join(lines)


def _lessons(figures: Figures) -> str:
    flagged, others = figures["flagged"], figures["not_flagged"]
    lines = []
    if flagged["segments"]:
        lines.append(
            f"Flagged: {flagged['segments']:,}. Of these, {flagged['unchanged']:,} came back unchanged, "
            "which counts against those flags. Edits to the rest were asked for, so they are no proof that "
            "the flags were right."
        )
    if others["segments"]:
        lines.append(
            f"Not flagged: {others['segments']:,}. Of these, {others['meaning_corrected']:,} had their "
            "meaning corrected, and so were missed. Other edits, of style, grammar or punctuation: "
            f"{others['other_edits']:,}."
        )
    if missed := figures["missed"]:
        more = f", and {len(missed) - MOST_LISTED:,} more" * (len(missed) > MOST_LISTED)
        lines.append(
            one_line(f"Missed: segment{'s' * (len(missed) > 1)} {', '.join(missed[:MOST_LISTED])}{more}.")
        )
    if missed and not figures["meaning_judged_by"]:
        lines.append(
            "No model was asked, so a synonym counts as a correction. Give --model to tell them apart."
        )
    if others["tails"]:
        lines.append(
            f"Scores against real HTER, among those not flagged: Spearman {number(others['spearman'])}, "
            f"tail AUROC {number(others['tail_auroc'])}, R@20 {number(others['recall_at_20'])}."
        )
    else:
        lines.append(
            f"To compare the tails takes {FEWEST_FOR_TAILS} segments that were not flagged, some edited."
        )
    return "\n".join(lines)


def comparison_text(figures: Figures) -> str:
    rows = [
        [
            verdict,
            *(
                f"{own[name]:,}"
                for name in ("segments", "unchanged", "meaning_corrected", "other_edits", "heavily_edited")
            ),
            number(own["hter"]),
        ]
        for verdict, own in figures["verdicts"].items()
    ]
    others = figures["not_flagged"]
    return paragraphs(
        _overview(figures),
        aligned(
            [
                "Verdict",
                "Segments",
                "Unchanged",
                "Meaning corrected",
                "Other edits",
                "Heavily edited",
                "HTER",
            ],
            rows,
        ),
        _lessons(figures),
        tail_table(others, lower_is_better=True) if others["tails"] else "",
    )
