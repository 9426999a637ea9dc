"""The languages of a file that does not name them, or names a default. The checks need them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from qetriage.judging.skips import is_copy, keyed
from qetriage.section import Section
from qetriage.segment import Judgement, Pair, Segment
from qetriage.text import languages
from qetriage.text.identification import identify
from qetriage.text.scripts import foreign_share

FEWEST_LETTERS = 20
SAMPLED_TEXTS = 20
SAMPLED_CHARACTERS = 100
# How much likelier than an assumed language another must be, in log likelihood.
DOUBTFUL_LEAD = 4
SURE_LEAD = 15


def with_languages(segments: Sequence[Segment]) -> list[Segment]:
    """A language stays unknown where the text is too short to tell."""
    unnamed: dict[tuple[str, Pair], list[Segment]] = defaultdict(list)
    for segment in segments:
        if _is_open(segment):
            unnamed[segment.member, segment.pair].append(segment)
    guessed = {
        (member, pair): Pair(
            _source_language(pair, group),
            pair.target or _guess(_sample([each.target.prose for each in group if not is_copy(each)])),
        )
        for (member, pair), group in unnamed.items()
    }
    return [
        s if not _is_open(s) or (pair := guessed[s.member, s.pair]) == s.pair else replace(s, pair=pair)
        for s in segments
    ]


def guessed_languages(segments: Sequence[Segment], judgements: Sequence[Judgement]) -> list[Section]:
    """What the summary has to say when `segments`, as they were read, lacked a language that mattered."""
    pairs = {
        judgement.segment.pair
        for segment, judgement in zip(segments, judgements, strict=True)
        if (not all(segment.pair) or segment.pair != judgement.segment.pair)
        and (judgement.estimate or any(reason.id == "language-not-covered" for reason in judgement.reasons))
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
    doubt = "The languages were guessed from the text." if known else ""
    return [
        Section("languages", "Languages", tuple(sentences), {"guessed": list(map(str, known))}, doubt=doubt)
    ]


def _is_open(segment: Segment) -> bool:
    return segment.source_assumed or not all(segment.pair)


def _source_language(pair: Pair, group: Sequence[Segment]) -> str:
    sample = _sample([each.source.prose for each in group])
    if not pair.source:
        return _guess(sample)
    if not group[0].source_assumed or keyed(group):
        return pair.source
    # Where the two languages are one, every copy passes for good, so a doubt is enough to drop the default.
    copies_pass = languages.copy_is_right(pair)
    if not copies_pass:  # a list of names reads as any language
        sample = " ".join(word for word in sample.split() if not word[0].isupper())
    if not any(map(str.isalpha, sample)):
        return pair.source
    guess = identify(sample)
    lead = 0 if languages.are_close(guess.language, pair.source) else guess.lead_over(pair.source)
    if lead >= SURE_LEAD:
        return guess.language
    too_short = sum(map(str.isalpha, sample)) < FEWEST_LETTERS
    return "" if copies_pass and lead > (0 if too_short else DOUBTFUL_LEAD) else pair.source


def _sample(texts: Sequence[str]) -> str:
    filled = [text for text in texts if text.strip()]
    step = max(1, len(filled) // SAMPLED_TEXTS)
    return " ".join(text[:SAMPLED_CHARACTERS] for text in filled[::step])


def _guess(sample: str) -> str:
    if sum(map(str.isalpha, sample)) < FEWEST_LETTERS:
        return ""
    language = identify(sample).language
    return language if foreign_share(sample, language) < 0.5 else ""
