"""What gettext asks of every entry, whatever its format."""

from collections.abc import Iterator

from qetriage.text.syntaxes.base import Fault, Syntax


class Gettext(Syntax):
    name = family = "gettext"

    def faults(self, source: str, target: str) -> Iterator[Fault]:
        for verb, has in (("begin", str.startswith), ("end", str.endswith)):
            if source and has(source, "\n") != has(target, "\n"):
                yield Fault("line-break", f"source and target must both {verb} with a line break, or neither")
