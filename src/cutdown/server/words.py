"""Carries corrected words and chapters over to a new choice. Pure."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cutdown.core.cut import Chapter, Clip, Cut, Sentence
from cutdown.speech.sentence_words import words_in, words_of


def transcript_with(chosen: Cut, earlier: Cut) -> list[Sentence]:
    """A source's words are the earlier ones. Their times are new, as tight edits move them."""
    before, now = _by_source(earlier.transcript), _by_source(chosen.transcript)
    transcript = []
    for path in dict.fromkeys([*now, *before]):
        transcript += [_retimed(own, now[path]) for own in before[path]] or now[path]
    return transcript


def chapters_with(chosen: Cut, earlier: Cut) -> list[Chapter]:
    """Only a source that had not been heard gets new ones, so none that was removed comes back."""
    heard = {entry.source for entry in [*earlier.transcript, *earlier.chapters]}
    return [*earlier.chapters, *(own for own in chosen.chapters if own.source not in heard)]


def with_words(clips: Iterable[Clip], transcript: list[Sentence]) -> list[Clip]:
    """Each chosen clip with the words that are now spoken in it."""
    trusted = _by_source(sentence for sentence in transcript if not sentence.doubtful)
    return [
        replace(clip, text=words_in(trusted[clip.source], (clip.start_seconds, clip.end_seconds)))
        if clip.source in trusted and not clip.pinned
        else clip
        for clip in clips
    ]


def _retimed(sentence: Sentence, heard: list[Sentence]) -> Sentence:
    """With the times of the sentence now heard at its middle, if that has as many words."""
    middle = (sentence.start_seconds + sentence.end_seconds) / 2
    after = bisect(heard, middle, key=lambda own: own.start_seconds)
    if not after or heard[after - 1].end_seconds < middle:
        return sentence
    same = heard[after - 1]
    if same.text != sentence.text and len(words_of(same)[0]) != len(words_of(sentence)[0]):
        return sentence
    return replace(same, text=sentence.text, doubtful=sentence.doubtful, unknown=sentence.unknown)


def _by_source(sentences: Iterable[Sentence]) -> dict[Path, list[Sentence]]:
    by_source: dict[Path, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        by_source[sentence.source].append(sentence)
    return by_source
