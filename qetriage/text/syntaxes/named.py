"""Names behind a sign, which the program replaces wherever they stand: `:name`, `@name`, `%name%`."""

import re

from qetriage.segment import Code
from qetriage.text.syntaxes.base import Reading, Syntax

_MOST_NAMES = 100


class Named(Syntax):
    _placeholder: re.Pattern[str]

    def guess(self, source: str, target: str) -> bool:
        return True

    def read(self, raw: str, source: str) -> Reading:
        """A name of the source counts even with an ending attached, as it does for the program."""
        names = list(dict.fromkeys(self._placeholder.findall(source)))[:_MOST_NAMES]
        keys = {spelling: self._spellings(name)[0] for name in names for spelling in self._spellings(name)}
        known = map(re.escape, sorted(keys, key=len, reverse=True))
        found = re.finditer("|".join((*known, self._placeholder.pattern)), raw)
        return Reading([Code("placeholder", keys.get(each[0], each[0]), *each.span()) for each in found])

    def _spellings(self, name: str) -> tuple[str, ...]:
        return (name,)


class Laravel(Named):
    name = family = "laravel"
    sign = _placeholder = re.compile(r"""(?<![^\s("'“‘«„\[>|/#$-]):[A-Za-z][A-Za-z0-9_]*+(?![:`])""")
    _sure = re.compile(r"""(?<![^\s("'“>|]):(?:[A-Za-z][a-z_]{2,}+[A-Za-z]*+|[A-Z]{4,}+|id|n|to)(?![\w:`])""")

    def guess(self, source: str, target: str) -> bool:
        return bool(self._sure.search(source))

    def _spellings(self, name: str) -> tuple[str, ...]:
        """`:Name` and `:NAME` give the same value with capitals."""
        name = name.lower() if name.isupper() else name[:2].lower() + name[2:]
        return name, name[:2].upper() + name[2:], name.upper()


class Drupal(Named):
    name = family = "drupal"
    sign = _placeholder = re.compile(r"(?<![\w%@.])[@%!][A-Za-zÀ-ž][A-Za-zÀ-ž0-9_]++(?:-[a-z]++)*+(?![%@])")
    _sure = re.compile(r"(?<![\w%@./!])(?:@(?!mention)[a-z_]{2,}+(?!\.\w)|[%!][a-z_]{3,}+)(?![\w%@{])")
    _printf = re.compile(r"%(?:hh|ll|[hljz])?[sdiufxc]")

    def guess(self, source: str, target: str) -> bool:
        return any(not self._is_printf(name, target) for name in self._sure.findall(source)[:_MOST_NAMES])

    def _is_printf(self, name: str, target: str) -> bool:
        """`%dpx` and `%date` look alike, but a translator parts the first from its unit."""
        start = self._printf.match(name)
        if not start or name in target:
            return bool(start and start[0] == name)
        return len(name) - start.end() < 3 or bool(re.search(f"{start[0]}(?![a-zà-ž])", target))


class Symfony(Named):
    name = family = "symfony"
    sign = _placeholder = re.compile(r"(?<![0-9%])%[A-Za-z_][\w.]{2,60}%(?![A-Za-z%@(.0-9])")


class Shell(Named):
    """Also i18next's `$t(key)`, and the `$NAME$` of browser extensions."""

    name = family = "shell"
    sign = _placeholder = re.compile(
        r"\$t\([\w.:-]++\)|\$[A-Z][A-Z_]++\$|(?<![\w${])\$[a-z_][A-Za-z0-9_]{2,}+"
    )

    def guess(self, source: str, target: str) -> bool:
        return not re.search(r"[{(]\s*\$|[0-9]\$", source)
