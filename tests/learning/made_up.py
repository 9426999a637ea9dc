"""Small tables of invented translations."""

import random

_SOURCE = "the house is old and a dog sees water under green trees near this small town today"
_TARGET = "das Haus ist alt und ein Hund sieht Wasser unter grünen Bäumen nahe dieser kleinen Stadt heute"
ENGLISH, GERMAN = _SOURCE.split(), _TARGET.split()


def sentences(count, seed=0):
    """Different sources, each with its word-for-word translation."""
    chance, made = random.Random(seed), {}
    while len(made) < count:
        words = chance.sample(range(len(ENGLISH)), chance.randint(4, 14))
        made[" ".join(ENGLISH[word] for word in words)] = " ".join(GERMAN[word] for word in words)
    return list(made.items())


def damaged(count, seed=0):
    """Rows whose target lacks some words, rated by the share that is left."""
    chance, rows = random.Random(seed), []
    for source, whole in sentences(count, seed):
        words = whole.split()
        kept = chance.randint(1, len(words))
        row = {"pair": "en-de", "source": source, "target": " ".join(words[:kept]), "post_edit": whole}
        share = kept / len(words)
        rows.append(row | {"da": 100 * share, "effort": 1 + 4 * share, "hter": 1 - share})
    return rows


def write_table(path, rows):
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    path.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), encoding="utf-8")
    return path


def write_columns(path, **columns):
    return write_table(
        path, [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    )


def tail(figures, side, share):
    return next(each for each in figures["tails"] if (each["side"], each["share"]) == (side, share))
