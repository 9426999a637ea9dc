"""Reads the numbers that a text surely writes in words. `spelling` says which it may write so."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal

import regex

from qetriage.checks.numbers.han import HAN_LANGUAGES, HAN_NUMERAL, han_value
from qetriage.checks.numbers.rates import read_period
from qetriage.checks.numbers.reading import Number, read_suffixes
from qetriage.checks.numbers.spelling import names
from qetriage.checks.numbers.vocabulary import Vocabulary

Form = Literal["cardinal", "ordinal"]
Found = tuple[int, int, int, Form]  # start, end, value

# Forms that CLDR lacks, from one upwards.
_MORE_FORMS = {
    "en": "once a an,twice double,thrice triple",
    "ru": "раз однажды,дважды двое,трижды трое,четырежды четверо",
    "uk": "раз одного одну,двічі двох,тричі трьох,чотирьох,п'яти,шести,семи,восьми,дев'яти,десяти",
    "cs": "jednou jednu jednoho,dvou dvěma,tří třech třemi,čtyř čtyřech,,,,,devíti",
    "el": "έναν ενός μιας,,τριών,τεσσάρων",
    "ro": "un o",
    "pl": "raz,dwukrotnie,trzykrotnie",
    "fi": "kerran,kahdesti,kolmesti",
    "hu": "egyszer,két kétszer",
    "id": "sekali",
    "hi": ",,,,पांच,छः छह",
    "ar": "واحدة,مرتين,ثلاث,أربع,خمس,ست,سبع,ثماني,تسع,عشر",
}
# Nouns in the dual, which say "two" themselves.
_DUALS = {
    word: unit and f"duration-{unit}"
    for unit, stems, hebrew in (
        ("minute", "دقيقت", ""),
        ("hour", "ساعت", "שעתיים"),
        ("day", "يوم", "יומיים"),
        ("week", "أسبوع اسبوع", "שבועיים"),
        ("month", "شهر", "חודשיים"),
        ("year", "سنت عام", "שנתיים"),
        ("", "قرص حبت كبسولت جرعت ملعقت قطرت كوب ليلت شخص قطعت", "פעמיים"),
    )
    for word in (*(stem + case for stem in stems.split() for case in ("ان", "ين")), *hebrew.split())
}
_AFFIXES = {
    "de": "{}mal {}fach", "nl": "{}maal", "cs": "{}krát {}i", "sk": "{}krát", "sl": "{}krat",
    "hu": "{}szor {}szer {}ször", "ar": "ل{} ب{} و{}",
}  # fmt: skip
# As often something else: "new", "year", "you are", "face".
_HOMONYMS = {
    "en": "double,triple", "fr": "neuf", "it": "sei,secondo", "tr": "yüz", "hu": "hét", "ko": "세,네",
    "vi": "năm,không,tư,thứ hai,thứ ba,thứ tư,thứ năm,thứ sáu,thứ bảy",
    "pt": "segundo,segunda,quarta,quinta,sexta",
}  # fmt: skip
_SAME_SIGNS = {"’": "'", "ʼ": "'", "ё": "е", "ş": "ș", "ţ": "ț"}
_KEY_SIGNS = str.maketrans(_SAME_SIGNS | {"-": " ", "\u00ad": "", "\u200b": ""})
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:(?<=[а-я])'[а-я]+)?")
_COUNTERS = (
    "个個次回度天日周週年岁歲歳人名位片粒錠锭件只隻条條张張枚本台杯瓶滴倍种種层層页頁份项項家步つかヶ秒分時小星袋包勺匙泊晚夜点點"
    "米公毫厘克升元円块塊套间間部辆輛颗顆根支把盒箱场場局轮輪笔筆道门門座名匹冊週章节節足株号號番営工口款卷段行列"
)
_HAN = re.compile(
    rf"(?<![\d数數几幾何周週期拜])(?<!分[之の])(第)?(?![百千万萬亿億双]|十分(?![钟鐘間])|二度と){HAN_NUMERAL}"
    rf"(?!分[之の])(?(1)|(?=[{_COUNTERS}]))|{HAN_NUMERAL}(?P<unsure>)"
)
_KOREAN_COUNTER = re.compile(
    r"(?:(?<=[두세네섯곱덟홉]) \w)| (?:센티|밀리|킬로|퍼센트|번|개|명|회|알|정|시간|분|초|일|주|"
    r"달|년|살|잔|병|장|대|권|마리|가지|배|방울|차례|곳|층|박)"
)
_THAI_COUNTER = re.compile(r" ?(?:ครั้ง|เม็ด|วัน|คน|ปี|เดือน|สัปดาห์|ชั่วโมง|นาที|วินาที|ชิ้น|ใบ|ตัว|เท่า|คืน|หยด|ช้อน)")
_A_MEASURE = re.compile(
    r"(?<!half )(?<!of )an? (?:(?:minute|hour|day|week|month|year|mile|yard|foot|inch|pound|gallon)\b|"
    r"hundred|thousand|[mb]illion)"
)
_LONGEST_NAME = 5  # words
_MOST_READ = 30


def read_number_words(text: str, lowered: str, words: Vocabulary) -> list[Number]:
    read = _in_han if words.language in HAN_LANGUAGES else _in_thai if words.language == "th" else _in_words
    numbers: list[Number] = []
    for start, end, value, form in _joined(lowered, read(lowered, words.language)):
        if len(numbers) == _MOST_READ:
            break
        if (numbers and start < numbers[-1].shown_end) or re.search(
            r"\d\s?$", text[max(0, start - 2) : start]
        ):
            continue
        values = frozenset((Decimal(value),))
        number = Number(start, end, "", values, values, shown_start=start, shown_end=end, form=form)
        if form == "cardinal":
            read_suffixes(text, number, words)
            read_period(lowered, number, words)
        if (dual := lowered[start:end].lstrip("لبو")) in _DUALS:
            number.unit, number.shown_end = _DUALS[dual], end
        is_homonym = lowered[start:end] in _HOMONYMS.get(words.language, "").split(",")
        number.is_faint = (is_homonym or value <= 1) and not number.scaled
        numbers.append(number)
    return numbers


def cardinal(word: str, language: str) -> int | None:
    if word.isdecimal():
        return int(word)
    value, form = _lexicon(language).get(word, (None, ""))
    return value if form == "cardinal" else None


def _in_han(text: str, language: str) -> Iterator[Found]:
    for match in _HAN.finditer(text):
        numeral = match[0].lstrip("第")
        # 两三天 is "two or three days".
        if match["unsure"] is None and not re.search("[一二两兩三四五六七八九]{2}", numeral):
            is_ordinal = match[1] or "目" in text[match.end() + 1 : match.end() + 3]
            yield *match.span(), han_value(numeral), "ordinal" if is_ordinal else "cardinal"


def _in_thai(text: str, language: str) -> Iterator[Found]:
    for match in _thai_names().finditer(text):
        value, form = _lexicon(language)[match[0]]
        if form == "ordinal" or _THAI_COUNTER.match(text, match.end()):
            yield *match.span(), value, form


@lru_cache(maxsize=1)
def _thai_names() -> re.Pattern[str]:
    return re.compile("(?<!ร้อย)(?<!พัน)(?:" + "|".join(sorted(_lexicon("th"), key=len, reverse=True)) + ")")


def _in_words(text: str, language: str) -> Iterator[Found]:
    lexicon, openings = _lexicon(language), _openings(language)
    for sign, plain in _SAME_SIGNS.items():
        text = text.replace(sign, plain)
    found = openings.intersection(_WORD.findall(text))
    if not found or (language == "en" and found <= {"a", "an"} and not _A_MEASURE.search(text)):
        return
    words, done = list(_WORD.finditer(text)), 0
    for index, word in enumerate(words):
        if word.start() < done or word[0] not in openings:
            continue
        if language == "en" and word[0] in ("a", "an") and not _A_MEASURE.match(text, word.start()):
            continue
        for last in reversed(words[index : index + _LONGEST_NAME]):
            if known := lexicon.get(text[word.start() : last.end()].replace("-", " ")):
                done = last.end()
                # Korean's numerals are syllables of all work.
                if language != "ko" or known[1] == "ordinal" or _KOREAN_COUNTER.match(text, done):
                    yield word.start(), done, *known
                break


def _joined(text: str, found: Iterator[Found]) -> list[Found]:
    """The parts of "two thousand five hundred and six" are one number."""
    numbers: list[Found] = []
    for start, end, value, form in found:
        if numbers:
            first, last_end, head, head_form = numbers[-1]
            gap = text[last_end:start].strip(" -")
            if not gap and head_form == "cardinal" and value in (100, 1000) and 0 < head % 1000 < value:
                numbers[-1] = first, end, head + head % 1000 * (value - 1), form
                continue
            # "Diez segundos" are ten seconds, and "mười năm" ten years.
            is_one_kind = (form == head_form or text[last_end:start] == "-") and text[start:end] != "năm"
            if (
                is_one_kind
                and gap in ("", "and", "e", "y", "و")
                and value < head
                and not head % 10 ** len(str(value))
            ):
                numbers[-1] = first, end, head + value, form
                continue
        numbers.append((start, end, value, form))
    return numbers


@lru_cache(maxsize=256)
def _lexicon(language: str) -> dict[str, tuple[int, Form]]:
    lexicon: dict[str, tuple[int, Form]] = {}
    for number in (*range(1, 32), *range(40, 101, 10)):
        lexicon |= {_key(name): (number, "ordinal") for name in names(number, language, ordinal=True)}
    cardinals = {
        number: names(number, language, ordinal=False)
        for number in (*range(100), *range(100, 1001, 100), *range(2000, 10_001, 1000))
    }
    for number in (100, 1000):  # "a hundred", "cento e oito"
        cardinals[number] += [name.split()[1] for name in cardinals[number] if " " in name]
    cardinals[100] += ["cento", "ciento"] if language in ("pt", "es") else []
    for number, more in enumerate(_MORE_FORMS.get(language, "").split(","), 1):
        cardinals[number] += more.split()
    cardinals[2] += list(_DUALS) if language in ("ar", "he") else []
    for affix in (*_AFFIXES.get(language, "").split(), "{}"):
        for number, forms in cardinals.items():
            lexicon |= {_key(affix.format(form)): (number, "cardinal") for form in forms}
    return lexicon


@lru_cache(maxsize=256)
def _openings(language: str) -> frozenset[str]:
    return frozenset(name.split()[0] for name in _lexicon(language))


def _key(name: str) -> str:
    return name.lower().translate(_KEY_SIGNS)
