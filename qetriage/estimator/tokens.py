"""A text's tokens, and where each stands in the text."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import regex
from tokenizers import Tokenizer

LONGEST_WORD = 100
LONGEST_UNKNOWN_WORD = 120
_HAN = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    "\U00020000-\U0002a6df\U0002a700-\U0002b81f\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f"
)
_STANDS_ALONE = rf"\p{{P}}!-/:-@\[-`{{-~{_HAN}"
_BERT_WORD = regex.compile(rf"[{_STANDS_ALONE}]|[^\s{_STANDS_ALONE}]+")
_IGNORED = regex.compile(r"(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\ufffd]")


@dataclass(frozen=True, slots=True)
class Tokens:
    """The first and last token are the encoder's markers, which cover no text."""

    text: str
    ids: np.ndarray
    offsets: np.ndarray  # (tokens, 2): code points, end exclusive


class WordPieceTokeniser:
    """Cased BERT tokenisation, as `tokenizers` does it. That takes 2.5 s to load LaBSE's vocabulary."""

    def __init__(self, vocabulary: Path) -> None:
        pieces = vocabulary.read_bytes().decode().split("\n")
        self._ids = dict(zip(pieces, range(len(pieces)), strict=True))

    def __call__(self, text: str) -> Tokens:
        ignored = {found.start() for found in _IGNORED.finditer(text)}
        places = [place for place in range(len(text)) if place not in ignored]
        ids, offsets = [self._ids["[CLS]"]], [(0, 0)]
        for word in _BERT_WORD.finditer(_IGNORED.sub("", text) if ignored else text):
            for piece, start, end in self._pieces(word[0]):
                ids.append(piece)
                offsets.append((places[word.start() + start], places[word.start() + end - 1] + 1))
        ids.append(self._ids["[SEP]"])
        offsets.append((len(text), len(text)))
        return Tokens(text, np.array(ids, np.int32), np.array(offsets, np.int32))

    def _pieces(self, word: str) -> list[tuple[int, int, int]]:
        """The longest known start of the word, then the longest known continuations."""
        pieces, start, end = [], 0, len(word)
        while start < end <= LONGEST_WORD:
            piece = self._ids.get(f"##{word[start:end]}" if start else word[:end])
            if piece is None:
                end -= 1
            else:
                pieces.append((piece, start, end))
                start, end = end, len(word)
        return pieces if start == len(word) else [(self._ids["[UNK]"], 0, len(word))]


class LibraryTokeniser:
    def __init__(self, path: Path) -> None:
        self._compiled = Tokenizer.from_file(path).compile()

    def __call__(self, text: str) -> Tokens:
        ids = self._compiled.encode(text, encode_special_tokens=True, padding=None, truncation=None).ids
        pieces = [piece.removeprefix("##").lstrip("▁") for piece in self._compiled.decode_tokens(ids[1:-1])]
        offsets = [(0, 0), *_locate(pieces, text), (len(text), len(text))]
        return Tokens(text, np.array(ids, np.int32), np.array(offsets, np.int32))


def _locate(pieces: list[str], text: str) -> list[tuple[int, int]]:
    """The tokenizer gives no offsets. A piece that it respelled or did not know gets the gap it leaves."""
    folded = text if text.isascii() else "".join(unicodedata.normalize("NFKC", char)[0] for char in text)
    offsets: list[tuple[int, int]] = []
    cursor = unplaced = 0
    for piece in pieces:
        while cursor < len(text) and text[cursor].isspace():
            cursor += 1
        reach = cursor + len(piece) + (LONGEST_UNKNOWN_WORD if unplaced else 1)
        found = (text.find(piece, cursor, reach), folded.find(piece, cursor, reach))
        start = min((place for place in found if place >= 0), default=-1)
        if start < 0 or (unplaced and not piece):
            unplaced += 1
            continue
        offsets += [(cursor, start)] * unplaced
        cursor, unplaced = start + len(piece), 0
        offsets.append((start, cursor))
    return offsets + [(cursor, len(text))] * unplaced
