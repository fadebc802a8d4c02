"""SigLIP 2's tokens: SentencePiece's byte-pair encoding, with Gemma's vocabulary.

The `tokenizers` package gives the same numbers, but is slow and large with 256,000 pieces.
"""

from itertools import pairwise
from pathlib import Path

from google.protobuf import descriptor_pb2, message_factory  # type: ignore[import-untyped]

TEXT_TOKENS = 64
"""The model was trained on texts of exactly this length, padding included."""

_PADDING, _END = 0, 1
_FIRST_BYTE = 217
"""The 256 tokens from here on spell out characters that are in no piece."""
_ORDINARY_PIECES = range(_FIRST_BYTE + 256, 255_968)
"""The others are commands such as `<eos>`, which a user's text must not give."""
_SPACE = "\N{LOWER ONE EIGHTH BLOCK}"


class Tokenizer:
    def __init__(self, vocabulary: Path) -> None:
        pieces = _read_pieces(vocabulary)
        self._numbers = {pieces[number]: number for number in _ORDINARY_PIECES}

    def tokens(self, text: str) -> list[int]:
        """The text's tokens, its end and the padding. A long text has more than `TEXT_TOKENS`."""
        tokens = []
        for piece in self._pieces(text.lower().replace(" ", _SPACE)):
            if piece in self._numbers:
                tokens.append(self._numbers[piece])
            else:
                tokens += [_FIRST_BYTE + byte for byte in piece.encode(errors="replace")]
        tokens.append(_END)
        return tokens + [_PADDING] * (TEXT_TOKENS - len(tokens))

    def _pieces(self, text: str) -> list[str]:
        """Join neighbours while any pair is a piece. The lowest number is the first to join."""
        pieces = list(text)
        while joins := [
            (self._numbers[left + right], position)
            for position, (left, right) in enumerate(pairwise(pieces))
            if left + right in self._numbers
        ]:
            _, position = min(joins)
            pieces[position : position + 2] = [pieces[position] + pieces[position + 1]]
        return pieces


def _read_pieces(vocabulary: Path) -> list[str]:
    """A SentencePiece model is a protocol buffer. Only the text of its pieces is declared here."""
    field = descriptor_pb2.FieldDescriptorProto
    schema = descriptor_pb2.FileDescriptorProto(name="pieces.proto")
    schema.message_type.add(name="Piece").field.add(name="text", number=1, type=field.TYPE_STRING)
    schema.message_type.add(name="Model").field.add(
        name="pieces", number=1, type_name="Piece", label=field.LABEL_REPEATED
    )
    model = message_factory.GetMessages([schema])["Model"].FromString(vocabulary.read_bytes())
    return [piece.text for piece in model.pieces]
