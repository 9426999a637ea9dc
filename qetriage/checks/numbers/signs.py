"""A comparison sign that changed, or is gone without a word in its place."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from qetriage.checks.findings import finding, shorten
from qetriage.checks.numbers.matching import NumberSide
from qetriage.checks.numbers.reading import Number
from qetriage.segment import Finding

_SIGN = re.compile(r"(?<![-=<>])(<=|>=|=<|[<>≤≥≦≧⩽⩾＜＞≠])\s?[-−+]?\Z")
_SAME_SIGNS = {"<=": "≤", "=<": "≤", "≦": "≤", "⩽": "≤", ">=": "≥", "≧": "≥", "⩾": "≥", "＜": "<", "＞": ">"}
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_ANY_SIGN = "[<>≤≥≦≧⩽⩾＜＞≠+→›»~〜～]|&[lg][te];|max|mín|máx|min(?!u)|limit|[sn][uf]p?[eé]ri"
# Whatever may speak of a bound, in either direction.
_BOUNDS = {
    "en": r"than|under|over|below|above|least|most|more|less|fewer|up\b|within|exce|beyond|from|older|"
    r"younger|before|after|until|short|past|higher|lower|greater",
    "de": r"als\b|unter|über|\bbis|\bab\b|mind|höch|mehr|wenig|inner|binnen|\bvor|nach|älter|jünger|größer|"
    r"kleiner|höher|aufwärts|spätest|frühest|jenseits|knapp",
    "nl": r"\bdan\b|onder|boven|\btot|vanaf|minst|hoog|meer|minder|binnen|ouder|"
    r"jonger|over|\bna\b|groter|lager",
    "fr": r"plus|moins|sous|dess|delà|deçà|jusqu|partir|dès|pass|exc[eéè]d|avant|après|dans les|révolu",
    "es": r"más|menos|mayor|menor|bajo|encima|sobre|hasta|desde|partir|super|"
    r"exced|antes|después|dentro|adelante",
    "it": r"più|meno|maggior|minor|sotto|sopra|oltre|fino|partire|super|"
    r"ecced|prima|dopo|entro|massim|in su|in poi",
    "pt": r"mais|menos|maior|menor|baixo|cima|até|desde|partir|super|exced|"
    r"ultrapass|antes|após|dentro|diante",
    "ru": r"бол[еь]|мен[еь]|выш|ниж|\bдо\b|\bот\b|\bс\b|старш|младш|молож|макс|миним|сверх|предел|после|чем",
    "zh": "[于於上下内內超过過至最不未满滿起前后後多少余餘逾]",
    "ja": "[以未超満最上下内前後]|より|まで|から",
    "ko": "이[상하내전후]|미만|초과|보다|최[대소고저]|넘|까지|부터",
}


def compare_signs(
    source: NumberSide, target: NumberSide, pairs: Sequence[tuple[Number, Number]]
) -> Iterator[Finding]:
    signs = [(_sign(source, old), _sign(target, new), old, new) for old, new in pairs]
    # "< 5 or > 5" may come in either order.
    kept = Counter((after, new.values) for _, after, _, new in signs)
    kept.subtract((before, new.values) for before, _, _, new in signs)
    for before, after, old, new in signs:
        if not before or before == after or kept[before, new.values] >= 0:
            continue
        was, place = f"{before} {shorten(source.shown(old))}", (new.shown_start, new.shown_end)
        if after:
            # Writers from right to left may turn the arrows of a menu path by hand.
            is_arrow = not new.unit and {before, after} == {"<", ">"} and _RIGHT_TO_LEFT.search(target.text)
            message = f"{was} became {after} {shorten(target.shown(new))}"
            yield finding("comparison-changed", message, "doubtful" if is_arrow else "serious", place)
        elif (old.unit or before in "≤≥") and _has_no_bound(target):
            yield finding("comparison-changed", f"{was} has lost its sign", "serious", place)


def _sign(side: NumberSide, number: Number) -> str:
    sign = _SIGN.search(html.unescape(side.prose[max(0, number.shown_start - 8) : number.shown_start]))
    return _SAME_SIGNS.get(sign[1], sign[1]) if sign else ""


def _has_no_bound(side: NumberSide) -> bool:
    words = _BOUNDS.get(side.words.language)
    return bool(words) and not re.search(f"{_ANY_SIGN}|{words}", side.prose.lower())
