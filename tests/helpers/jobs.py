"""Small jobs, and a model whose estimates a test dictates."""

from pathlib import Path

from qetriage.estimator.word_links import WordLinks
from qetriage.pipeline.factory import make_triage
from qetriage.segment import Estimate, Pair, Segment
from qetriage.settings import load_settings
from qetriage.text import prose

EXAMPLE = Path(__file__).parents[2] / "examples" / "job"

FINE = ("The water tank is almost empty.", "Der Wassertank ist fast leer.")
ALSO_FINE = ("Keep this guide in a safe place.", "Bewahren Sie diese Anleitung gut auf.")
WRONG_NUMBER = ("Take 5 mg every day.", "Nehmen Sie jeden Tag 50 mg.")
COPIED = ("Damage caused by limescale is not covered by the warranty.",) * 2


def xliff(*units, source="en", target="de"):
    """A unit is a source, a target, and perhaps the target's attributes and the unit's."""
    body = "".join(_unit(number, *unit) for number, unit in enumerate(units, 1))
    languages = f'source-language="{source}"' + (f' target-language="{target}"' if target else "")
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file original="a.txt" datatype="plaintext" {languages}><body>\n{body}</body></file></xliff>\n'
    ).encode()


def _unit(number, source, target, on_target="", on_unit=""):
    return (
        f'<trans-unit id="{number}" {on_unit}><source>{source}</source>'
        f"<target {on_target}>{target}</target></trans-unit>\n"
    )


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def segment(source, target, pair=("en", "de"), **fields):
    return prose.in_syntax(Segment("1", Pair(*pair), prose.extract(source), prose.extract(target), **fields))


class Dictated:
    name, identity, folder, reads_meaning = "dictated", "0" * 16, None, False

    def __init__(self, estimate):
        self._estimate = estimate

    def covers(self, language):
        return language != "kl"

    def estimate(self, translations, advance=None):
        return [self._estimate(translation.target) for translation in translations]

    def link_words(self, translations):
        return [WordLinks((), ()) for _ in translations]


def triage_with(estimate=Estimate(70, 0.1), **flags):  # noqa: B008, it is frozen
    """`estimate` is the same for every segment, or a function of the target."""
    model = Dictated(estimate if callable(estimate) else lambda _: estimate)
    return make_triage(load_settings(None, flags), lambda _: model)
