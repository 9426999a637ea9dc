"""What the columns of a list of terms hold, going by their names or, without a header, by their places."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from qetriage.checks.glossary import ANY_SOURCE, ANY_TARGET
from qetriage.checks.glossary_status import (
    APPROVED,
    FORBIDDEN,
    STATUS,
    USAGE,
    are_statuses,
    is_status,
    phrases,
    plain,
)
from qetriage.errors import InputError
from qetriage.tables import Table
from qetriage.tables.headers import Header
from qetriage.tables.language_names import language_named, language_tag, words_of

Kind = Literal["term", "synonym", "approved", "forbidden", "status", "language", "concept", "note", "other"]

_ROLES = {
    "forbidden": FORBIDDEN,
    "status": STATUS,
    "approved": APPROVED,
    "synonym": phrases("synonym[es]?|sinónimos?|alternatives?|alt|variants?|abbreviation|acronym"),
    "source": phrases(
        r"source|src|original|quell(?:e|text|begriff|term)|ausgangs\w+|origen|origine|исходный|原文|源语言|원문"
    ),
    "target": phrases(
        "target|tgt|trg|translations?|equivalent|ziel(?:text|begriff|term|sprache)?|übersetzung|cible|traduction|"
        "destino|traducción|traduzione|tradução|vertaling|tłumaczenie|překlad|перевод|訳文|訳語|译文|目标语言|번역"
    ),
    "language": phrases("language|lang|locale|sprache|langue|idioma"),
    "term": phrases(
        "terms?|words?|text|phrase|begriffe?|benennung(?:en)?|terminus|termes?|términos?|termine|termos?|termin|"
        "термин|用語|术语|용어"
    ),
    "note": phrases("notes?|comments?|remarks?|definition|description|context|category|domain|kommentar"),
    "filler": phrases("code|[0-9]|^is(?= [a-z]{4})|yes no|y n|true false"),
}
_ROLE = re.compile("|".join(rf"\b(?P<{role}>{words.pattern})\b" for role, words in _ROLES.items()))
_CONCEPT = re.compile("cid|(?:concept|entry)(?: (?:id|number|no))?")
_TYPED_SEPARATOR = re.compile(r"\s*(?:[-=]?>|=|→)\s*| [-–—] |[:,] | {2,}")
_LONGEST_NAME = 60
_MOST_TITLES = 3
MAX_COLUMNS = 5000


class Column(NamedTuple):
    kind: Kind
    language: str = ""  # a tag, ANY_SOURCE or ANY_TARGET
    field: str = ""  # its name without the language


@lru_cache(maxsize=4096)
def column_named(name: str) -> Column:
    if len(name) > _LONGEST_NAME or name.strip() in ("No", "No."):
        return Column("other")
    words = plain(name)
    if _CONCEPT.fullmatch(words):
        return Column("concept")
    roles = {match.lastgroup: match[0] for match in _ROLE.finditer(words)}
    rest = _ROLE.sub("", words).split()
    language = language_named(rest) or ("" if roles else language_named(words_of(name)))
    side = ANY_SOURCE if "source" in roles else ANY_TARGET if "target" in roles else ""
    if rest and not language:
        bracketed = re.search(r"[\[(](.*)[\])]", name)
        return Column("other", language_named(words_of(bracketed[1])) if bracketed else "", name)
    if "note" in roles:
        return Column("note", language, name)
    if "language" in roles and not language:
        return Column("language", side)
    kinds: tuple[Kind, ...] = ("status", "forbidden", "synonym", "approved")
    kind = next((kind for kind in kinds if kind in roles), None)
    if kind and not (kind == "approved" and (side or "term" in roles)):
        return Column(kind, language or side, roles[kind])
    language = language or side or (ANY_TARGET if kind else ANY_SOURCE if "term" in roles else "")
    return Column("term", language) if language else Column("other", field=name)


def find_header(rows: Sequence[Sequence[str]]) -> Header | None:
    """Terms such as "it,es" look like a header too, so under a row just as full it takes more to be one."""
    if _has_language_cells([row for row in rows if any(row)]):
        return None
    above = titles = 0
    for line, row in enumerate(rows, 1):
        filled = [cell for cell in row if cell]
        if len(filled) > 1:
            columns = {column_named(cell)[:2] for cell in filled} - {("concept", "")}
            known = {(kind, language) for kind, language in columns if kind != "other"}
            tags = {language for kind, language in known if kind == "term"}
            spelt_out = sum(not language_tag(words_of(cell)) for cell in filled) > len(filled) - len(tags)
            is_sure = len(tags) > 1 and (len(tags) > 2 or "en" in tags or spelt_out)
            if is_sure or (len(known) > 1 and above < len(filled) and titles < _MOST_TITLES):
                return Header(len(known), line)
        above, titles = len(filled), titles + (len(filled) > 1)
    return None


def with_header(table: Table) -> Table:
    """Without one, source and target come first, and then a comment (OmegaT) or their languages (DeepL)."""
    if any(table.header):
        return table
    rows = [_TYPED_SEPARATOR.split(row[0], 3) for row in table.rows] if len(table.header) == 1 else table.rows
    rows = worded_columns(rows)
    width = len(rows[0]) if rows else 0
    if _has_language_cells(rows):
        header = ["source", "target", "source language", "target language"]
    elif width < 3 or (width == 3 and not all(map(_starts_with_language, rows[0]))):
        remarks = [row[2] for row in rows if width == 3]
        header = ["source", "target", "status" if all(remarks) and are_statuses(remarks) else "note"]
    else:
        raise InputError(
            f"{table.path}: no header names the columns of terms. "
            "Start with a row such as source,target or en,de,fr"
        )
    return replace(table, header=header[:width], rows=rows)


def worded_columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Without the columns that are empty, that number the rows, or that hold only a title."""
    width = max(map(len, rows), default=0)
    full = [[*row, *[""] * (width - len(row))] for row in rows]
    titles = sum(1 for _ in takewhile(lambda row: not "".join(row[1:]).strip(), full))
    if titles < len(full) and not any(row[0].strip() for row in full[titles:]):
        full = full[titles:]
    kept = [at for at in range(width) if _mostly_words([row[at] for row in full if row[at].strip()])]
    return [[row[at] for at in kept] for row in full]


def _starts_with_language(cell: str) -> bool:
    """As "German (old)" does. Such a row is a header that was not understood."""
    return bool(language_named(words_of(cell)[:1]))


def _mostly_words(cells: Sequence[str]) -> bool:
    return 2 * sum(any(map(str.isalpha, cell)) for cell in cells) > len(cells)


def columns_of(table: Table) -> list[Column]:
    if len(table.header) > MAX_COLUMNS:
        raise InputError(f"{table.path}: has more than {MAX_COLUMNS:,} columns. Export fewer languages")
    columns = list(map(column_named, table.header))
    if not any(column.kind == "term" for column in columns):  # so "Source language" heads the terms
        columns = [each._replace(kind="term") if each.kind == "language" else each for each in columns]
    sides = {Column("term", ANY_SOURCE), Column("term", ANY_TARGET)}
    names = list(map(plain, table.header))
    for at, column in enumerate(columns):
        cells = [row[at] for row in table.rows if row[at].strip()] if names[at] in ("id", "no") else []
        # These two are Indonesian and Norwegian as well.
        if 2 * sum(bool(re.search("[0-9_]", cell)) for cell in cells) > len(cells):
            columns[at] = Column("concept")
        elif column.kind == "term" and column not in sides and {"source", "target"} <= set(names):
            columns[at] = Column("other")
        elif names[at] in USAGE and not any(is_status(row[at]) for row in table.rows):
            columns[at] = Column("note", field="note")  # it says where a term is used, not whether
        elif column.kind == "other" and are_statuses([row[at] for row in table.rows]):
            columns[at] = column._replace(field=f"{column.field} status")
    return columns


def _has_language_cells(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the rows are like "invoice,Rechnung,en,de"."""
    full = [row for row in rows if sum(map(bool, row)) > 1]
    return bool(full) and all(
        len(row) == 4 and all(language_tag(words_of(cell)) for cell in row[2:]) for row in full
    )
