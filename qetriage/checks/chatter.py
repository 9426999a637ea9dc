"""A language model that talks about the translation, or declines to give one."""

import re
from collections.abc import Iterator

from qetriage.checks.findings import finding, shorten, whole
from qetriage.checks.length import information
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment
from qetriage.text import languages

IDS = ("refusal", "chatter")

_TRANSLATION = (
    "translat|übersetz|tradu[cziksț]|vertal|vertaa|översätt|oversæt|overset|käänn|tłumacz|překl|přelo|prekl|fordít|"
    "перев[оеі]д|перевес|перекла|çevir|terjemah|bản dịch|μετάφρ|ترجم|תרג[ום]|अनुवाद|แปล|翻译|翻譯|译文|訳|번역"
)
_ABOUT_TRANSLATION = re.compile(
    f"{_TRANSLATION}|prevod|prijevod|tõl[gk]|tulko|vertim|dịch|译|譯|locali[sz]|interpret|render"
)
_ABOUT_MODELS = re.compile(r"\b(?:ai|ia|ki|ии|llm)\b|mod[eè]l|модел|intelligen|人工|模型|モデル|모델")
_AS_A_MODEL = re.compile(
    r"\b(?:as an? (?:ai|artificial intelligence|(?:large )?language model)\b|"
    r"i(?:'m| am) (?:just |only )?an ai\b|"
    r"als (?:ki|ai)\b|als sprachmodell|en tant qu(?:'ia\b|e modèle de langage)|"
    r"como (?:un |um )?modelo de l[ei]ng|как (?:ии|языковая модель))|"
    r"作为(?:一个)?(?:ai|人工智能|语言模型)|aiとして"
)
_CANNOT_HELP = re.compile(
    r"\bi(?: (?:can ?not|can't|won't|will not)|(?:'m| am) (?:unable|not able) to) "
    r"(?:help|assist|provide|fulfill?|comply|complete|process|do that)"
)
_SORRY = (
    r"sorry|apolog|leider|leid\b|entschuldig|désolé|lo siento|desculp|dispiace|"
    r"извин|сожален|抱歉|对不起|申し訳|죄송"
)
_CANNOT = (
    r"can ?not|can't|unable|not able|won't|nicht|ne (?:peux|suis) pas|no puedo|não posso|non posso|не могу|"
    "无法|不能|できません|수 없|please provide|(?:no|any) text"
)
_CANNOT_TRANSLATE = re.compile(
    rf"(?:{_SORRY}|\bi\b|\bich\b|\bje\b|^no|^não|^non|^я|我|^).{{0,60}}?"
    rf"(?:(?:{_CANNOT}).{{0,50}}?(?:{_TRANSLATION})|(?:{_TRANSLATION}).{{0,20}}?(?:できません|수 없))"
)
_FIRST_PERSON = re.compile(rf"{_SORRY}|\b(?:i|ich|je|puedo|posso|могу|please provide)\b|我")
_REQUEST = re.compile(r"(?:that|this|your|the) (?:request|content|text)|with that\b")
_PREAMBLE = re.compile(rf"[^:：\n]{{0,70}}?(?:{_TRANSLATION})[^:：\n]{{0,60}}[:：\n]")
_ENGLISH_PREAMBLE = re.compile(
    r"(?:sure|certainly|of course|okay)[,!.] here(?:'s| is| you go)[^:\n]{0,60}[:\n]"
)
_AFTERWORD = re.compile(
    rf"(?:[(\[\n*]|(?<=[.!?。] ))(?:note|hinweis|anmerkung|remarque|nota|explanation|примечание|注)"
    rf"\**\s?[:：].{{0,200}}?(?:{_TRANSLATION})"
    r"|translator's note|this translation (?:is|uses|keeps|maintains|preserves|conveys)"
)
_SIGN_OFF = re.compile(
    r"let me know if (?:you|there)|i hope this helps|would you like me to|\bnote: (?:i|the|this) "
)
_MODEL_MARKUP = re.compile(r"```|</?think>|<\|\w{2,20}\|>|\[/?inst\]")
_OPENING = 300


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = (
        text.replace("İ", "I").lower().replace("’", "'")
        for text in (segment.source.raw, segment.target.prose)
    )
    foreign = languages.primary(segment.pair.target) not in ("en", "")
    if _refuses(source, target[:_OPENING], foreign):
        message = "the engine answered with a refusal, not a translation"
        yield finding("refusal", message, "worthless", whole(segment.target))
    elif remark := _remark(source, target, foreign):
        start, end = remark.span()
        message = f"“{shorten(segment.target.prose[start:end])}” is the engine's own remark"
        grown = information(target) > information(segment.source.prose) + (end - start) / 4
        yield finding("chatter", message, "serious" if grown or start == 0 else "doubtful", (start, end))


def _refuses(source: str, opening: str, foreign: bool) -> bool:
    if _AS_A_MODEL.search(opening) and not _ABOUT_MODELS.search(source):
        return True
    if (english := _CANNOT_HELP.search(opening)) and english[0] not in source:
        # In English, this may be the translation of a support agent's words.
        apologises = re.search(f"{_SORRY}|kann|peux|pued|poss|мог|能|でき|없", source)
        if foreign or (
            _REQUEST.search(opening) and not apologises and re.match(r"i'm sorry, but|i can", opening)
        ):
            return True
    return bool(
        _ABOUT_TRANSLATION.search(opening)
        and not _ABOUT_TRANSLATION.search(source)
        and _FIRST_PERSON.search(opening)
        and _CANNOT_TRANSLATE.search(opening)
    )


def _remark(source: str, target: str, foreign: bool) -> re.Match[str] | None:
    if (markup := _MODEL_MARKUP.search(target)) and markup[0] not in source:
        return markup
    if (
        foreign
        and (english := _ENGLISH_PREAMBLE.match(target) or _SIGN_OFF.search(target))
        and english[0] not in source
    ):
        return english
    if not _ABOUT_TRANSLATION.search(target):
        return None
    preamble = _PREAMBLE.match(target)
    if preamble and _breaks(target) > _breaks(source) and not _ABOUT_TRANSLATION.search(source):
        return preamble
    return None if _ABOUT_TRANSLATION.search(source) else _AFTERWORD.search(target)


def _breaks(text: str) -> int:
    return sum(map(text.count, ":：\n"))
