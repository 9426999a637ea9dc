"""The concepts in a table of terms, as tools export it or people type it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from qetriage.checks.glossary import ANY_SOURCE, ANY_TARGET, Concept, Term
from qetriage.checks.glossary_columns import Column, column_named, columns_of
from qetriage.checks.glossary_status import FORBIDS, answer, is_status, judged, objection, plain
from qetriage.errors import UsageError
from qetriage.tables import Table
from qetriage.tables.language_names import language_named, words_of
from qetriage.text import languages

_BETWEEN_SYNONYMS = re.compile(r"(?:[|;；、\r\n]| / )(?![^()]{0,80}\))")
_REMARK = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]\s*$")
_ASIDE = re.compile(" [-–] (.*)")
_LONGEST_CELL = 1000


def table_concepts(table: Table) -> list[Concept]:
    if not table.header:
        return []
    layout = _Layout(table)
    concepts: dict[object, list[Term]] = {}
    key: object = None
    for number, row in enumerate(table.rows):
        terms = list(layout.terms(number))
        # Under a merged cell, or one left empty, a row goes on with the term above.
        goes_on = not row[layout.first].strip() and len({term.language for term in terms}) == 1
        if name := "".join(row[at].strip() for at in layout.places("concept")):
            key = name
        elif not goes_on or any(term.forbidden for term in terms):
            concepts[number] = terms
            key = key if goes_on else number
            continue
        concepts.setdefault(key, []).extend(terms)
    return _sparing_sources(list(concepts.values()), layout.columns[layout.first].language)


class _Layout:
    """Which columns hold terms, and which others speak of each."""

    def __init__(self, table: Table) -> None:
        self.table, self.columns = table, columns_of(table)
        self.pairs = table.pairs() if table.has("pair") else []
        self.sides = _sides_of_sheet(table.sheet)
        # memoQ marks the end of a stem with "|".
        self.stem_mark = "|" if table.has("term info") else ""
        self.translatable = table.column("translatable") if table.has("translatable") else []
        self.main = self.places("term")
        self.first = self.main[0] if self.main else 0
        self.lists = {
            at: self.columns[owners[0]].language if len(owners := self._owners(at)) == 1 < len(self.main)
            else column.language or ANY_TARGET
            for at, column in enumerate(self.columns)
            if self._lists_terms(at)
        }  # fmt: skip
        self.fields: dict[int, list[int]] = {at: [] for at in (*self.main, *self.lists)}
        for at, column in enumerate(self.columns):
            if at not in self.fields and column.kind not in ("language", "concept"):
                owners = self._owners(at)
                for owner in self.fields if owners == self.main else owners:
                    self.fields[owner].append(at)
        # In a column of ticks, an empty cell is a no.
        self.ticked = {at for at in self.places("approved") if any(row[at].strip() for row in table.rows)}

    def places(self, kind: str) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.kind == kind]

    def terms(self, number: int) -> Iterator[Term]:
        row, sides = self.table.rows[number], self._sides(number)
        cells = [row[at] for at in self.main if row[at].strip()]
        marks = [
            mark for mark in (",", "/") if all(_parts_synonyms(mark, cell) for cell in cells if mark in cell)
        ]
        for at, fields in self.fields.items():
            if not row[at].strip() or (at in self.lists and answer(row[at]) is False):
                continue
            language = self.lists.get(at) or self.columns[at].language
            objections = [
                objection(self.columns[field].field, row[field] or "no" * (field in self.ticked))
                for field in fields
            ]
            objections.append(objection("sheet", self.table.sheet))
            objections.append(FORBIDS * (self.columns[at].kind == "forbidden"))
            for text, remark in _synonyms(row[at].replace(self.stem_mark, ""), marks):
                term = judged(Term(sides.get(language, language), text), [*objections, objection("", remark)])
                yield term
                if (
                    self.translatable
                    and len(cells) == 1
                    and plain(self.translatable[number]) in ("no", "false")
                ):
                    yield term._replace(language=ANY_TARGET)

    def _sides(self, number: int) -> dict[str, str]:
        if self.pairs:
            return dict(zip((ANY_SOURCE, ANY_TARGET), self.pairs[number], strict=True))
        alone = ANY_TARGET if Column("term", ANY_TARGET) in self.columns else ANY_SOURCE
        return self.sides | {
            column.language or alone: tag
            for column, cell in zip(self.columns, self.table.rows[number], strict=True)
            if column.kind == "language" and (tag := language_named(words_of(cell[:80])))
        }

    def _lists_terms(self, at: int) -> bool:
        """A column named "forbidden" holds either yes and no, or the forbidden terms."""
        kind = self.columns[at].kind
        if kind not in ("approved", "forbidden"):
            return kind == "synonym"
        cells = {cell for row in self.table.rows if answer(cell := row[at].strip()) is not False}
        return bool(cells) and not any(answer(cell) or is_status(cell) for cell in cells)

    def _owners(self, at: int) -> list[int]:
        """The columns of terms that column `at` speaks of."""
        column = self.columns[at]
        before, after = [each for each in self.main if each < at], [each for each in self.main if each > at]
        if column.language:
            own = [each for each in self.main if self.columns[each].language == column.language]
            if column.language in (ANY_SOURCE, ANY_TARGET) and not own:
                own = self.main[:1] if column.language == ANY_SOURCE else self.main[1:]
            return [each for each in own if each < at][-1:] or own
        twins = [place for place, other in enumerate(self.columns) if other == column]
        if not self.main or (len(twins) == 1 and column.kind != "synonym"):
            return self.main
        leads = twins[0] < self.main[0] and twins[-1] < self.main[-1]
        return (after[:1] if leads else before[-1:]) or self.main


def _sides_of_sheet(name: str) -> dict[str, str]:
    """A workbook may have a sheet for each target language, or for each pair."""
    with suppress(UsageError):
        if all(map(languages.is_known, pair := languages.parse_pair(name))):
            return {ANY_SOURCE: pair.source, ANY_TARGET: pair.target}
    column = column_named(name)
    return (
        {ANY_TARGET: column.language} if column.kind == "term" and languages.is_known(column.language) else {}
    )


def _synonyms(cell: str, marks: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each with the remark after it."""
    for part in _BETWEEN_SYNONYMS.split(cell[:_LONGEST_CELL].replace("*", "")):
        remark = _REMARK.search(part)
        if (aside := _ASIDE.search(part)) and objection("", aside[1]):
            remark = aside
        text = part[: remark.start()] if remark and remark.start() else part
        for each in next((text.split(mark) for mark in marks if _parts_synonyms(mark, text)), [text]):
            if any(map(str.isalpha, each)) and plain(each) != "n a":
                yield " ".join(each.split()), remark[1] if remark else ""


def _parts_synonyms(mark: str, text: str) -> bool:
    """It does not in "Acme, Inc.", "km/h" or "Ein-/Ausgabe"."""
    parts = text.split(mark)
    return len(parts) > 1 and all(sum(map(str.isalpha, part)) > 3 and len(part.split()) < 3 for part in parts)


def _sparing_sources(concepts: Sequence[Sequence[Term]], language: str) -> list[Concept]:
    """The row "invoice,Faktura,forbidden" does not forbid "invoice" in a job that runs the other way."""
    approved = {term for concept in concepts for term in concept if term.language == language}

    def spared(term: Term) -> Term:
        return term._replace(source_only=True) if term._replace(forbidden=False) in approved else term

    return [
        tuple(map(spared, concept) if all(term.forbidden for term in concept) else concept)
        for concept in concepts
    ]
