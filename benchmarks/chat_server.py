"""Runs the judge and the engine against a real chat server. It proves the protocol, and measures no model.

llama-server --model MODEL.gguf --port 8080
python -m benchmarks.chat_server http://127.0.0.1:8080/v1 NAME
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import qetriage
from tests.helpers.jobs import xliff

PAIRS = [
    ("Take 11 mg a day.", "Tome 110 mg al día."),
    ("Open valve 3.", "Abra la válvula 8."),
    ("Wait 20 minutes.", "Espere 2 minutos."),
    ("Sit on the bank of the river.", "Siéntate en el banco del río."),
    ("Do not close the door.", "Cierre la puerta."),
    ("Good morning.", "Buenos días."),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("name", help="of the server's model")
    parser.add_argument("--model", default="minilm", help="qetriage's own")
    options = parser.parse_args()
    server = {"url": options.url, "model": options.name, "keep_answers": False}
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job.xlf")
        job.write_bytes(xliff(*PAIRS, target="es"))
        for section, settings in ("judge", server | {"all": True}), ("engine", server):
            start = time.monotonic()
            result = qetriage.triage_file(
                job, Path(folder, section), model=options.model, **{section: settings}
            )
            report = json.loads(result.report.read_bytes())
            summary = report["summary"][section]
            print(f"{section}, {time.monotonic() - start:.0f} s: {json.dumps(summary)}")
            for segment in report["segments"]:
                print(f"  {segment['target']} {segment['details'].get(section, '')}")
            if summary["results"]["no-answer"] == sum(summary["results"].values()):
                raise SystemExit(f"The {section} answered nothing.")


if __name__ == "__main__":
    main()
