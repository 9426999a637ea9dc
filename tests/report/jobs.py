"""Made-up judgements, so that the summary can be tested without a model."""

import numpy as np

from qetriage.report import build_report
from qetriage.segment import Estimate, Judgement, Pair, Reason, Segment, Text, Verdict

EN_DE = Pair("en-US", "de-DE")


def segment(source, target, id="1", pair=EN_DE, **fields):
    return Segment(id, pair, Text(source, source), Text(target, target), **fields)


def judged(risk, source="Close the valve.", target="Ventil schließen.", *, novelty=0.5, where=None, **fields):
    limits = (
        (0.9, Verdict.SCRATCH),
        (1 / 3, Verdict.RETRANSLATE),
        (0.03, Verdict.POST_EDIT),
        (0, Verdict.GOOD),
    )
    verdict = fields.pop("verdict", next(verdict for limit, verdict in limits if risk >= limit))
    estimate = Estimate(score=95 - 85 * risk**0.6, risk=risk, novelty=novelty)
    return Judgement(segment(source, target, **where or {}), verdict, estimate, **fields)


def skipped(reason, source="Open the lid.", target="", **where):
    return Judgement(segment(source, target, **where), Verdict.SKIPPED, reasons=(Reason(reason, reason),))


def job(size, seed=0, pair=EN_DE, **fields):
    risks = 1 / (1 + np.exp(-np.random.default_rng(seed).normal(-2.6, 1.6, size)))
    return [
        judged(
            float(risk),
            f"Close valve {n}.",
            f"Ventil {n} schließen.",
            where={"id": str(n), "pair": pair},
            **fields,
        )
        for n, risk in enumerate(risks, 1)
    ]


def report_of(judgements, name="job.xlf", model_folder=None, **extras):
    return build_report(
        name, judgements, signature="test", output_hash="0" * 64, model_folder=model_folder, **extras
    )
