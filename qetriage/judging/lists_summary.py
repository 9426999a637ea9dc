"""Says what was read from the glossary and the lists, so that a misread one does not pass for a clean job."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from qetriage.checks import Glossary
from qetriage.judging.judge import Judge
from qetriage.section import Section
from qetriage.segment import Pair, Segment
from qetriage.tables import code_page_notice
from qetriage.text import languages

_MOST_NAMED = 8
_LONGEST_STATUS = 30


class _Remark(NamedTuple):
    sentence: str
    is_warning: bool = True
    data: dict[str, Any] | None = None


def lists_read(judge: Judge, segments: Iterable[Segment]) -> list[Section]:
    remarks = list(_remarks(judge, segments))
    sentences = tuple(dict.fromkeys(remark.sentence for remark in remarks))
    data = {"read": [remark.data for remark in remarks if remark.data]}
    return [Section("lists", "Lists", sentences, data)] if remarks else []


def list_warnings(judge: Judge, segments: Iterable[Segment]) -> list[str]:
    """For commands that write no summary."""
    return list(dict.fromkeys(remark.sentence for remark in _remarks(judge, segments) if remark.is_warning))


def _remarks(judge: Judge, segments: Iterable[Segment]) -> Iterator[_Remark]:
    by_pair: dict[Pair, list[Segment]] = defaultdict(list)
    for segment in segments:
        by_pair[segment.pair].append(segment)
    for pair, group in by_pair.items():
        lists = judge.lists_for(pair)
        rules, glossary = lists.rules, lists.check_options.glossary
        if rules.glossary:
            yield from _of_glossary(rules.glossary.name, glossary, pair)
        if path := rules.do_not_translate:
            count = len(lists.kept.terms)
            data = {"list": "do_not_translate", "file": path.name, "pair": str(pair), "terms": count}
            yield _Remark(f"{path.name}: {_counted(count, 'term')} not to translate.", not count, data)
        if path := rules.accept:
            count, used = lists.accepted.rows, sum(map(lists.accepted.accepts, group))
            data = {"list": "accept", "file": path.name, "pair": str(pair), "rows": count, "matched": used}
            matching = f"matching {_counted(used, 'segment')} in {pair}"
            yield _Remark(f"{path.name}: {_counted(count, 'accepted translation')}, {matching}.", False, data)
        for index in lists.memory.indexes:
            name, count = index.path.name, index.size(pair)
            data = {"list": "memory", "file": name, "pair": str(pair), "units": count}
            has = "" if count or not index.languages else f" Its languages are {_listed(index.languages)}."
            yield _Remark(f"{name}: {_counted(count, 'unit')} for {pair}.{has}", not count, data)
        for path, code_page in (
            (rules.glossary, glossary.code_page),
            (rules.do_not_translate, lists.kept.code_page),
            (rules.accept, lists.accepted.code_page),
        ):
            if path and code_page:
                yield _Remark(code_page_notice(path.name, code_page))


def _of_glossary(name: str, glossary: Glossary, pair: Pair) -> Iterator[_Remark]:
    _, translations, banned, _ = glossary.for_pair(pair)
    forbidden = len(banned) + sum(len(each.forbidden) for each in translations.values())
    terms = forbidden + sum(len(each.approved) for each in translations.values())
    unapproved = [
        term.unapproved[:_LONGEST_STATUS] for each in translations.values() for term in each.unapproved
    ]
    data = {"list": "glossary", "file": name, "pair": str(pair), "terms": terms, "forbidden": forbidden}
    data["unapproved"] = len(unapproved)
    shown = pair if all(pair) else "text of unknown languages"
    if terms:
        yield _Remark(f"{name}: {_counted(terms, 'term')} for {shown}, {forbidden:,} forbidden.", False, data)
    else:
        tags = [term.language for concept in glossary.concepts for term in concept]
        known = _listed([tag for tag in set(tags) if languages.is_known(tag)])
        has = f" Its languages are {known}." if known and not unapproved else ""
        yield _Remark(f"{name} has no terms for {shown}, so none was checked.{has}", True, data)
    if unapproved:
        statuses = _listed([f"“{status}”" for status in unapproved])
        yield _Remark(
            f"{name}: left out {_counted(len(unapproved), 'term')} for {shown} whose status neither approves "
            f"nor forbids ({statuses}). Write approved or forbidden."
        )
    if not glossary.has_header:
        yield _Remark(
            f"{name} has no header, so its first two columns were read as source and target.", False
        )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(names: Sequence[str]) -> str:
    distinct = sorted(set(names))
    return ", ".join(distinct[:_MOST_NAMED]) + " and more" * (len(distinct) > _MOST_NAMED)
