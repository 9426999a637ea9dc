"""Faults put into a job. Each gives the changed job, and the places at which a finding is right."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.job_checks.jobs import Job, reworded
from qetriage.checks.wording import words
from qetriage.segment import Segment

Planted = tuple[Job, list[int]]
Plant = Callable[[Job, Random], Planted]

FAULTS_A_JOB = 6
TERMS_A_JOB = 20
STEADY, SPECIFIC = 0.85, 0.65
_LONG_WORD = re.compile(r"\b[^\W\d_]{5,30}\b(?<![\u3040-\u9fff])|[\u30a1-\u30fc]{3,}|[\u4e00-\u9fff]{2}")
_TO_THE_READER = re.compile(r'(?is)(?=.*\b(?:your?|enter|select)\b)[^"“”]*')
_OTHER_FORM = {
    "de": {
        "Ihr": "dein",
        "Ihre": "deine",
        "Ihrem": "deinem",
        "Ihren": "deinen",
        "Ihrer": "deiner",
        "Sie sind": "Du bist",
    },
    "fr": {"votre": "ton", "vos": "tes", "vous avez": "tu as", "Vous avez": "Tu as", "Votre": "Ton"},
    "es": {"su": "tu", "Su": "Tu", "sus": "tus", "Introduzca": "Introduce", "Seleccione": "Selecciona"},
    "it": {"tuo": "Suo", "tua": "Sua", "tuoi": "Suoi", "Inserisci": "Inserisca", "Scegli": "Scelga"},
    "nl": {"u": "je", "U": "Je", "uw": "jouw", "Uw": "Jouw"},
    "pt": {"sua": "tua", "seu": "teu", "Introduza": "Introduz", "Selecione": "Seleciona"},
    "ru": {"вы": "ты", "Вы": "Ты", "ваш": "твой", "Ваш": "Твой", "вас": "тебя", "Введите": "Введи"},
}
_SYNONYMS = """Patienten:Kranken Studie:Untersuchung Studien:Untersuchungen Ergebnisse:Resultate
    Behandlung:Therapie
    Datei:Dokument Dateien:Dokumente Ordner:Verzeichnis Verzeichnis:Ordner Passwort:Kennwort Fehler:Problem
    Einstellungen:Optionen Papierkorb:Mülleimer Befehl:Kommando Rechner:Computer Netzwerk:Verbund Bild:Grafik
    Verbindung:Anschluss Gerät:Apparat Regierung:Führung Polizei:Behörde Präsident:Staatschef Menschen:Leute
    patients:malades étude:enquête traitement:thérapie fichier:document fichiers:documents dossier:répertoire
    ordinateur:poste erreur:faute connexion:liaison périphérique:appareil gouvernement:pouvoir valeur:donnée
    pacientes:enfermos estudio:trabajo tratamiento:terapia archivo:fichero archivos:ficheros fichero:archivo
    carpeta:directorio contraseña:clave equipo:ordenador dispositivo:aparato gobierno:ejecutivo error:fallo
    pazienti:malati studio:ricerca errore:sbaglio valore:dato pacchetto:confezione governo:esecutivo
    estudo:trabalho arquivo:ficheiro senha:chave computador:micro bestand:document wachtwoord:code
    пациентов:больных исследования:работы файла:документа файлов:документов пароль:код ошибка:сбой
    patient:subject study:trial treatment:therapy disease:illness results:findings children:kids"""


def inconsistent(job: Job, random: Random) -> Planted:
    """A segment comes again, with one word of its target changed."""
    chosen = _sample([each for each in job if _LONG_WORD.search(each.target.prose) and not each.form], random)
    pool = [word for each in job for word in _LONG_WORD.findall(each.target.prose)]
    return _added(job, [reworded(each, target=_swap(each.target.raw, pool, random)) for each in chosen])


def target_of_another(job: Job, random: Random) -> Planted:
    """A segment has the target of the one before it."""
    job, places = (
        list(job),
        _sample([at for at in range(1, len(job), 2) if _are_apart(*job[at - 1 : at + 1])], random),
    )
    for at in places:
        job[at] = reworded(job[at], target=job[at - 1].target.raw)
    return job, places


def source_changed(job: Job, random: Random) -> Planted:
    """A segment comes again with one word of its source changed, as when a near match is left unedited."""
    chosen = _sample([each for each in job if _LONG_WORD.search(each.source.prose)], random)
    pool = [word for each in job for word in _LONG_WORD.findall(each.source.prose)]
    return _added(job, [reworded(each, source=_swap(each.source.raw, pool, random)) for each in chosen])


def other_term(replacements: Callable[[Job, str], list[str]], fewest: int) -> Plant:
    """The translation of a term that comes `fewest` times or more is replaced in one segment."""

    def plant(job: Job, random: Random) -> Planted:
        changed, places = list(job), []
        terms = [(word, uses) for word, uses in _steady_terms(job).items() if len(uses) >= fewest]
        for word, uses in random.sample(terms, len(terms)):
            at = random.choice(uses)
            others = [
                each for each in replacements(job, word) if each.lower() not in job[at].target.raw.lower()
            ]
            if others and at not in places and word in job[at].target.raw:
                changed[at] = reworded(
                    job[at], target=job[at].target.raw.replace(word, random.choice(others))
                )
                places.append(at)
            if len(places) == TERMS_A_JOB:
                break
        return changed, places

    return plant


def any_word(job: Job, word: str) -> list[str]:
    """Of the job, and in the same case, so that a German noun gives way to a noun."""
    pool = {
        each for segment in job[:: 1 + len(job) // 300] for each in _LONG_WORD.findall(segment.target.prose)
    }
    return sorted(each for each in pool if each[0].isupper() == word[0].isupper() and each[:3] != word[:3])


def synonym(_: Job, word: str) -> list[str]:
    return re.findall(rf"\b{word}:(\w+)", _SYNONYMS)


def other_form(job: Job, random: Random) -> Planted:
    """A pronoun or a command takes the other form."""
    forms = _OTHER_FORM.get(job[0].pair.target, {})
    pattern, job = re.compile(rf"\b(?:{'|'.join(forms)})\b"), list(job)
    places = [at for at, each in enumerate(job) if forms and pattern.search(each.target.prose)]
    # Only where the reader is spoken to, and not in a quotation.
    places = [at for at in places if _TO_THE_READER.fullmatch(job[at].source.prose)]
    places = random.sample(places, min(FAULTS_A_JOB, len(places) // 3))
    for at in places:
        job[at] = reworded(job[at], target=pattern.sub(lambda word: forms[word[0]], job[at].target.raw))
    return job, places


def slip(pattern: str, replacement: str) -> Plant:
    def plant(job: Job, random: Random) -> Planted:
        job = list(job)
        places = _sample([at for at, each in enumerate(job) if re.search(pattern, each.target.raw)], random)
        for at in places:
            job[at] = reworded(job[at], target=re.sub(pattern, replacement, job[at].target.raw, count=1))
        return job, places

    return plant


def _are_apart(first: Segment, second: Segment) -> bool:
    """Not two forms of one plural, nor one source twice, nor a month and its abbreviation."""
    return all(_LONG_WORD.search(each.source.prose) for each in (first, second)) and not (
        (first.form and second.form) or words(first.source.prose) == words(second.source.prose)
    )


def _steady_terms(job: Job) -> dict[str, list[int]]:
    """Target words that nearly always come with one source word, and seldom without. No model is asked."""
    uses = defaultdict(list)
    distinct = {each.source.prose: at for at, each in enumerate(job)}.values()
    for at in distinct:
        for word in dict.fromkeys(_LONG_WORD.findall(job[at].source.prose.lower())):
            uses[word].append(at)
    targets = {at: dict.fromkeys(_LONG_WORD.findall(job[at].target.prose)).keys() for at in distinct}
    frequency = Counter(word for each in targets.values() for word in each)
    terms = {}
    for term, places in uses.items():
        shared = Counter(word for at in places for word in targets[at])
        steady = [
            word
            for word, count in shared.items()
            if count >= STEADY * len(places) and count >= SPECIFIC * frequency[word]
        ]
        if len(steady) == 1 and term not in ENGLISH_STOP_WORDS and steady[0].lower() != term:
            terms[steady[0]] = [at for at in places if steady[0] in targets[at]]
    return terms


def _swap(text: str, pool: list[str], random: Random) -> str:
    old = max(_LONG_WORD.findall(text) or [text], key=len)
    return text.replace(old, random.choice([word for word in pool if word not in text]), 1)


def _added(job: Job, more: Job) -> Planted:
    return job + more, list(range(len(job), len(job) + len(more)))


def _sample(items: list, random: Random) -> list:
    return random.sample(items, min(FAULTS_A_JOB, len(items)))
