"""What `--check` must not pass: text that nobody judged, and that the file does not account for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from qetriage.judging import notes
from qetriage.segment import Judgement, Reason, Segment

_EMPTY = Reason("not-translated", "the target is empty, though its state says translated")


def unchecked(judgements: Sequence[Judgement]) -> Iterator[tuple[Segment | None, str]]:
    """A message for each cause in each file of the job, with the first segment that it concerns."""
    groups: dict[tuple[str, Reason], list[Segment]] = defaultdict(list)
    for each in judgements:
        if cause := _cause(each):
            groups[each.segment.member, cause].append(each.segment)
    sizes = Counter(each.segment.member for each in judgements)
    judged = Counter(each.segment.member for each in judgements if each.estimate)
    for (member, cause), segments in groups.items():
        # Translators leave a few targets empty where they merge sentences, and catalogues credit them.
        if cause not in (_EMPTY, notes.SOURCE_IS_KEY) or len(segments) > judged[member]:
            yield segments[0], f"{len(segments):,} of {sizes[member]:,} segments not judged: {cause.message}"
    if all(each.reasons == (notes.skipped("no-words"),) for each in judgements):
        yield None, "nothing was judged: the file has no segment with words"


def _cause(judgement: Judgement) -> Reason | None:
    segment = judgement.segment
    for reason in judgement.reasons:
        if notes.is_beyond_model(reason) or reason == notes.MOSTLY_COPIES:
            return reason
        if reason.id == "not-translated" and segment.stage == "translated" and not segment.marked_as_copy:
            return _EMPTY
    return None
