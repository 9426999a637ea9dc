"""A segment that addresses the reader otherwise than the rest of the job does."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from qetriage.checks.wording import words
from qetriage.consistency.lines import Found, Line, Lines, Standing, elsewhere
from qetriage.estimator.protocol import Estimator
from qetriage.segment import Finding, Span
from qetriage.text import languages


class _Form(NamedTuple):
    name: str
    sure: str  # words that address the reader wherever they stand
    commands: str = ""  # verbs that do so at the start of a sentence
    if_you: str = ""  # words that may also mean "she", "they" or "their"
    verbs: str = ""  # the same, where they open a sentence without a subject


def _commands(a_stems: str, e_stems: str, endings: str) -> str:
    """The two conjugations swap their endings between the informal and the formal command."""
    return " ".join(
        f"(?:{'|'.join(stems.split())}){end}" for stems, end in zip((a_stems, e_stems), endings, strict=True)
    )


_ES = (
    "seleccion puls cierr comprueb us ingres presion revis limpi guard consult conect desconect apag retir "
    "cambi instal esper gir llen elimin descarg confirm acept activ desactiv",
    "escrib abr vuelv añad enciend le",
)
_IT = (
    "selezion salv controll elimin us utilizz install attiv disattiv conferm riprov digit contatt gir",
    "inserisc prem apr chiud attend legg rimuov accend pulisc sostituisc",
)
_PT = ("selecion digit fech utiliz us tent guard salv limp instal confirm aguard retir", "abr escrev remov")

# The informal form, then the formal. A word in lower case matches in any case.
_FORMS = {
    "de": (
        _Form(
            "du",
            "du dich dir dein deine[mnrs]?",
            r"(?!bitte|alle|heute|gerade|ohne|sowie|keine|solange|insbesondere"
            r"|(?:sollte|w[uü]rde|k[oö]nnte|m[uü]sste|wäre|h[aä]tte)\b)"
            r"\w{3,}e(?=\s(?:die|den|das|eine?n?)\s) "
            r"klicke?(?=\s) tippe wähle gib öffne schließe drücke prüfe versuche verwende nutze melde "
            r"lies nimm achte beachte speichere entferne kontaktiere warte gehe(?!\szu) lass",
        ),
        _Form("Sie", r"(?<=[\w,]\s)(?:Sie|Ihnen|Ihre[mnrs]?|Ihr)", if_you="Sie Ihnen Ihre[mnrs]? Ihr"),
    ),
    "fr": (
        _Form(
            "tu",
            r"tu toi te t(?=['’]) ta tes (?<!le\s)(?<!un\s)(?<!du\s)(?<!ce\s)(?<!on\s)(?<!au\s)ton(?=\s\w)",
            "clique choisis saisis sélectionne appuie essaie réessaie vérifie ouvre ferme utilise ajoute "
            "fais enregistre retire nettoie remplace branche attends mets lis éteins allume supprime",
        ),
        _Form(
            "vous", r"(?<!rendez-)vous votre vos vôtres? veuillez", r"(?!assez|chez|rendez-)\w{2,}ez faites"
        ),
    ),
    "es": (
        _Form(
            "tú",
            "tú tu tus te ti contigo tuy[oa]s? puedes tienes quieres debes estás eres has deseas necesitas",
            f"haz elige introduce inténtalo utiliza asegúrate pon ten mantén {_commands(*_ES, 'ae')}",
            verbs=r"\w+[aei]rás podrás",
        ),
        _Form(
            "usted",
            "usted ud",
            f"haga elija introduzca inténtelo utilice asegúrese ponga tenga mantenga {_commands(*_ES, 'ea')}",
            "su sus desea",
            r"puede(?!\sque) tiene quiere debe necesita \w+[aei]rá podrá",
        ),
    ),
    "it": (
        _Form(
            "tu",
            "tu ti te tuo tua tuoi tue puoi devi vuoi hai desideri",
            f"fai scegli clicca verifica assicurati {_commands(*_IT, 'ai')}",
            verbs=r"\w+rai",
        ),
        _Form(
            "Lei",
            r"(?<=[\w,]\s)(?:Lei|Suo|Sua|Suoi|Sue)",
            f"faccia scelga clicchi verifichi {_commands(*_IT, 'ia')}",
            "lei suo sua suoi sue desidera",
            r"può deve vuole ha \w+[ei]rà potrà",
        ),
    ),
    "nl": (_Form("je", "je jij jou jouw jezelf"), _Form("u", r"(?<![0-9]\s)u(?![.'’]\w) uw uzelf")),
    "pt": (
        _Form(
            "tu",
            "tu te ti teus? tuas? contigo podes tens queres deves estás és precisas",
            f"clica escolhe insere introduz verifica {_commands(*_PT, 'ae')}",
            verbs=r"\w+[aei]rás",
        ),
        _Form(
            "você",
            "você",
            f"clique escolha insira introduza verifique {_commands(*_PT, 'ea')}",
            "seus? suas?",
            r"pode(?!-) deve(?!-) precisa quer deseja tem \w+[aei]rá",
        ),
    ),
    "ru": (
        _Form(
            "ты",
            "ты тебя тебе тобой тво(?:й|я|ё|е|и|его|ей|ему|им|их|ими|ю|ём|ем)",
            "нажми выбери введи открой закрой проверь попробуй используй укажи добавь убедись сохрани удали "
            "перейди сними установи замени очисти включи выключи подключи загрузи отправь создай подожди",
        ),
        _Form("вы", "вы вас вам вами ваш(?:а|е|и|его|ей|ему|им|их|ими|у|ем)?", r"\w{2,}[ийь]те(?:сь)?"),
    ),
}
_OPENING = r"(?:^\W*|[.!?:]\s+|\b(?i:bitte|por favor|per favore|пожалуйста),?\s)"
_FIRST_VERB = r"^\W*(?:(?i:no|non|não|también|também|ahora|ora|agora)\s)?"
# "Cierre de sesión" is a noun, and "Asegúrese de" is not.
_NOT_A_NOUN = r"(?:(?<=ese|ate|ati)|(?!\sd[eoai]l?\s))"
_QUOTATION = re.compile(
    r'^[^"„“”«»]*+(?:(?<=\S)["“”]|»)(?![\w«])'  # one that began in an earlier segment
    r'|"[^"]{0,2000}"|„[^“”]{0,2000}[“”]|“[^”]{0,2000}”|«[^»]{0,2000}»|»[^«]{0,2000}«|\B‘(?s:.*?)(?:’(?!\w)|$)'
    r'|(?<!\S)["„“«][^"„“”«»]*+$'  # one that runs on
)
# "Opens the file" and "Opening the file" are no commands, though their verb may be spelled like one.
_DESCRIBES = re.compile(r"\W*(?:This\s)?(?!This|Always)[A-Za-z]+(?:[^\Ws]s|ing|ed)\b")
_INSTRUCTS = re.compile(r"(?i)[.!。！]\s*$|\b(?:please|enter|select|choose|click|press|type)\b")
_YOU = re.compile(r"\b(?:you|yours?|yourself)\b", re.IGNORECASE)
_YOU_FIRST = re.compile(r"\W*(?:Do |Are |Have |Would )?you\b", re.IGNORECASE)
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|they|him|her|them|his|its|their)\b", re.IGNORECASE)


def other_forms(lines: Lines, _: Estimator | None) -> Found:
    uses = {line: found for line in lines if (found := dict(_uses(line)))}
    standing = max([Standing.MACHINE, *(line.standing for line in uses)])
    votes: Counter[str] = Counter()
    for line, found in uses.items():
        if line.standing == standing and len(found) == 1:
            votes.update(dict.fromkeys(found, lines[line]))
    # In a tie nothing says which is right, so each is told of the other.
    for usual in sorted(name for name, count in votes.items() if count == max(votes.values())):
        for line, found in uses.items():
            for word in (word for name, word in found.items() if name != usual):
                message = f"“{word[1]}” here, and the reader is “{usual}” {elsewhere(votes[usual], standing)}"
                yield line, Finding("form-of-address", message, "doubtful", (Span(*word.span(1), "minor"),))


def _uses(line: Line) -> Iterator[tuple[str, re.Match[str]]]:
    """What is quoted is said to someone else."""
    forms = _FORMS.get(languages.primary(line.pair.target), ())
    if not forms:
        return
    text = _QUOTATION.sub(lambda match: "_" * len(match[0]), line.target)
    describes = _DESCRIBES.match(line.source)
    is_you = bool(_YOU.search(line.source)) and not _SOMEONE_ELSE.search(line.source)
    # A tooltip describes with the same verb as an informal command.
    instructs = is_you or _INSTRUCTS.search(line.source)
    for form in forms:
        may_command = not describes and (instructs or form is forms[-1])
        found = chain(
            _find(form.sure, text),
            _find(form.commands if may_command else "", text, _OPENING),
            _find(form.if_you if is_you else "", text),
            _find(form.verbs if is_you and _YOU_FIRST.match(line.source) else "", text, _FIRST_VERB),
        )
        # A word that the source has too is a name, or is not of this language.
        if word := next((each for each in found if each[1].casefold() not in words(line.source)), None):
            yield form.name, word


def _find(choices: str, text: str, before: str = "") -> Iterator[re.Match[str]]:
    return _pattern(choices, before).finditer(text) if choices else iter(())


@cache
def _pattern(choices: str, before: str) -> re.Pattern[str]:
    after = _NOT_A_NOUN if before == _OPENING else ""
    cased = (word if re.search("[A-Z]", word) else f"(?i:{word})" for word in choices.split())
    return re.compile(rf"{before}\b({'|'.join(cased)})\b{after}")
