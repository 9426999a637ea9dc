from dataclasses import replace

from qetriage import prose
from qetriage.judge import Judge
from qetriage.segment import LengthLimit, Pair, Segment
from qetriage.settings import Settings

DOSE = Segment(
    "1", Pair("en", "de"), prose.extract("Take 5 mg daily."), prose.extract("Täglich 5 mg nehmen.")
)


def findings(model, segment, **settings):
    (judgement,) = Judge(Settings(model=str(model), **settings)).judge([segment])
    return [finding.id for finding in judgement.findings]


def test_a_pass_is_not_carried_over_to_other_text_limits_or_options(tiny_model, tmp_path):
    changed = replace(DOSE, target=prose.extract("Täglich 50 mg nehmen."))
    (tmp_path / "terms.csv").write_text("en,de\ndaily,jeden Tag\n")
    assert findings(tiny_model, DOSE) == findings(tiny_model, DOSE) == []
    assert findings(tiny_model, changed, disabled_checks=("number-changed",)) == []
    assert findings(tiny_model, changed) == findings(tiny_model, changed) == ["number-changed"]
    assert findings(tiny_model, replace(DOSE, limit=LengthLimit(5)))
    assert findings(tiny_model, DOSE, glossary=tmp_path / "terms.csv")
