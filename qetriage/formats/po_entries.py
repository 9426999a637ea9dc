"""The entries of a PO file, with their places in its bytes.

translate-toolkit spells strings and checks what we write. It does not save the file, because it would
wrap and reorder lines that we have no business with.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from translate.storage import pypo

from qetriage.errors import InputError
from qetriage.formats.flagging.document import unverified
from qetriage.formats.flagging.splice import Splice, insertion

CHARSET = re.compile(rb'"Content-Type:[^"\r\n]{0,80}charset=\s*([\w.:-]{1,40})', re.IGNORECASE)

_LINE = re.compile(rb"(?:\xef\xbb\xbf)?([^\r\n]*+)(\r\n|\n|\r|\Z)")
_STRING = re.compile(
    r'(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]{1,2}\])?)?\s*+"((?:[^"\\]++|\\.)*+)"\s*+(?:#.*)?'
)
_FUZZY_FLAG = re.compile(rb"(?<=,)[ \t]*+fuzzy[ \t]*+(,|(?=[\r\n]))")
_MOST_FORMS = 30
_MAY_FOLLOW = {
    "msgctxt": ("",),
    "msgid": ("", "msgctxt"),
    "msgid_plural": ("msgid",),
    "msgstr": ("msgid", "msgid_plural", "msgstr"),
}


class Comment(NamedTuple):
    text: str
    start: int
    end: int  # after the line break


@dataclass(slots=True)
class Field:
    keyword: str
    start: int
    end: int  # before the line break
    spelled: list[str]

    @property
    def text(self) -> str:
        return pypo.unescape("".join(self.spelled))


@dataclass(slots=True)
class PoEntry:
    data: bytes
    newline: str = "\n"
    comments: list[Comment] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    targets: list[Field] = field(default_factory=list)

    @property
    def source(self) -> str:
        return self._text("msgid") or ""

    @property
    def context(self) -> str:
        return self._text("msgctxt") or ""

    @property
    def plural(self) -> str | None:
        return self._text("msgid_plural")

    @property
    def is_header(self) -> bool:
        return self.fields[0].keyword == "msgid" and not any(self.fields[0].spelled)

    @property
    def is_fuzzy(self) -> bool:
        return bool(self.without_fuzzy())

    @property
    def flags(self) -> list[str]:
        return [flag.strip() for comment in self._comments("#,") for flag in comment.text[2:].split(",")]

    @property
    def end_of_remarks(self) -> int:
        """Translators' comments come before all others."""
        remarks = self.remarks()
        return (
            remarks[-1].end if remarks else self.comments[0].start if self.comments else self.fields[0].start
        )

    def header(self) -> dict[str, str]:
        lines = (line.partition(":") for line in self.targets[0].text.splitlines())
        return {name.strip().lower(): value.strip() for name, _, value in lines}

    def remarks(self) -> list[Comment]:
        return [comment for comment in self.comments if comment.text[1:2] not in (".", ":", ",", "|", "=")]

    def with_fuzzy(self) -> Splice:
        if flags := self._comments("#,"):
            return insertion(self.data.index(b",", flags[-1].start) + 1, " fuzzy,")
        previous = [comment for comment in self._comments("#|") if comment.start >= self.end_of_remarks]
        return insertion((previous[0] if previous else self.fields[0]).start, f"#, fuzzy{self.newline}")

    def without_fuzzy(self) -> list[Splice]:
        splices = []
        for comment in self._comments("#,"):
            if comment.text[2:].strip() == "fuzzy":
                splices.append(Splice(comment.start, comment.end))
            elif flag := _FUZZY_FLAG.search(self.data, comment.start, comment.end):
                splices.append(Splice(flag.start() - (0 if flag[1] else 1), flag.end()))
        return splices

    def _comments(self, opening: str) -> list[Comment]:
        return [comment for comment in self.comments if comment.text.startswith(opening)]

    def _text(self, keyword: str) -> str | None:
        return next((field.text for field in self.fields if field.keyword == keyword), None)


def entries(data: bytes) -> Iterator[PoEntry]:
    """Obsolete entries are passed over."""
    entry, last = PoEntry(data), None
    for number, line in enumerate(_LINE.finditer(data), 1):
        if not (text := _decode(line[1], number)):
            continue
        if entry.targets and not text.startswith(('"', "msgstr[")):
            yield entry
            entry, last = PoEntry(data), None
        if text.startswith("#") and last is None:
            entry.comments.append(Comment(text, line.start(1), line.end()))
            if text.startswith("#~"):
                entry.comments.clear()
            continue
        string = _STRING.fullmatch(text) if len(entry.targets) <= _MOST_FORMS else None
        if string and not string[1] and last:
            last.spelled.append(string[2])
            last.end = line.end(1)
        elif string and string[1] and _kind(last) in _MAY_FOLLOW[string[1].partition("[")[0]]:
            if last is None:
                entry.newline = line[2].decode("ascii")
            last = Field(string[1], line.start(1), line.end(1), [string[2]])
            (entry.targets if _kind(last) == "msgstr" else entry.fields).append(last)
        else:
            raise InputError(f"line {number} is not valid PO; `msgfmt --check` says more")
    if entry.targets:
        yield entry
    elif last:
        raise InputError("the last entry has no msgstr, so the file seems cut off; copy or export it again")


def obsolete_entries(data: bytes) -> Iterator[PoEntry]:
    """Each with nothing but its comments, which msgmerge keeps."""
    comments: list[Comment] = []
    for number, line in enumerate(_LINE.finditer(data) if b"#~" in data else (), 1):
        text = _decode(line[1], number)
        if text.startswith("#") and not text.startswith("#~"):
            comments.append(Comment(text, line.start(1), line.end()))
        elif text and comments:
            if text.startswith("#~"):
                yield PoEntry(data, line[2].decode("ascii") or "\n", comments)
            comments = []


def spell(keyword: str, text: str, newline: str) -> bytes:
    lines = pypo.quoteforpo(text) or ['""']
    return f"{keyword} {newline.join(lines)}".encode()


def check_syntax(data: bytes, comment: str) -> None:
    """Has translate-toolkit read each entry that carries that comment, as a second opinion."""
    for entry in entries(data):
        if any(remark.text.startswith(comment) for remark in entry.remarks()):
            lines = data[entry.comments[0].start : entry.targets[-1].end].splitlines()
            try:
                units = pypo.pofile.parsestring(
                    b"".join(line.strip() + b"\n" for line in lines if line.strip())
                ).units
            except ValueError as error:
                raise unverified(error) from None
            if len(units) != 1:
                raise unverified("an entry fell apart")


def _kind(field: Field | None) -> str:
    return field.keyword.partition("[")[0] if field else ""


def _decode(line: bytes, number: int) -> str:
    try:
        return line.decode("utf-8").strip()
    except UnicodeDecodeError:
        raise InputError(
            f"line {number} is not valid UTF-8; save it as UTF-8, or name its real charset in the header"
        ) from None
