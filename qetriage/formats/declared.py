"""The syntaxes that a file names, by gettext's flags or XLIFF's `datatype`."""

from collections.abc import Collection

_BY_FLAG = {
    "c": "c",
    "objc": "apple",
    "python": "python",
    "python-brace": "python-brace",
    "csharp": "dotnet",
    "java": "java",
    "icu-message": "icu",
    "qt": "qt",
    "qt-plural": "qt",
    "kde": "qt",
    **dict.fromkeys(("awk", "java-printf", "javascript", "lua", "perl", "php", "ruby", "tcl"), "printf"),
}
# The rest are Weblate's and po4a's.
_FLAGS = {f"{flag}-format": name for flag, name in _BY_FLAG.items()} | {
    "md-text": "markdown",
    "markdown-text": "markdown",
    "rst-text": "rst",
}
_DATATYPES = {
    "c": "c",
    "cpp": "c",
    "csharp": "dotnet",
    "javalistresourcebundle": "java",
    "javapropertyresourcebundle": "java",
    "resx": "dotnet",
    "winres": "ampersand",
    "x-icu": "icu",
    "x-markdown": "markdown",
    "x-text/markdown": "markdown",
    "x-text/x-markdown": "markdown",
}


def by_flags(flags: Collection[str]) -> tuple[str, ...]:
    """A source that only looks like a format has `no-c-format`, which says nothing of other dialects."""
    named = [_FLAGS[flag] for flag in flags if flag in _FLAGS]
    return (*named, *["no-printf"] * ("no-c-format" in flags or "no-python-format" in flags))


def by_datatype(datatype: str) -> tuple[str, ...]:
    return (_DATATYPES[datatype],) if datatype in _DATATYPES else ()
