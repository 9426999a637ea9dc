"""A live string leaves a program's build only for a sure fault, and a draft never enters it."""

import json

import pytest

from tests.formats.jobs import Row, changed, po
from tests.formats.test_packages import pack
from tests.helpers.jobs import ALSO_FINE, FINE, WRONG_NUMBER, write

CATALOGUE = po([Row(*FINE), Row(*WRONG_NUMBER), Row(*ALSO_FINE), Row("Stop", "")]).encode()
EVERY_SEGMENT = ("--budget", "100")


@pytest.mark.parametrize(("setting", "fuzzy"), [("", 1), ("true", 3), ("false", 0)])
@pytest.mark.parametrize("flags", [EVERY_SEGMENT, ("--flag-risk", "0")])
def test_only_a_sure_fault_makes_an_entry_fuzzy_by_default(qetriage, here, setting, fuzzy, flags):
    write(here / "de.po", CATALOGUE)
    if setting:
        write(
            here / "qetriage.toml",
            f"states.retranslate.po_fuzzy = {setting}\nstates.scratch.po_fuzzy = {setting}",
        )
    ran = qetriage("triage", "de.po", "--out", "out", *flags)
    flagged = (here / "out/de.po").read_bytes()
    assert (flagged.count(b"# qetriage: "), flagged.count(b"#, fuzzy")) == (3, fuzzy)
    assert ["No string", "1 string", "", "3 strings"][fuzzy] + " left the build" in ran.out
    qetriage("strip", "out/de.po", "--out", "clean")
    assert (here / "clean/de.po").read_bytes() == CATALOGUE


def test_the_count_covers_a_package_and_leaves_out_what_was_fuzzy_before(qetriage, here):
    drafted = changed(CATALOGUE, "bike.c:2\n", "bike.c:2\n#, fuzzy\n")
    write(here / "job.zip", pack({"a.po": CATALOGUE, "b.po": CATALOGUE, "c.po": drafted}))
    qetriage("triage", "job.zip", "--out", "out", *EVERY_SEGMENT)
    summary = json.loads((here / "out/job.zip.qe.json").read_bytes())["summary"]
    assert summary["catalogue"] == {"left_the_build": 2}
