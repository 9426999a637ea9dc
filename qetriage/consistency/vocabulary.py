"""Which words carry a meaning of their own, and what is left of a word when its ending changes."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix

import regex

from qetriage.checks.words import UNSPACED_LETTER, fold
from qetriage.text import languages
from qetriage.text.prose import UNSPACED

_FUNCTION_WORDS = {
    "en": """about above after again against all already also although among and another any are around
        because been before being below between both but can cannot could did does doing done down during
        each either else even ever every for from get got had has have having her here him his how however
        into its just kindly least less like made make many may might more most much must neither never nor
        not now off once one only onto other our out over own per please said same say says shall she should
        since some still such than that the their them then there these they this those though through thus
        too two under until upon very via was well were what when where whether which while who whom whose
        why will with within without would yes yet you your aren couldn didn doesn don hasn haven isn
        shouldn wasn weren won wouldn""",
    "de": """aber alle allen aller alles als also auch auf aus bei beim bereits bis bitte dabei damit dann
        darf das dass dein deine dem den denn der deren des dessen dich die dies diese diesem diesen dieser
        dieses dir doch dort durch ein eine einem einen einer eines etwa für gegen gibt habe haben hat hatte
        hatten hier ihm ihn ihnen ihr ihre ihrem ihren ihrer ihres ins ist jedoch jetzt kann kein keine
        keinen können konnte man mehr mit muss müssen nach nicht noch nun nur oder ohne schon sehr sei sein
        seine seinem seinen seiner seit sich sie sind soll sollte sowie über und uns unter vom von vor war
        waren was weil welche wenn werden wie wir wird worden wurde wurden würde zum zur zwischen""",
    "fr": """afin ainsi alors après aussi autre aux avaient avait avant avec avez avoir ces cet cette ceci
        cela celle celui chez comme dans depuis des doit donc dont elle elles encore entre est étaient était
        été être fait ils les leur leurs lors lorsque lui mais même merci nos notre nous ont par pas peut
        plaît plus pour quand que qui sans selon sera ses soit son sont sous sur tes ton tous tout toute
        toutes très une vers veuillez vos votre vous""",
    "es": """ante aquí así aunque como con cual cuando del desde donde durante ella ellos entre era esa ese
        eso esta está están estas este esto estos favor fue fueron había han hasta hay las les los más
        mientras muy nos para pero por porque puede que qué según ser será sido sin sobre son sus también
        tiene toda todas todo todos tus una unas uno unos usted""",
    "it": """agli alla alle allo anche che come con cui dai dal dalla degli dei del dell della delle dello
        dopo era essere favore fra gli hanno loro nei nel nell nella nelle non ogni per perché più prego può
        quando quella quello questa queste questi questo senza sia sono stata state stati stato sua sue sui
        sul sulla suo tra tua tuo tutti tutto una uno viene""",
    "nl": """aan alle als alstublieft bij daar dan dat deze die dit door een geen haar had heb hebben heeft
        hem het hij hun jij jouw kan kun kunnen kunt maar meer met moet naar niet nog omdat onder ook over
        tot uit van voor waren was wat werd werden wij worden wordt zal zich zij zijn zonder zou""",
    "pt": """aos após até com como das dos ela ele eles entre era essa esse esta está estão este favor foi
        foram isso mais mas muito não nas nos num numa para pela pelas pelo pelos pode por porque quando que
        são sem ser seu seus sido sobre sua suas também tem teu todas todos tua uma você""",
    "ru": """без более будет был была были было быть вам вас ваш ваша ваше ваши все всех где для его если
        есть еще или как когда которая которые который между может над нас нет них она они оно очень под
        пожалуйста после при так также только уже чем через что чтобы эта эти это этого этой этом этот""",
}
_WORD_OR_RUN = regex.compile(rf"(?V1)[{UNSPACED}]+|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+")
_HIRAGANA = re.compile("[\u3041-\u3096]")
_HANGUL = re.compile("[\uac00-\ud7af]")
_ENGLISH_PLURAL = re.compile("(?<=..)(?:(?<=[sxz])es?|(?<=[cs]h)es?|(?<![su])s|ies|y)$")
_ENDING = re.compile(
    "(?<=....)(?:[aeiouy]{1,2}[mnrs]?|[ns])$|(?<=...)(?:[аеиоуыэюяьіїє]{1,2}(?:м[иу]?|[вхи]|го)?)$"
)
_WORD_OR_MARK = re.compile(r"\w+|[^\w\s-]")
_BEFORE_NOUN = re.compile(
    "the|an?|this|that|these|your|its|their|each|every|of|in|on|for|with|no|any|by|from"
)
_BEFORE_VERB = re.compile("[.:]?|to|not|can|cannot|may|must|will|should|you|please")
_ONE_ROOT = 0.62  # the share of their letters that two words have in common, in order
_LONGEST_LABEL = 4
SHORTEST_WORD = 3


def content_words(text: str, language: str) -> list[str]:
    """Folded, in order. In an unspaced script each two neighbouring characters stand in for a word."""
    found = []
    for word in _WORD_OR_RUN.findall(text):
        if UNSPACED_LETTER.match(word):
            pairs = (word[at : at + 2] for at in range(len(word) - 1))
            found += [fold(pair) for pair in pairs if not _HIRAGANA.search(pair)]
        elif content := content_word(word, language):
            found.append(content)
    return found


@lru_cache(maxsize=2**17)
def content_word(word: str, language: str) -> str:
    """Folded, and empty for a number or a word that only serves the grammar."""
    folded = fold(word)
    if UNSPACED_LETTER.match(word) or _HANGUL.match(word):
        return "" if _HIRAGANA.match(word) else folded
    is_minor = len(folded) < SHORTEST_WORD or folded in _function_words(languages.primary(language))
    return "" if is_minor or any(map(str.isdigit, word)) else folded


@lru_cache(maxsize=2**17)
def stem(word: str, language: str) -> str:
    """Of a folded word. It needs no dictionary, and misses irregular forms."""
    if _HANGUL.match(word):
        return word[:2]
    return (_ENGLISH_PLURAL if is_english(language) else _ENDING).sub("", word)


def is_slight(word: str) -> bool:
    """A short word, such as "man" or "new", comes and goes in a translation."""
    return len(word) <= SHORTEST_WORD and not (UNSPACED_LETTER.match(word) or _HANGUL.match(word))


def is_english(language: str) -> bool:
    return languages.primary(language) == "en"


def heads_a_phrase(term: str, english: str) -> bool:
    """Whether the stem `term` stands where a noun does."""
    words = _WORD_OR_MARK.findall(english.lower())
    for at, word in enumerate(words):
        if stem(word, "en") != term or word.endswith(("ed", "ly")):
            continue
        before = next((each for each in reversed(words[:at]) if not content_word(each, "en")), "")
        after = words[at + 1] if at + 1 < len(words) else ""
        ends = not content_word(after, "en") or (
            _BEFORE_NOUN.fullmatch(words[at - 1]) and after.endswith(("s", "ly"))
        )
        if ends and (_BEFORE_NOUN.fullmatch(before) or len(words) <= _LONGEST_LABEL):
            return True
    return False


def is_verb(term: str, english: str) -> bool:
    """Whether the stem `term` stands where a command or an infinitive does, and there alone."""
    words = pairwise(["", *_WORD_OR_MARK.findall(english.lower())])
    return all(
        _BEFORE_VERB.fullmatch(before) and not word.endswith("s")
        for before, word in words
        if stem(word, "en") == term
    )


def share_a_root(first: str, second: str, language: str) -> bool:
    """Looser than `are_related`: "eingefügt" and "einfügen" do, and a compound and its end."""
    stems = stem(first, language), stem(second, language)
    return stems[0] in second or SequenceMatcher(None, *stems).ratio() >= _ONE_ROOT


def are_related(first: str, second: str) -> bool:
    """Whether two folded words look like forms of one."""
    shared = len(commonprefix([first, second]))  # noqa: RUF071
    if _HANGUL.match(first):
        return shared >= 2
    shorter, longer = sorted((len(first), len(second)))
    return first == second or (shared >= max(3, shorter - 3, shorter / 2 + 1) and longer - shared <= 5)


@lru_cache(maxsize=64)
def _function_words(language: str) -> frozenset[str]:
    return frozenset(fold(_FUNCTION_WORDS.get(language, "")).split())
