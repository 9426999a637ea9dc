"""What a field of a glossary says of its term: approved, forbidden, or something else."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from qetriage.checks.glossary import Term
from qetriage.tables.language_names import words_of


def phrases(pattern: str) -> re.Pattern[str]:
    """For text as `plain` gives it."""
    return re.compile(re.sub(r"[^\x00-\x7f]+", lambda match: plain(match[0]), pattern))


def plain(text: str) -> str:
    """`notRecommended` and `NOT_RECOMMENDED` both give `not recommended`."""
    return " ".join(words_of(re.sub("(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text)))


FORBIDDEN = phrases(
    "forbidden|deprecated|superseded|obsolete|rejected|banned|prohibited|disallowed|(?:black|"
    "block) ?list(?:ed)?|blocked|outdated|discouraged|retired|withdrawn|incorrect|wrong|non ?term|"
    "(?:to )?avoid|(?:do ?not|don ?t|never|not to) use|not ?(?:recommended|allowed|permitted|to be used)|"
    "verboten(?:e[rs]?)?|abgelehnt|veraltet|gesperrt|unzulässig|(?:zu )?vermeiden|negativbenennung|"
    "nicht (?:verwenden|benutzen|erlaubt|zulässig|empfohlen)|interdite?s?|rejetée?|déconseillée?|"
    "proscrite?|à éviter|ne pas utiliser|prohibid[oa]s?|rechazad[oa]|obsolet[oa]|no (?:usar|utilizar)|"
    "evitar|vietat[oa]|rifiutat[oa]|non usare|proibid[oa]s?|não usar|verboden|afgekeurd|niet gebruiken|"
    r"förbjuden|forbudt|kielletty|zabronion[yae]|zakázan[ýáéo]|запрещ\w+|устар\w+|禁止|使用禁止|非推奨|"
    "禁用|금지"
)
APPROVED = phrases(
    "approved|preferred|admitted|accepted|allowed|permitted|recommended|standardi[sz]ed|standard|"
    "legal term admn sts|regulated|validated|valid|verified|confirmed|reviewed|final|finali[sz]ed|active|"
    "current|official|correct|mandatory|required|published|translated|ok|(?:in )?use|freigegeben|"
    "bevorzugt|erlaubt|zugelassen|zulässig|genehmigt|bestätigt|geprüft|gültig|vorzugsbenennung|"
    "approuvée?|validée?|préférée?|privilégiée?|admise?|acceptée?|autorisée?|recommandée?|aprobad[oa]|"
    "preferid[oa]|admitid[oa]|permitid[oa]|approvat[oa]|preferit[oa]|aprovad[oa]|goedgekeurd|voorkeur|"
    r"godkänd|godkendt|zatwierdzon[yae]|schválen[ýáéo]|утвержд\w+|承認|承認済み|推奨|已批准|首选|승인"
)
_YES = phrases(
    "true|yes|y|x|1|wahr|ja|j|vrai|oui|verdadero|sí|vero|verdadeiro|sim|waar|tak|prawda|да|истина|はい|是"
)
_NO = phrases(
    "false|no|n|0|falsch|nein|faux|non|falso|não|onwaar|nee|nej|nie|fałsz|ne|нет|ложь|いいえ|否|n a|none"
)
STATUS = phrases(
    "status|state|statut|état|estado|stato|usage|verwendung|authori[sz]ation|approval|freigabe|статус|状态|ステータス"
)
USAGE = ("usage", "verwendung")
_NO_STATUS = re.compile(r"process|working|note$|\b(?:date|by|on|at)$")
_ABOUT_MEANING = re.compile(r"\bdef|descri|example|context|meaning")
_FILLER = re.compile(r"\b(?:term|admn|sts|is|client|customer|[0-9]+)\b| by .*")
_TICKS, _CROSSES = frozenset("✓✔☑✅+"), frozenset("✗✘❌🚫⛔")
_LONGEST_STATUS = 200
_SAMPLE = 50

FORBIDS = "forbidden"


def answer(value: str) -> bool | None:
    """Yes or no, as people and spreadsheets write them. An empty cell is no."""
    if (_TICKS | _CROSSES) & set(value[:1]) or _YES.fullmatch(words := plain(value.partition("(")[0])):
        return True
    return False if not words or _NO.fullmatch(words) else None


def is_status(value: str) -> bool:
    return _says(FORBIDDEN, value) or _says(APPROVED, value)


def are_statuses(cells: Sequence[str]) -> bool:
    """Of a column whose name does not say so."""
    filled = [cell for cell in cells if cell.strip()][:_SAMPLE]
    return bool(filled) and 2 * sum(map(is_status, filled)) >= len(filled)


def objection(field: str, value: str) -> str:
    """Empty where the field has nothing against its term, FORBIDS, or else a status that is no approval."""
    return _objection(field, " ".join(value[:_LONGEST_STATUS].split()))


def judged(term: Term, objections: Iterable[str]) -> Term:
    found = set(filter(None, objections))
    if term.forbidden or FORBIDS in found:
        return term._replace(forbidden=True)
    return term._replace(unapproved=", ".join(sorted(found))) if found else term


@lru_cache(maxsize=4096)
def _objection(field: str, value: str) -> str:
    name = plain(field)
    if not value or _ABOUT_MEANING.search(name):
        return ""
    if _says(FORBIDDEN, field):
        return "" if answer(value) is False else FORBIDS
    if any(map(FORBIDDEN.fullmatch, name.split())) and answer(value):
        return FORBIDS
    if _says(APPROVED, field) and name != "preferred" and (answer(value) is False or value[0] in _CROSSES):
        return FORBIDS if name in ("allowed", "permitted", "use", "erlaubt") else f"{field}: {value}"
    is_remark = not any(map(STATUS.fullmatch, name.split())) or _NO_STATUS.search(name)
    if any(_says(FORBIDDEN, part) for part in re.split("[,;.(]| [-–] ", value)):
        # In "Faktura - do not use" and "Avoid (Faktura)", a remark may well speak of another word.
        opens_a_sentence = any(_says(FORBIDDEN, part.partition(",")[0]) for part in re.split("[;.]", value))
        return FORBIDS if opens_a_sentence or not is_remark or name in ("flags", "tags") else value
    if is_remark:
        return ""
    if _says(APPROVED, value.partition("(")[0]) or (answer(value) and value[0] not in _CROSSES | {"x", "X"}):
        return ""
    words = plain(value)
    starts_forbidden = any(FORBIDDEN.fullmatch(" ".join(words.split()[:count])) for count in (1, 2, 3))
    if starts_forbidden or value[0] in _CROSSES:
        return FORBIDS
    # A "usage" may be a status, or advice in a sentence.
    return "" if value in "-–" or (name in USAGE and words.count(" ") > 1) else value


def _says(phrase: re.Pattern[str], text: str) -> bool:
    words = plain(text)
    return "?" not in text and any(map(phrase.fullmatch, (words, " ".join(_FILLER.sub("", words).split()))))
