"""Breaks speech into cues that are short enough to read, in any script."""

import unicodedata
from itertools import accumulate
from typing import NamedTuple

# The usual limits of subtitling: two lines of 42 letters, for at most seven seconds.
LINE_COLUMNS = 42
_MOST_SECONDS = 7.0

# What a break costs, beside its distance from the middle as a share of the text.
_AFTER_PUNCTUATION = -0.2
_AT_SPACE = 0.0
_BETWEEN_IDEOGRAPHS = 0.1
_INSIDE_WORD = 1.0
_INSIDE_CHARACTER = 2.0

_PAUSES = ",.;:!?…—،؛؟।॥、。，；：！？"
_JOINER = "\u200d"
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA")


class Caption(NamedTuple):
    start: float
    end: float
    text: str
    """One line or several."""


def into_cues(speech: Caption) -> list[Caption]:
    """Halve speech until each part fits. Time is shared out by the width of the words."""
    text = speech.text
    if columns(text) <= LINE_COLUMNS:
        return [speech]
    head, tail = _halves(text)
    fits = max(columns(head), columns(tail)) <= LINE_COLUMNS
    if fits and speech.end - speech.start <= _MOST_SECONDS:
        return [speech._replace(text=f"{head}\n{tail}")]
    share = columns(head) / (columns(head) + columns(tail))
    between = speech.start + share * (speech.end - speech.start)
    return [
        *into_cues(Caption(speech.start, between, head)),
        *into_cues(Caption(between, speech.end, tail)),
    ]


def into_lines(text: str, count: int) -> list[str]:
    """So many lines of about one width. A word is broken only if it would fill three."""
    costs = {at: _break_cost(text, at) for at in range(1, len(text))}
    breaks = [at for at in costs if costs[at] < _INSIDE_WORD]
    if count > 2 and not breaks:
        breaks = [at for at in costs if costs[at] < _INSIDE_CHARACTER]
    if count < 2 or not breaks:
        return [text]

    def cost(at: int) -> float:
        return abs(count * columns(text[:at]) / max(1, columns(text)) - 1) + costs[at]

    best = min(breaks, key=cost)
    return [text[:best].strip(), *into_lines(text[best:].strip(), count - 1)]


def part_of(text: str, start_share: float, end_share: float) -> str:
    """The whole words nearest to a part of the text, whose ends are given as shares of it."""
    inner = [at for at in range(1, len(text)) if _break_cost(text, at) < _INSIDE_WORD]
    breaks = [0, *inner, len(text)]

    def nearest(share: float) -> int:
        return min(breaks, key=lambda at: abs(at - share * len(text)))

    return text[nearest(start_share) : nearest(end_share)].strip()


def columns(text: str) -> int:
    """The width of text, where an ideograph is two letters wide and an accent adds nothing."""
    return sum(map(_character_columns, text))


def _character_columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _halves(text: str) -> tuple[str, str]:
    widths = list(accumulate(map(_character_columns, text)))

    def cost(at: int) -> float:
        head, total = widths[at - 1], widths[-1]
        # Text that two lines can hold should not become two cues for the sake of a comma.
        tail = total - head - (1 if text[at] == " " else 0)
        overflows = max(head, tail) > LINE_COLUMNS and total <= 2 * LINE_COLUMNS
        penalty = -_AFTER_PUNCTUATION if overflows else 0
        return abs(head / total - 0.5) + _break_cost(text, at) + penalty

    best = min(range(1, len(text)), key=cost)
    return text[:best].strip(), text[best:].strip()


def _break_cost(text: str, at: int) -> float:
    """The cost of a break just before `text[at]`."""
    before, after = text[at - 1], text[at]
    if after == " ":
        return _AFTER_PUNCTUATION if before in _PAUSES else _AT_SPACE
    if unicodedata.category(after).startswith("M") or _JOINER in (before, after):
        return _INSIDE_CHARACTER
    closes = after in _PAUSES or unicodedata.category(after) in ("Pe", "Pf", "Lm")
    if closes or unicodedata.category(before) in ("Ps", "Pi"):
        return _INSIDE_WORD
    if before in _PAUSES and _character_columns(before) == 2:
        return _AFTER_PUNCTUATION
    if _is_unspaced(before) or _is_unspaced(after):
        return _BETWEEN_IDEOGRAPHS
    return _INSIDE_WORD


def _is_unspaced(character: str) -> bool:
    """Chinese and Japanese have no spaces, and may break between any two characters."""
    return not character.isascii() and unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
