"""Small jobs, and an estimator whose scores a test chooses."""

import json
import sys

from qetriage.estimator import load_estimator
from qetriage.formats import open_document
from qetriage.pipeline.factory import make_triage
from qetriage.segment import Estimate
from qetriage.settings import load_settings
from tests.helpers import jobs

USUAL_SCORE = 80


def unit(source, target, attributes='state="needs-review-translation"', unit_attributes=""):
    """Source and target are XML."""
    return source, target, attributes, unit_attributes


def xliff(*units, target_language="es"):
    return jobs.xliff(*units, target=target_language)


def targets(data):
    return [segment.target.raw for segment in open_document(data).segments]


def triage_with(model, scores, **flags):
    """`scores` are by the target's prose. One may be a whole estimate."""

    def estimate(translations, advance=None):
        found = [scores.get(translation.target, USUAL_SCORE) for translation in translations]
        return [each if isinstance(each, Estimate) else Estimate(each, risk=1 - each / 100) for each in found]

    estimator = load_estimator(str(model), cache=False)
    estimator.estimate = estimate
    return make_triage(load_settings(None, {"model": str(model), **flags}), lambda _: estimator)


def report_of(result):
    return json.loads(result.side_files[".qe.json"])


def script(folder, body):
    """A command that runs `body` with its input as `lines`, and logs that input."""
    path = folder / "engine.py"
    path.write_text(
        "import os, sys, time\n"
        "lines = sys.stdin.read().splitlines()\n"
        f"with open({str(folder / 'sent.txt')!r}, 'a', encoding='utf-8') as log:\n"
        "    log.writelines(line + '\\n' for line in lines if line)\n" + body,
        encoding="utf-8",
    )
    return [sys.executable, "-S", str(path)]


def dictionary(folder, answers):
    return script(folder, f"for line in lines: print({answers!r}.get(line, line))")


def sent(folder):
    log = folder / "sent.txt"
    return log.read_text(encoding="utf-8").splitlines() if log.exists() else []
