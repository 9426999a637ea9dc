"""Translation memories to order."""

from xml.sax.saxutils import escape


def tmx(units, source="en", target="de"):
    """In pieces, so that a large one need not be held."""
    yield f'<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="{source}"/><body>\n'
    for unit in units:
        variants = (
            f'<tuv xml:lang="{language}"><seg>{escape(text)}</seg></tuv>'
            for language, text in zip((source, target), unit, strict=True)
        )
        yield f"<tu>{''.join(variants)}</tu>\n"
    yield "</body></tmx>\n"


def write_tmx(path, units, **languages):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(tmx(units, **languages))
    return path
