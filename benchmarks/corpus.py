"""Checks the promises about files on a folder of real ones, through the real commands.

    python -m benchmarks.corpus FOLDER... [--schema XSD...] [--model NAME] [--list]

Every file is triaged with `--budget 100`, so that each segment that may be flagged is.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from lxml import etree

from qetriage.formats import SUFFIXES, open_document

FLAGGED = ("scratch", "retranslate")
# The OASIS schemas say this of every vendor's element. It counts only in a file that passed before.
UNKNOWN_VENDOR = "demanded by the strict wildcard"
SETTLED_STATES = {"final", "signed-off", "reviewed"}
SETTLED_ATTRIBUTES = {
    "translate": {"no"},
    "approved": {"yes"},
    "locked": {"true", "locked"},
    "state": SETTLED_STATES,
    "conf": {
        "Translated",
        "ApprovedTranslation",
        "ApprovedSignOff",
        "RejectedTranslation",
        "RejectedSignOff",
    },
    "origin": {"interactive"},
    "status": {"PartiallyEdited", "Rejected", "ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"},
}


def run(command: str, folder: Path, out: Path, *options: str) -> None:
    arguments = [sys.executable, "-m", "qetriage", command, str(folder), "--out", str(out), *options]
    finished = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=False)
    if finished.returncode:
        print(f"{command} exited with {finished.returncode}:\n{finished.stderr}", file=sys.stderr)


def members(data: bytes) -> list[bytes]:
    if not zipfile.is_zipfile(BytesIO(data)):
        return [data]
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return [archive.read(info) for info in archive.infolist()]


def xml_trees(data: bytes) -> Iterator[etree._Element]:
    for member in members(data):
        try:
            yield etree.fromstring(member, etree.XMLParser(huge_tree=True, resolve_entities=False))
        except etree.XMLSyntaxError:
            continue


def schema_errors(data: bytes, schemas: Sequence[etree.XMLSchema]) -> Counter[str]:
    errors: Counter[str] = Counter()
    for tree in xml_trees(data):
        for schema in schemas:
            if not schema.validate(tree):
                errors[f"fails schema {schemas.index(schema) + 1}"] += 1
            errors.update(error.message for error in schema.error_log if UNKNOWN_VENDOR not in error.message)
    return errors


def settled_elements(data: bytes) -> Counter[bytes]:
    """Found with lxml and a table of attributes, apart from the code under test."""
    return Counter(
        etree.tostring(element, with_tail=False)
        for tree in xml_trees(data)
        for element in tree.iter("{*}trans-unit", "{*}target", "{*}unit", "{*}segment", "{*}seg")
        if any(
            value in SETTLED_ATTRIBUTES.get(etree.QName(name).localname, ())
            for name, value in element.items()
        )
    )


def broken_promises(
    original: bytes, name: Path, work: Path, schemas: Sequence[etree.XMLSchema]
) -> Iterator[str]:
    flagged, again, stripped = (work / step / name for step in ("flagged", "again", "stripped"))
    if not all(path.exists() for path in (flagged, again, stripped)):
        yield "not handled"
        return
    output = flagged.read_bytes()
    if members(stripped.read_bytes()) != members(original):
        yield "strip does not give back the input"
    if again.read_bytes() != output:
        yield "triaging the output changes it"
    for message in schema_errors(output, schemas) - schema_errors(original, schemas):
        yield f"new schema error: {message}"
    if settled_elements(original) - settled_elements(output):
        yield "something locked or confirmed changed"
    verdicts = [segment["verdict"] for segment in reported(work, name)]
    if set(verdicts) - {*FLAGGED, "skipped"}:
        yield "a segment is neither flagged nor skipped"
    if {at for at, verdict in enumerate(verdicts) if verdict in FLAGGED} != set(
        open_document(output).old_flags
    ):
        yield "the flags in the file are not those in the report"


def reported(work: Path, name: Path) -> list[dict]:
    report = work / "flagged" / f"{name}.qe.json"
    return json.loads(report.read_bytes())["segments"] if report.exists() else []


def outcomes(work: Path, name: Path) -> Counter[str]:
    return Counter(
        segment["reasons"][0]["id"] if segment["verdict"] == "skipped" else "flagged"
        for segment in reported(work, name)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--schema", nargs="*", type=Path, default=[])
    parser.add_argument("--model", default="labse")
    parser.add_argument("--list", action="store_true", help="print what became of each file's segments")
    options = parser.parse_args()
    schemas = [etree.XMLSchema(file=str(path)) for path in options.schema]
    judging = ("--budget", "100", "--model", options.model)
    files, failures, total = 0, 0, Counter[str]()
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as scratch:
            work = Path(scratch)
            run("triage", folder, work / "flagged", *judging)
            run("triage", work / "flagged", work / "again", *judging)
            run("strip", work / "flagged", work / "stripped")
            for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES):
                name = path.relative_to(folder)
                problems = list(broken_promises(path.read_bytes(), name, work, schemas))
                files, failures, total = files + 1, failures + bool(problems), total + outcomes(work, name)
                if problems or options.list:
                    print(name, dict(outcomes(work, name)), *problems, sep="  ")
    print(
        f"{files} files, {failures} with a broken promise; "
        f"{total.total()} segments: {dict(total.most_common())}"
    )
    sys.exit(1 if failures or not files else 0)


if __name__ == "__main__":
    main()
