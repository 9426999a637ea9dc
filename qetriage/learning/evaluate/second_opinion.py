"""Measures the user's language model, alone and as an addition to our own flags."""

import numpy as np

from qetriage.estimator.protocol import Estimator
from qetriage.learning.evaluate.figures import Figures
from qetriage.learning.labels import Label
from qetriage.learning.rows import Rows
from qetriage.opinion.summary import KEY, UNASKED
from qetriage.pipeline.factory import make_triage
from qetriage.reliability import measures
from qetriage.segment import Segment
from qetriage.settings import Settings
from qetriage.text import prose

MQM_WEIGHTS = {"minor": 1, "major": 5, "critical": 25}  # as in GEMBA-MQM


def measure_second_opinion(rows: Rows, label: Label, settings: Settings, estimator: Estimator) -> Figures:
    """The rows go the way of `score`'s, so the same ones are asked about."""
    segments = [
        Segment(str(number), row.pair, prose.extract(row.source), prose.extract(row.target))
        for number, row in enumerate(rows.items, 1)
        if row.pair
    ]
    job = make_triage(settings.without_engine(), lambda _: estimator).score(segments)
    section = next(each for each in job.sections if each.key == KEY)
    results = np.array([section.segment_data.get(at, {}).get("result", "") for at in range(len(rows))])
    seen, together = ~np.isin(results, ["", *UNASKED]), np.array([j.verdict.flagged for j in job.judgements])
    penalties = [
        sum(MQM_WEIGHTS[error["severity"]] for error in section.segment_data[at]["errors"])
        for at in np.flatnonzero(seen).tolist()
    ]
    figures = {
        **section.data,
        "notes": list(section.sentences),
        "spearman": measures.spearman(label.sign * rows.labels[seen], -np.array(penalties, dtype=float)),
        "flags": None,
    }
    if (bad := label.bad(rows.labels)) is not None:
        figures["flags"] = {
            "without_judge": _hits(together & (results != "flagged"), bad),
            "with_judge": _hits(together, bad),
            "judge_alone": _hits(np.isin(results, ["flagged", "confirmed"])[seen], bad[seen]),
        }
    return figures


def _hits(flagged: np.ndarray, bad: np.ndarray) -> Figures:
    return {
        "rows": len(bad),
        "bad": int(bad.sum()),
        "flagged": int(flagged.sum()),
        "precision": measures.mean(bad[flagged]),
        "recall": measures.mean(flagged[bad]),
    }
