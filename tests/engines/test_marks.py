import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qetriage.engines.marks import is_plain_line, mark
from qetriage.text import prose


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("{a} of {b}", "<x2/> de <x1 />", "{b} de {a}"),
        ("%1$s of %2$s", "<x2/> de <x1/>", "%2$s de %1$s"),
        (" One\n  two 5%% ", "Uno<x1/>dos 5<x2/>", " Uno\n  dos 5%% "),
        ("<b>red</b> <i>car</i>", "<g2>coche</g2> <g1>rojo</g1>", "<i>coche</i> <b>rojo</b>"),
        ("Type <g1> here", "Escriba <x1/>", "Escriba <g1>"),
        ("%s of %d", "<x2/> de <x1/>", None),
        ("{} of {:d}", "<x2/> de <x1/>", None),
        ("{% if a %}yes{% endif %}", "<x2/>sí<x1/>", None),
        ("<b>red</b> car", "</g1>coche<g1> rojo", None),
        ("<b>red</b> <i>car</i>", "<g1>coche <g2>muy</g1> rojo</g2>", None),
        ("Hello {a}", "Hola <x1/> <x1/>", None),
        ("Hello {a}", "Hola <x1/> <x2/>", None),
        ("Hello", "Hola %s", None),
        ("Hello", "<script>hola</script>", None),
    ],
)
def test_codes_come_back_only_where_they_can_stand(source, answer, expected):
    restored = mark(prose.extract(source)).restore(answer)
    assert (restored and prose.extract(restored).raw) == expected


def test_a_plural_message_is_not_sent():
    assert mark(prose.extract("{n, plural, one {# file} other {# files}}")) is None


PIECES = [
    "word",
    " ",
    "\n",
    "\t",
    "\u2028",
    "%s",
    "%%",
    "{a}",
    "<b>",
    "</b>",
    "<br/>",
    "<g1>",
    "</g1>",
    "<x1/>",
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES)), st.lists(st.sampled_from(PIECES)))
def test_an_echo_gives_the_source_back(before, after):
    source = "".join([*before, "word", *after])
    marked = mark(prose.extract(source))
    assert is_plain_line(marked.line)
    assert prose.extract(marked.restore(marked.line)).raw == source
