"""The mark before a menu's access key: `_File`, `Save &As`, `~Edit`, and `ファイル(&F)`."""

import re
from collections.abc import Iterator

from qetriage.text.syntaxes.base import Fault, Reading, Syntax

_LONGEST_LABEL = 120


class Accelerator(Syntax):
    family = "accelerator"

    def __init__(self, name: str, mark: str) -> None:
        self.name, self._mark = name, mark
        # Not "&amp;", "~5" or Lisp's "~a".
        letter = (
            r"(?!#?\w{1,31};)[^\W_]"
            if mark == "&"
            else r"(?!a(?![a-z]))[^\W\d_]"
            if mark == "~"
            else r"[^\W_]"
        )
        self._key = re.compile(rf"\s?[(（]{mark}[^\W_][)）]|(?<!{mark}){mark}(?={letter})")
        self._word = re.compile(rf"(?<![^\s(\[>'\"“:/-])[^\W_]{{0,40}}+{mark}[^\W_]++(?![.=@]\w)")

    def guess(self, source: str, target: str) -> bool:
        """A name such as `max_size` or `R&D` is told by its shape, or by being the same on both sides."""
        if self._mark not in source + target:
            return False
        if re.search(rf"[(（]{self._mark}[A-Za-z0-9][)）]", source + target):
            return True
        if len(source) > _LONGEST_LABEL or len(self._key.findall(source)) != 1:
            return False
        if not (word := self._word.search(source)) or source[word.end() : word.end() + 1] == self._mark:
            return False
        before, _, after = word[0].partition(self._mark)
        is_kept = word[0] in target and source != target
        if not before:
            return after.istitle() or self._mark == "&" or not is_kept
        if not after[0].islower():
            return self._mark == "_" and len(after) == 1
        is_label = " " in source and source[0].isupper()
        return before.istitle() or self._mark != "_" or (is_label and word[0] not in target)

    def read(self, raw: str, source: str) -> Reading:
        doubled = re.finditer(re.escape(self._mark * 2), raw)
        escapes = [(match.start(), match.start() + 1) for match in doubled]
        return Reading(hidden=[match.span() for match in self._key.finditer(raw)][:1] + escapes)

    def faults(self, source: str, target: str) -> Iterator[Fault]:
        if self._key.search(source) and not self._key.search(target):
            yield Fault(
                "placeholder-lost", f"the access key, marked with {self._mark}, is missing", "doubtful"
            )


ACCELERATORS = Accelerator("underscore", "_"), Accelerator("ampersand", "&"), Accelerator("tilde", "~")
