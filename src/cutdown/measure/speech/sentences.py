"""Words to sentences: by punctuation where there is any, and otherwise at the longest pauses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from cutdown.arrays import Array, nearest
from cutdown.cut import Sentence
from cutdown.measure.speech.text import speaking_seconds
from cutdown.measure.speech.voice import Voice
from cutdown.measure.speech.wording import Wording, wording_of
from cutdown.measure.speech.words import Opening, Word
from cutdown.models.voice import FRAME_SECONDS

_CLOSERS = "\"'”’»«)]」』） "
_FULL_STOPS = tuple(".!?…。！？؟۔।॥։።။។")
_COMMAS = tuple(",;:，、；：،-–—")
_ABBREVIATION = re.compile(
    r"(?:mrs?|ms|dr|prof|st|vs|fig|eq|approx|sr|sra|mme|nr|bzw|ca|(?:[^\W\d]\.)+[^\W\d])\.",
    re.IGNORECASE,
)

_BROKEN_OFF_SECONDS = 4.0
"""After so long a silence, what follows is a new sentence whatever the punctuation says."""
LONGEST_SENTENCE_SECONDS = 60.0
"""A longer sentence has lost a full stop."""
_LONGEST_UNPUNCTUATED_SECONDS = 15.0
_UNPUNCTUATED_SECONDS_PER_MARK = 15.0
"""Text with fewer commas and full stops than this has no punctuation to go by."""
_CLEAR_PAUSE_SECONDS = 0.7
"""Without punctuation, a pause this long ends a sentence."""
_LEAST_PART_SECONDS = 1.5
_HINT_SECONDS = 0.3
"""A comma, a new cue or a word that opens sentences counts as much as a pause this long."""
_FULL_PAUSE_SECONDS = 0.8
"""A longer pause is no likelier to be the one between two sentences."""
_QUIETEST_WITHIN_FRAMES = 4
_LEAST_SNAPPED_SHARE = 0.35
"""Of the time that the words need. With less left, the voice detector has missed them."""


def to_sentences(source: Path, words: Sequence[Word], voice: Voice) -> list[Sentence]:
    """In order of their starts, each from the end of one pause to the start of another."""
    wording = wording_of([word.text for word in words])
    by_speaker = defaultdict(list)
    for word in words:
        by_speaker[word.speaker].append(word)
    sentences: list[Sentence] = []
    for own in by_speaker.values():
        previous_end = 0.0
        for first, stop in _split(own, voice, wording):
            sentence = _place(source, own[first:stop], voice, previous_end)
            previous_end = sentence.end_seconds
            sentences.append(sentence)
    sentences = [
        sentence for sentence in sentences if sentence.end_seconds > sentence.start_seconds
    ]
    return sorted(sentences, key=lambda sentence: sentence.start_seconds)


def split_at_pauses(source: Path, voice: Voice) -> list[Sentence]:
    """Stretches of speech that are likely to be sentences, without their words."""
    words = [Word("", start, end, 0, 0) for start, end in voice.spans.tolist()]
    pauses = _pauses_before(words, voice)
    return [
        Sentence(source, words[first].start_seconds, words[stop - 1].end_seconds, "")
        for first, stop in _split_long(words, pauses, (0, len(words)), punctuated=False)
    ]


def _split(words: Sequence[Word], voice: Voice, wording: Wording) -> Iterator[tuple[int, int]]:
    """The position of each sentence's first word, and of the word after its last."""
    pauses = _pauses_before(words, voice)
    cue_starts = [word.text for word in words if word.opens == Opening.CUE]
    capitals_tell = not all(map(_is_capitalised, cue_starts)) and any(map(_is_lower, cue_starts))
    sentences_have_capitals = any(_is_capitalised(word.text) for word in words)
    starts, evidence = [0], pauses.copy()
    for position, (before, word) in enumerate(pairwise(words), 1):
        ending = before.text.rstrip(_CLOSERS)
        dangles = wording.dangles(before.text)
        if ending.endswith(_FULL_STOPS):
            runs_on = word.opens == Opening.NOTHING or ending.endswith(("..", "…"))
            is_end = not (
                _ABBREVIATION.fullmatch(ending.strip())
                or (ending.endswith(".") and word.text[0].isalnum() and word.text[0].isascii())
                or (sentences_have_capitals and _is_lower(word.text) and runs_on)
                or (word.opens == Opening.WINDOW and (dangles or _is_lower(word.text)))
            )
        else:  # subtitlers and Whisper both leave out a full stop at the end of a line
            is_end = (
                (word.opens == Opening.WINDOW or (word.opens == Opening.CUE and capitals_tell))
                and _is_capitalised(word.text)
                and wording.opens(word.text)
                and not (dangles or ending.endswith(_COMMAS))
            )
        if is_end or word.opens == Opening.TURN or pauses[position] > _BROKEN_OFF_SECONDS:
            starts.append(position)
        hints = [ending.endswith(_COMMAS), word.opens != Opening.NOTHING, wording.opens(word.text)]
        evidence[position] += _HINT_SECONDS * sum(hints) / 2
        if dangles:
            evidence[position] /= 4
    for first, stop in pairwise([*starts, len(words)]):
        marks = sum(
            word.text.rstrip(_CLOSERS).endswith(_FULL_STOPS + _COMMAS) for word in words[first:stop]
        )
        seconds = sum(speaking_seconds(word.text) for word in words[first:stop])
        punctuated = seconds < _UNPUNCTUATED_SECONDS_PER_MARK * (marks + 1)
        yield from _split_long(words, evidence, (first, stop), punctuated=punctuated)


def _split_long(
    words: Sequence[Word], evidence: Array, run: tuple[int, int], *, punctuated: bool
) -> Iterator[tuple[int, int]]:
    """Split a run of words where `evidence` is strongest, until each part could be a sentence."""
    longest = LONGEST_SENTENCE_SECONDS if punctuated else _LONGEST_UNPUNCTUATED_SECONDS
    offset = run[0]
    starts = np.array([word.start_seconds for word in words[offset : run[1]]])
    ends = np.array([word.end_seconds for word in words[offset : run[1]]])
    waiting = [(0, len(starts))] if len(starts) else []
    while waiting:
        first, stop = waiting.pop()
        before = ends[first : stop - 1] - starts[first]
        after = ends[stop - 1] - starts[first + 1 : stop]
        shorter_side = np.minimum(before, after)
        own = evidence[offset + first + 1 : offset + stop]
        allowed = (shorter_side > _LEAST_PART_SECONDS) | (own > _BROKEN_OFF_SECONDS / 2)
        if allowed.any():
            # Among equals the one nearest the middle wins.
            best = int(np.where(allowed, own + 1e-6 * shorter_side, -1).argmax())
            is_clear = not punctuated and own[best] > _CLEAR_PAUSE_SECONDS
            if is_clear or ends[stop - 1] - starts[first] > longest:
                waiting += [(first + 1 + best, stop), (first, first + 1 + best)]
                continue
        yield offset + first, offset + stop


def _pauses_before(words: Sequence[Word], voice: Voice) -> Array:
    """The seconds of silence before each word. A pause counts for the word that starts nearest."""
    starts = np.array([word.start_seconds for word in words])
    ends = np.array([word.end_seconds for word in words])
    pauses = np.concatenate([[0], np.maximum(starts[1:] - ends[:-1], 0)])
    if len(words) and len(voice.spans):
        owners = nearest(np.maximum.accumulate(starts), voice.pauses[:, 1])
        np.maximum.at(pauses, owners, np.diff(voice.pauses)[:, 0])
    return pauses


def _place(source: Path, words: Sequence[Word], voice: Voice, earliest: float) -> Sentence:
    text = "".join(word.text for word in words).strip()
    first, last = words[0], words[-1]
    start = max(earliest, _pause_near(voice, first.start_seconds, first.start_slack_seconds)[1])
    end = _pause_near(voice, last.end_seconds, last.end_slack_seconds)[0]
    stated_seconds = last.end_seconds - first.start_seconds
    if end - start <= _LEAST_SNAPPED_SHARE * min(speaking_seconds(text), stated_seconds):
        start, end = first.start_seconds, max(last.end_seconds, first.start_seconds + FRAME_SECONDS)
    return Sentence(source, round(start, 3), round(end, 3), text)


def _pause_near(voice: Voice, seconds: float, slack_seconds: float) -> tuple[float, float]:
    """The longest and nearest pause, or without one the quietest instant."""
    first = voice.pauses[:, 1].searchsorted(seconds - slack_seconds)
    near = voice.pauses[first : voice.pauses[:, 0].searchsorted(seconds + slack_seconds)]
    if len(near):
        distances = np.maximum(near[:, 0] - seconds, seconds - near[:, 1]).clip(0)
        lengths = np.minimum(near[:, 1] - near[:, 0], _FULL_PAUSE_SECONDS)
        start, end = near[(lengths * (1 - distances / slack_seconds)).argmax()].tolist()
        return start, end
    frame = max(0, int(seconds / FRAME_SECONDS) - _QUIETEST_WITHIN_FRAMES)
    levels = voice.decibels[frame : frame + 2 * _QUIETEST_WITHIN_FRAMES + 1]
    if len(levels):
        seconds = (frame + int(levels.argmin()) + 0.5) * FRAME_SECONDS
    return seconds, seconds


def _first_letter(text: str) -> str:
    return next(filter(str.isalnum, text), "")


def _is_capitalised(text: str) -> bool:
    return _first_letter(text).isupper()


def _is_lower(text: str) -> bool:
    return _first_letter(text).islower()
