"""Small jobs, and an estimator whose scores a test chooses."""

import json
import sys
from xml.sax.saxutils import quoteattr

from qetriage.documents import open_document
from qetriage.estimator import load_estimator
from qetriage.segment import Estimate
from qetriage.settings import load_settings
from qetriage.triage import Triager

USUAL_SCORE = 80


def unit(source, target, attributes='state="needs-review-translation"', unit_attributes=""):
    """Source and target are XML."""
    return f"{unit_attributes}><source>{source}</source><target {attributes}>{target}</target>"


def xliff(*units, target_language="es"):
    body = "\n".join(f'<trans-unit id="{at}" {text}</trans-unit>' for at, text in enumerate(units, 1))
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        '<file original="job" datatype="plaintext" source-language="en" '
        f"target-language={quoteattr(target_language)}><body>\n{body}\n</body></file></xliff>"
    ).encode()


def targets(data):
    return [segment.target.raw for segment in open_document(data).segments]


def triager(model, scores, **flags):
    """`scores` are by the target's prose."""

    def estimate(translations, advance=None):
        found = [scores.get(translation.target, USUAL_SCORE) for translation in translations]
        return [Estimate(score, risk=1 - score / 100) for score in found]

    estimator = load_estimator(str(model), cache=False)
    estimator.estimate = estimate
    return Triager(load_settings(None, {"model": str(model), **flags}), estimator)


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
