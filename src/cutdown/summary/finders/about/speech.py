"""The passages in which a subject is spoken of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cutdown.core.arrays import Array, runs
from cutdown.core.spanset import seconds_in
from cutdown.core.timespec import Span
from cutdown.editor.moment import Moment
from cutdown.measure.analysis import Analysis
from cutdown.models.siglip import unload_picture_encoder
from cutdown.speech.meaning import read_meanings
from cutdown.speech.transcript import transcript_of
from cutdown.summary.finders import talk
from cutdown.summary.finders.about.relevance import SearchableTalk
from cutdown.summary.finders.request import Request
from cutdown.summary.finders.talk.sentence_cues import sentence_spans
from cutdown.summary.settings.about import SpeechSearchSettings
from cutdown.summary.similarity.speech import SPEECH, Spoken


def find_mentions(analysis: Analysis, request: Request) -> list[Moment]:
    """A moment for each sentence, so that a long discussion is shortened only between sentences."""
    options, resources = request.options, analysis.resources
    settings = request.settings.speech_search
    unload_picture_encoder()  # beside the speech models it would take too much memory
    sentences = transcript_of(analysis, options.listening).trusted
    if not sentences:
        return []
    texts = [sentence.text for sentence in sentences]
    searchable = SearchableTalk(texts, talk.meanings(analysis, sentences), settings)
    meanings = read_meanings(options.about, resources.device, cache=resources.cache)
    passages = talk.passages(analysis, request)  # last, as it frees the sentence model
    lenience = settings.lenience.at(options.sensitivity)
    spans = sentence_spans(sentences)
    moments: list[Moment] = []
    for subject, meaning in zip(options.about, meanings, strict=True):
        relevance = searchable.search(subject, meaning, lenience)
        for first, stop in runs(relevance.about).tolist():
            own = passages[first:stop]
            worths = [_worth(each.core, spans, relevance.worths, settings) for each in own]
            wholes = _with_pauses(own, settings)
            singles = [
                Spoken(analysis.path, whole, passage.core, worth, SPEECH, label=subject)
                for passage, whole, worth in zip(own, wholes, worths, strict=True)
            ]
            moments += without_scraps(singles, settings)
    return moments


def _worth(core: Span, spans: Array, worths: Array, settings: SpeechSearchSettings) -> float:
    """That of all its sentences, so that a mention does not bring a long digression with it."""
    seconds = np.ptp(spans.clip(*core), axis=1)
    return max(float(worths @ seconds / seconds_in(core)), settings.least_worth)


def without_scraps(sentences: Sequence[Spoken], settings: SpeechSearchSettings) -> list[Spoken]:
    """A short sentence is joined to the one before, or else to the one after."""
    joined: list[Spoken] = []
    for sentence in sentences:
        if joined and _belong_together(last := joined[-1], sentence, settings):
            whole, core = _across(last.whole, sentence.whole), _across(last.core, sentence.core)
            seconds = seconds_in(last.core), seconds_in(sentence.core)
            worth = float(np.average([last.worth, sentence.worth], weights=seconds))
            joined[-1] = replace(last, whole=whole, core=core, worth=worth)
        else:
            joined.append(sentence)
    return joined


def _belong_together(earlier: Spoken, later: Spoken, settings: SpeechSearchSettings) -> bool:
    return (
        later.whole[0] <= earlier.whole[1]
        and min(seconds_in(earlier.core), seconds_in(later.core)) < settings.least_alone_seconds
        and later.whole[1] - earlier.whole[0] <= settings.most_joined_seconds
    )


def _across(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])


def _with_pauses(passages: Sequence[Moment], settings: SpeechSearchSettings) -> Iterator[Span]:
    """Each passage's span, run on to the start of the next if the pause between them is short."""
    starts = np.sort([passage.whole[0] for passage in passages])
    for passage in passages:
        start, end = passage.whole
        following = int(starts.searchsorted(end))
        if following < len(starts) and starts[following] - end <= settings.most_kept_pause_seconds:
            end = float(starts[following])
        yield start, end
