"""From the editor's clips to the `Cut` that is stored: exact times, scores, words and the curve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cutdown.core.cut import Clip, Cut, Importance, Sentence, SourceInfo
from cutdown.core.spanset import EPSILON_SECONDS
from cutdown.core.timespec import Span
from cutdown.editor.moment import Moment
from cutdown.footage import Traits
from cutdown.measure.analysis import Analysis
from cutdown.speech.sentence_words import words_in
from cutdown.speech.transcript import Transcript, transcript_of
from cutdown.speech.wording import written_language
from cutdown.summary.choice import Assignment, Choice
from cutdown.summary.finders.talk.chapters import chapters_of
from cutdown.summary.finders.talk.slides import slides_of
from cutdown.summary.segments import sentence_in_files
from cutdown.summary.similarity.speech import Spoken
from cutdown.video.edges import as_stored, within_budget
from cutdown.video.opening import Video, describe
from cutdown.video.seam_entries import seams_of

_MOST_CURVE_POINTS = 2000
_CURVE_STEP_SECONDS = 0.5


def as_cut(assigned: Assignment, choice: Choice) -> Cut:
    analyses, options = assigned.analyses, assigned.request.options
    kinds = {path: finder.footage for path, finder in assigned.finders.items()}
    top_worth = max([1.0, *(moment.worth for moment in choice.moments)])
    by_source = assigned.by_source(choice.moments)
    heard = {
        path: transcript_of(analysis, options.listening)
        for path, analysis in analyses.items()
        if any(isinstance(moment, Spoken) for moment in by_source[path])
    }
    # A film is cut by its picture, but its subtitles still become captions.
    subtitled = {
        path: transcript_of(analysis, options.listening)
        for path, analysis in analyses.items()
        if (kinds[path], options.footage) == ("edited", "auto")
        and Traits(analysis, options.listening).has_subtitles
    }
    transcript = [
        in_file
        for path, said in (heard | subtitled).items()
        for sentence in said.sentences
        if sentence.text
        for in_file in sentence_in_files(sentence, analyses[path].video)
    ]
    said_in: dict[Path, list[Sentence]] = {}
    for sentence in transcript:
        if not sentence.doubtful:
            said_in.setdefault(sentence.source, []).append(sentence)

    def stored(clips: Sequence[Clip]) -> list[Clip]:
        return [
            replace(
                clip,
                source=path,
                text=words_in(said_in.get(path, []), (start, end)) or None,
                start_seconds=as_stored(start),
                end_seconds=as_stored(end),
                score=round(float(clip.score or 0) / top_worth, 3),
            )
            for clip in clips
            for path, (start, end) in analyses[clip.source].video.in_files(span_of(clip))
        ]

    return Cut(
        clips=within_budget(stored(choice.selection.clips), choice.budget_seconds),
        sources=[
            _described(part.video, analysis, kinds[path], heard.get(path))
            for path, analysis in analyses.items()
            for part in analysis.video.parts
        ],
        importance=[
            curve
            for path, analysis in analyses.items()
            for curve in _curves(analysis.video, by_source[path], top_worth)
        ],
        candidates=stored(choice.selection.runners_up),
        transcript=transcript,
        seams=[seam for analysis in analyses.values() for seam in seams_of(analysis.video)],
        chapters=[own for path in heard for own in chapters_of(analyses[path], options.listening)],
        slides=[slide for path in heard for slide in slides_of(analyses[path])],
    )


def _described(
    file: Video, analysis: Analysis, footage: str | None, said: Transcript | None
) -> SourceInfo:
    tracks = said.tracks if said else analysis.sound_tracks[:1]
    is_usual = all(track.default for track in tracks)
    return replace(
        describe(file),
        footage=footage,
        language=_language_of(said) if said else None,
        sound_tracks=None if is_usual else sorted(track.number for track in tracks),
    )


def _language_of(said: Transcript) -> str | None:
    return said.language or written_language([sentence.text for sentence in said.trusted])


def span_of(clip: Clip) -> Span:
    return clip.start_seconds, clip.end_seconds


def _curves(video: Video, moments: list[Moment], top_worth: float) -> Iterator[Importance]:
    """For each file, at each time, the worth of the best moment that holds it."""
    duration_seconds = video.index.duration_seconds
    count = min(_MOST_CURVE_POINTS, int(duration_seconds / _CURVE_STEP_SECONDS) + 1)
    seconds = np.linspace(0, duration_seconds, count, endpoint=False)
    starts = [part.start_seconds for part in video.parts]
    seconds = np.union1d(seconds, starts)  # so that no file is without a score
    worths = np.zeros(len(seconds))
    for moment in moments:
        first, stop = seconds.searchsorted(moment.whole).tolist()
        held = slice(min(first, len(seconds) - 1), max(stop, first + 1))  # however short it is
        worths[held] = np.maximum(worths[held], moment.worth)
    scores = (worths / top_worth).round(3)
    for part in video.parts:
        own = slice(*seconds.searchsorted((part.start_seconds, part.end_seconds - EPSILON_SECONDS)))
        times = (seconds[own] - part.offset_seconds).round(3)
        yield Importance(part.video.source.path, times.tolist(), scores[own].tolist())
