from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from qetriage.estimator.tokens import WordPieceTokeniser
from tests.helpers.tiny_model import PIECES

ALPHABET = "abeinorstuÄß Жж12.,'«-$^€\t\n\u00a0\u3000\u200b\u00ad\x00\x85\u2028\ufffd\ue000北京。か😀e\u0301"


def test_our_word_pieces_are_the_librarys(tmp_path):
    pieces = [*PIECES, "北", "。"]
    (tmp_path / "vocabulary.txt").write_bytes("\n".join(pieces).encode())
    ours = WordPieceTokeniser(tmp_path / "vocabulary.txt")
    library = Tokenizer(models.WordPiece({piece: index for index, piece in enumerate(pieces)}))
    library.normalizer = normalizers.BertNormalizer(lowercase=False)
    library.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    compiled = library.compile()

    @settings(derandomize=True, max_examples=300, deadline=None, database=None)
    @given(st.text(ALPHABET, max_size=40))
    def agree(text):
        tokens = ours(text)
        assert tokens.ids[1:-1].tolist() == compiled.encode(text).ids
        for index, (start, end) in zip(tokens.ids[1:-1], tokens.offsets[1:-1], strict=True):
            piece = pieces[index].removeprefix("##")
            assert piece == "[UNK]" or (text[start], text[end - 1]) == (piece[0], piece[-1])

    agree()
