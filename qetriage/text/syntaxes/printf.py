"""printf in its dialects. A placeholder's key is its argument and type, so width and order may change."""

import re
from collections.abc import Iterable

from qetriage.segment import TAG_MARK, Code
from qetriage.text.syntaxes.base import Reading, Syntax

_NUMBER = r"(?:(?P<number>[1-9][0-9]?)\$)?"
_SIZE = r"(?P<size>(?:\*(?:[1-9]\$)?|[0-9]{0,9})(?:\.(?:\*(?:[1-9]\$)?|[0-9]{0,9}))?)"
_C_TYPE = r"(?:hh|ll|I64|[hlLqjzZt])?[diouxXeEfFgGaAcCsSpnm@]|<PRI[diouxX]\w{1,10}>"
_C = rf"{_NUMBER}[-+ #0'I]{{0,6}}{_SIZE}(?P<type>{_C_TYPE})"
_PYTHON = rf"(?:\((?P<name>[^()]{{0,80}})\))?[-+ #0]{{0,6}}{_SIZE}[hlL]?(?P<type>[diouxXeEfFgGcsra])"
_APPLE = rf"{_NUMBER}(?:#@(?P<name>\w{{1,80}})@|[-+ #0']{{0,6}}{_SIZE}(?P<type>arg\b|{_C_TYPE}|[DU]))"
# With no word of the dialect: all of those, and Ruby's, Java's, PHP's and Go's.
_ANY = (
    rf"{_NUMBER}(?:#@(?P<variable>\w{{1,80}})@|(?:[(<](?!PRI)(?P<name>[\w.-]{{1,80}})[)>])?"
    rf"[-+ #0'I]{{0,6}}(?:,(?![0-9]))?{_SIZE}(?P<type>{_C_TYPE}|[bqrv]))"
)
_ADDRESS = re.compile(rf"://[^\s<>{{}}%{TAG_MARK}]{{0,300}}+(?:%[0-9A-Fa-f]{{2}}[\w./?&=#~+-]*+)++")
# In running text "%" is a percent sign: "50% of", "100%ig", "50 %de", "10 %-os".
_SURE = re.compile(
    r"%(?:[(<]|[0-9]{1,2}\$|#@|[0-9]?\.[0-9]f)|(?<![0-9])%(?:ll?|z)?[sd@](?:(?<![0-9]\s%[sd])|(?![a-z]))|"
    r"(?<![0-9])(?!(?<=[0-9]\s)%-)%[-+#0']{0,3}[0-9*]{0,3}(?:\.[0-9*]{1,3})?(?:hh|ll|[hljzL])?"
    r"[sdifuxXgcr@](?![a-zà-ž])"
)
# Java and Ruby have no "%F".
_SAME_TYPE = str.maketrans("ioxXeEgGaA", "duuuffffff")
_SAME_IN_PYTHON = str.maketrans("iouxXeEFgGr", "dddddfffffs")
_STAR = re.compile(r"\*(?:([1-9])\$)?")


class Printf(Syntax):
    """Takes the source for a format only if each "%" in it fits one. Otherwise only sure signs count."""

    name = "printf"
    family = "percent"
    sign = re.compile(f"%%|{_SURE.pattern}")
    _directive = re.compile(f"%(?:%|{_ANY})?")
    _same_type = _SAME_TYPE

    def read(self, raw: str, source: str) -> Reading:
        found = self._directives(raw)
        if self._is_format(source):
            return self._read(found, source)
        return self._read((each for each in found if each[0] == "%%" or _is_sure(each)), source)

    def _is_format(self, source: str) -> bool:
        found = self._directives(source)
        return bool(self.sign.search(source)) and all(
            len(each[0]) > 1 and " " not in each[0] for each in found
        )

    def _directives(self, raw: str) -> list[re.Match[str]]:
        escaped = {at for match in _ADDRESS.finditer(raw) for at in range(*match.span())}
        return [
            match
            for match in self._directive.finditer(raw)
            if match.start() not in escaped
            or not re.match("%[0-9A-Fa-f]{2}", raw[match.start() : match.start() + 3])
        ]

    def _read(self, directives: Iterable[re.Match[str]], source: str) -> Reading:
        reading, position = Reading(), 0
        for match in directives:
            start, end = match.span()
            parts = match.groupdict()
            if match[0] == "%%":
                reading.hidden.append((start, start + 1))
            # "% d" is valid, but never meant where the source has none.
            elif match[0] == "%" or (" " in match[0] and match[0] not in source):
                shown = match.string[start : start + 8].split("\n")[0].strip()
                reading.error = reading.error or f"“{shown}” is no placeholder; a percent sign is written %%"
            else:
                stars = _STAR.findall(parts["size"] or "")
                kind = parts["type"] or "@"
                kind = "*" * len(stars) + (
                    kind if "<" in kind else kind[:-1] + kind[-1].translate(self._same_type)
                )
                name = parts.get("name") or parts.get("variable")
                in_order = not (name or parts.get("number") or kind == "m")
                position += in_order * (1 + len(stars))
                argument = (
                    f"({name})" if name else "" if kind == "m" else f"{parts.get('number') or position}$"
                )
                reading.codes.append(Code("placeholder", f"%{argument}{kind}", start, end, in_order=in_order))
        return reading


class Dialect(Printf):
    """A dialect that the file or the settings name, in which every "%" counts."""

    def __init__(self, name: str, directive: str) -> None:
        self.name, self._directive = name, re.compile(f"%(?:%|{directive})?")
        self._same_type = _SAME_IN_PYTHON if name == "python" else _SAME_TYPE

    def read(self, raw: str, source: str) -> Reading:
        reading = self._read(self._directive.finditer(raw), source)
        if self.name != "apple" and not reading.error:
            reading.error = _argument_error([code for code in reading.codes if code.key != "%m"])
        return reading

    def runs_without(self, code: Code) -> bool:
        return self.name != "python" or not code.in_order


def _argument_error(codes: list[Code]) -> str:
    if len({code.in_order for code in codes}) > 1:
        return "placeholders with and without a number or name are mixed"
    numbered = [code.key[1:].partition("$") for code in codes if code.key[1].isdigit()]
    numbers = {int(number) for number, _, _ in numbered}
    if numbers and max(numbers) > len(numbers) + sum(kind.count("*") for _, _, kind in numbered):
        return f"argument {max(numbers)} is used without all those before it"
    return ""


def _is_sure(directive: re.Match[str]) -> bool:
    return len(directive[0]) > 1 and bool(_SURE.match(directive.string, directive.start()))


DIALECTS = Dialect("c", _C), Dialect("python", _PYTHON), Dialect("apple", _APPLE)
