"""The languages of a file that does not name them. The model needs none, but the checks do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from qetriage.section import Section
from qetriage.segment import Judgement, Pair, Segment
from qetriage.text import languages
from qetriage.text.identification import identify
from qetriage.text.scripts import foreign_share

FEWEST_LETTERS = 20
SAMPLED_TEXTS = 20
SAMPLED_CHARACTERS = 100


def with_languages(segments: Sequence[Segment]) -> list[Segment]:
    """A language stays unknown where the text is too short to tell."""
    unnamed: dict[tuple[str, Pair], list[Segment]] = defaultdict(list)
    for segment in segments:
        if not all(segment.pair):
            unnamed[segment.member, segment.pair].append(segment)
    guessed = {
        (member, pair): Pair(
            pair.source or _guess([each.source.prose for each in group]),
            pair.target
            or _guess([each.target.prose for each in group if each.target.prose != each.source.prose]),
        )
        for (member, pair), group in unnamed.items()
    }
    return [s if all(s.pair) else replace(s, pair=guessed[s.member, s.pair]) for s in segments]


def guessed_languages(segments: Sequence[Segment], judgements: Sequence[Judgement]) -> list[Section]:
    """What the summary has to say when `segments`, as they were read, lacked a language that mattered."""
    pairs = {
        judgement.segment.pair
        for segment, judgement in zip(segments, judgements, strict=True)
        if not all(segment.pair) and (judgement.estimate or judgement.reasons[0].id == "language-not-covered")
    }
    if not pairs:
        return []
    known = sorted(filter(all, pairs))
    sentences = [
        f"The file does not name both languages. Its text reads as {languages.name(pair.source)} into "
        f"{languages.name(pair.target)}; if that is wrong, give --pair."
        for pair in known
    ]
    if len(known) < len(pairs):
        sentences.append(
            "The file does not name both languages, and its text does not show them; give --pair."
        )
    return [Section("languages", "Languages", tuple(sentences), {"guessed": list(map(str, known))})]


def _guess(texts: Sequence[str]) -> str:
    filled = [text for text in texts if text.strip()]
    step = max(1, len(filled) // SAMPLED_TEXTS)
    sample = " ".join(text[:SAMPLED_CHARACTERS] for text in filled[::step])
    if sum(map(str.isalpha, sample)) < FEWEST_LETTERS:
        return ""
    language = identify(sample).language
    return language if foreign_share(sample, language) < 0.5 else ""
