"""A video's sentences: from its subtitles, else from Whisper, else as mere spans of speech."""

import logging
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cutdown.cut import Sentence
from cutdown.measure.analysis import Analysis
from cutdown.measure.speech.recognition import recognise
from cutdown.measure.speech.sentences import LONGEST_SENTENCE_SECONDS, split_at_pauses, to_sentences
from cutdown.measure.speech.subtitle_timing import Timing, find_timing, retimed
from cutdown.measure.speech.subtitle_words import Speech, timed_words
from cutdown.measure.speech.voice import Voice, read_voice
from cutdown.models.conversion import ModelUnavailable
from cutdown.timespec import Span, clock

log = logging.getLogger(__name__)

_MOST_UNWRITTEN_SECONDS = 20.0
_LONGEST_HEARD_SECONDS = 40.0
"""Whisper sometimes leaves out all the full stops of a window."""


@dataclass(frozen=True, eq=False)
class Transcript:
    sentences: list[Sentence]
    origin: Literal["subtitles", "whisper", "pauses"]
    """With "pauses", the sentences have no text."""
    voice: Voice


def read_transcript(
    analysis: Analysis, subtitles: list[Speech], model: str, language: str | None
) -> Transcript:
    """Whisper, of the size `model`, is loaded only if there is speech and no subtitles."""
    voice = read_voice(analysis.video, cache=analysis.resources.cache)
    if subtitles:
        subtitles = _in_time(analysis, subtitles, voice)
        _warn_if_cut_short(analysis, subtitles, voice)
        words = timed_words(subtitles, voice)
        return Transcript(to_sentences(analysis.path, words, voice), "subtitles", voice)
    try:
        words = recognise(analysis, voice, model, language)
    except ModelUnavailable as error:
        log.warning("%s: is cut at its pauses, without its words: %s", analysis.path, error)
        return Transcript(split_at_pauses(analysis.path, voice), "pauses", voice)
    return Transcript(
        to_sentences(analysis.path, words, voice, _LONGEST_HEARD_SECONDS), "whisper", voice
    )


def _in_time(analysis: Analysis, subtitles: list[Speech], voice: Voice) -> list[Speech]:
    timing = find_timing(subtitles, voice)
    if timing != Timing():
        if timing.stretch != 1:
            fault = "timed for another frame rate"
        else:
            way = "late" if timing.delay_seconds > 0 else "early"
            fault = f"{abs(timing.delay_seconds):.1f} s {way}"
        message = "%s: its subtitles are %s, so they are moved to match the sound"
        log.info(message, analysis.path.name, fault)
    return retimed(subtitles, timing, analysis.duration_seconds)


def _warn_if_cut_short(analysis: Analysis, subtitles: list[Speech], voice: Voice) -> None:
    end = max((speech.end_seconds for speech in subtitles), default=0.0)
    unwritten = sum(stop - start for start, stop in voice.spans.tolist() if start > end)
    if unwritten > _MOST_UNWRITTEN_SECONDS:
        message = "%s: its subtitles stop at %s, so what is said after that is left out"
        log.warning(message, analysis.path, clock(end))


def words_in(sentences: Sequence[Sentence], span: Span) -> str | None:
    """The text of the sentences, given in order, whose middles lie within the span."""
    start, end = span
    stop = bisect(sentences, end, key=lambda sentence: sentence.start_seconds)
    first = bisect(
        sentences, start - LONGEST_SENTENCE_SECONDS, key=lambda sentence: sentence.start_seconds
    )
    texts = [
        sentence.text
        for sentence in sentences[first:stop]
        if start <= (sentence.start_seconds + sentence.end_seconds) / 2 <= end
    ]
    return " ".join(texts).strip() or None
