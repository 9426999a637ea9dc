"""XLIFF jobs of any size, each with text of its own, for loading the daemon and the cluster."""

import random

_WHO = [
    ("The regional council", "Der Regionalrat"),
    ("A spokeswoman for the harbour authority", "Eine Sprecherin der Hafenbehörde"),
    ("The head of the teachers' union", "Der Vorsitzende der Lehrergewerkschaft"),
    ("The company's new chief executive", "Die neue Geschäftsführerin des Unternehmens"),
]
_WHEN = [("on Monday", "am Montag"), ("after the meeting", "nach der Sitzung"), ("last week", "letzte Woche")]
_WHAT = [
    ("{} households had been without power", "{} Haushalte ohne Strom gewesen seien"),
    ("the repairs would cost about {} euros", "die Reparaturen etwa {} Euro kosten würden"),
    ("{} people had signed the petition", "{} Menschen die Petition unterschrieben hätten"),
]
_WHY = [
    ("according to the latest official figures", "laut den neuesten amtlichen Zahlen"),
    ("far more than anyone had expected", "weit mehr, als irgendjemand erwartet hatte"),
]


def made_job(segments: int, seed: object = 0) -> bytes:
    """Sentences of news length. Every fifth has a changed number, which any model flags."""
    chance, units = random.Random(str(seed)), []
    for index in range(segments):
        who, when, what, why = map(chance.choice, (_WHO, _WHEN, _WHAT, _WHY))
        number = chance.randrange(100, 900_000)
        source = f"{who[0]} said {when[0]} that {what[0].format(number)}, {why[0]}."
        target = f"{who[1]} sagte {when[1]}, dass {what[1].format(number + (index % 5 == 0))}, {why[1]}."
        units.append(
            f'<trans-unit id="{index}"><source>{source}</source><target>{target}</target></trans-unit>'
        )
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">',
            '<file original="news" datatype="plaintext" source-language="en" target-language="de"><body>',
            *units,
            "</body></file></xliff>\n",
        ]
    ).encode("utf-8")
