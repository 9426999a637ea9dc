"""A prepared encoder's tokens and their embeddings."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from qetriage.estimator.encoder_files import EMBEDDINGS_FILE, SCALES_FILE, TOKENIZER_FILE, VOCABULARY_FILE
from qetriage.estimator.tokens import LibraryTokeniser, Tokens, WordPieceTokeniser


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self.tokenise: Callable[[str], Tokens] = (
            WordPieceTokeniser(folder / VOCABULARY_FILE)
            if (folder / VOCABULARY_FILE).exists()
            else LibraryTokeniser(folder / TOKENIZER_FILE)
        )
        self._embeddings = folder / EMBEDDINGS_FILE
        table = np.load(self._embeddings, mmap_mode="r")
        self._first_row, self._width = table.offset, table.shape[1]
        self._scales = np.load(folder / SCALES_FILE)

    def embed(self, ids: np.ndarray) -> np.ndarray:
        """Rows are read as needed. Mapped, the whole table would soon count as our memory."""
        rows = np.empty((ids.size, self._width), np.int8)
        with self._embeddings.open("rb", buffering=0) as table:
            for row, index in zip(rows, ids.ravel().tolist(), strict=True):
                table.seek(self._first_row + index * self._width)
                table.readinto(row.data)
        return rows.reshape(*ids.shape, self._width) * self._scales[ids]
