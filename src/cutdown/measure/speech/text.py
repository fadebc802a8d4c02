"""Words and their length, in scripts with and without spaces."""

import re

_UNSPACED = (
    "\u0e00-\u0eff"  # Thai, Lao
    "\u1000-\u109f\u1780-\u17ff"  # Burmese, Khmer
    "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"  # Japanese, Chinese
)
UNSPACED = re.compile(f"[{_UNSPACED}]")
"""One character of a script that puts no spaces between its words."""
_SYLLABLE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af]")
_WORD = re.compile(rf" ?(?:[{_UNSPACED}][^\w ]*|[^ {_UNSPACED}]+)")
_LETTER_SECONDS = 0.065
_SYLLABLE_SECONDS = 0.2
"""For Chinese, Japanese and Korean, where a character is a syllable."""


def split_words(text: str) -> list[str]:
    """Pieces that join up to the text again: each character, in a script without spaces."""
    return _WORD.findall(text if UNSPACED.match(text) else f" {text}")


def speaking_seconds(text: str) -> float:
    """About how long the text takes to say: a length that means the same in any language."""
    syllables = len(_SYLLABLE.findall(text))
    return syllables * _SYLLABLE_SECONDS + (len(text) - syllables) * _LETTER_SECONDS
