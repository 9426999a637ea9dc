"""Faults put into a job. Each gives the changed job, and the places at which a finding is right."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from random import Random

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.job_checks.jobs import Job, reworded
from qetriage.segment import Segment

Planted = tuple[Job, list[int]]

FAULTS_A_JOB = 6
FEWEST_USES = 4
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


def inconsistent(job: Job, random: Random) -> Planted:
    """A segment comes again, with one word of its target changed."""
    chosen = _sample([each for each in job if _LONG_WORD.search(each.target.prose) and not each.form], random)
    words = [word for each in job for word in _LONG_WORD.findall(each.target.prose)]
    return _added(job, [reworded(each, target=_swap(each.target.raw, words, random)) for each in chosen])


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
    words = [word for each in job for word in _LONG_WORD.findall(each.source.prose)]
    return _added(job, [reworded(each, source=_swap(each.source.raw, words, random)) for each in chosen])


def other_term(job: Job, random: Random) -> Planted:
    """A word that comes with one source word every time, four times or more, is once another of the job."""
    job, places = list(job), []
    words = sorted({word for each in job for word in _LONG_WORD.findall(each.target.prose)})
    for word, uses in _sample(list(_steady_terms(job)), random):
        at = random.choice(uses)
        others = [each for each in words if each[0].isupper() == word[0].isupper() and each[:3] != word[:3]]
        if at not in places and word in job[at].target.raw:
            job[at] = reworded(job[at], target=job[at].target.raw.replace(word, random.choice(others)))
            places.append(at)
    return job, places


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


def slip(pattern: str, replacement: str) -> Callable[[Job, Random], Planted]:
    def plant(job: Job, random: Random) -> Planted:
        job = list(job)
        places = _sample([at for at, each in enumerate(job) if re.search(pattern, each.target.raw)], random)
        for at in places:
            job[at] = reworded(job[at], target=re.sub(pattern, replacement, job[at].target.raw, count=1))
        return job, places

    return plant


def _are_apart(first: Segment, second: Segment) -> bool:
    """Not two forms of one plural, nor a month and its abbreviation."""
    return all(_LONG_WORD.search(each.source.prose) for each in (first, second)) and not (
        first.form and second.form
    )


def _steady_terms(job: Job) -> Iterator[tuple[str, list[int]]]:
    uses = defaultdict(list)
    for at, segment in {each.source.prose: (at, each) for at, each in enumerate(job)}.values():
        for word in dict.fromkeys(_LONG_WORD.findall(segment.source.prose.lower())):
            uses[word].append(at)
    targets = [set(_LONG_WORD.findall(each.target.prose)) for each in job]
    frequency = Counter(word for words in targets for word in words)
    for term, places in uses.items():
        shared = set.intersection(*(targets[at] for at in places))
        if len(places) >= FEWEST_USES and len(shared) == 1:
            word = shared.pop()
            if (
                term not in ENGLISH_STOP_WORDS
                and word.lower() != term
                and frequency[word] <= 1.5 * len(places)
            ):
                yield word, places


def _swap(text: str, words: list[str], random: Random) -> str:
    old = max(_LONG_WORD.findall(text) or [text], key=len)
    return text.replace(old, random.choice([word for word in words if word not in text]), 1)


def _added(job: Job, more: Job) -> Planted:
    return job + more, list(range(len(job), len(job) + len(more)))


def _sample(items: list, random: Random) -> list:
    return random.sample(items, min(FAULTS_A_JOB, len(items)))
