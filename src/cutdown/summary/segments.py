"""Whose words are whose, in a recording that lies in several files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from cutdown.core.cut import Sentence
from cutdown.speech.sentence_words import words_of
from cutdown.video.opening import Video


def sentence_in_files(sentence: Sentence, video: Video) -> Iterator[Sentence]:
    """One that runs across a seam is divided there, between its words."""
    if not video.joined_parts:
        yield sentence
        return
    words, times = words_of(sentence)
    span = sentence.start_seconds, sentence.end_seconds
    parts = video.parts_within(span)
    owners = np.searchsorted([part.end_seconds for part in parts[:-1]], times.mean(axis=1))
    for number, (path, (start, end)) in enumerate(video.in_files(span)):
        is_own = owners == number
        own_times = (times[is_own] - parts[number].offset_seconds).clip(start, end).round(3)
        word_seconds = [(first, last) for first, last in own_times.tolist()]
        if text := "".join(compress(words, is_own)).strip():
            yield replace(
                sentence,
                source=path,
                start_seconds=round(start, 3),
                end_seconds=round(end, 3),
                text=text,
                word_seconds=word_seconds if sentence.word_seconds else None,
            )
