"""Finding a video's subtitles: the file that was named, one beside the video, or its text track."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from cutdown.core.errors import CutdownError
from cutdown.core.facts import fact
from cutdown.measure.analysis import Analysis, heard_once
from cutdown.speech.languages import language_code
from cutdown.speech.subtitle_files import read_file, read_track
from cutdown.speech.subtitle_markup import Cue
from cutdown.speech.subtitle_sidecars import files_beside, named_for_meeting
from cutdown.speech.subtitle_timing import latest_written
from cutdown.speech.subtitle_words import Speech, is_telemetry, spoken
from cutdown.speech.text import speaking_seconds
from cutdown.video.source import SubtitleTrack

log = logging.getLogger(__name__)

_LEAST_SPOKEN_SHARE = 0.1
"""Subtitles that take less of the video's length to say are titles or credits."""
_LEAST_DISTINCT_SHARE = 0.2
"""Subtitles that repeat themselves more are labels, as on a reel of strokes."""
_HOUR_SECONDS = 3600
_LATE_SECONDS = 5
"""A last cue may start this long after the picture ends, and still belong to it."""
_MOST_LATE_SHARE = 0.1
"""A file with more of its cues past any time that the video could have is another video's."""


@heard_once
def find_subtitles(analysis: Analysis, named: Path | None, language: str | None) -> list[Speech]:
    """Empty if there are none. Subtitles that were not named must look like a transcript.

    A file that was named and cannot be used is an error. One that merely lies beside the video is
    passed over with a warning, as the words can still be had from the sound.
    """
    if named:
        cues = read_file(named)
        if is_telemetry(cues):
            raise CutdownError(f"{named}: holds a camera's readings or other numbers, not speech")
        if speeches := _within_video(_from_zero(spoken(cues), analysis), analysis, named):
            return speeches
        raise CutdownError(f"{named}: has no words within the length of {analysis.path.name}")
    for origin, read in _candidates(analysis, language):
        try:
            speeches = _as_transcript(read(), analysis, origin)
        except CutdownError as error:
            log.warning("%s; it is not used", error)
            continue
        if speeches:
            log.info("%s: the words are from the subtitles in %s", analysis.path.name, origin.name)
            return speeches
    if doubtful := named_for_meeting(analysis.path):
        message = "%s: may be of another meeting with that title, so it is used only as `subtitles`"
        log.warning(message, doubtful)
    return []


def _as_transcript(cues: list[Cue], analysis: Analysis, origin: Path) -> list[Speech]:
    """Empty if the cues are readings, labels or credits."""
    speeches = [] if is_telemetry(cues) else _from_zero(spoken(cues), analysis)
    latest = latest_written(analysis.duration_seconds)
    late = sum(speech.start_seconds > latest for speech in speeches)
    if late > _MOST_LATE_SHARE * len(speeches) and origin != analysis.video.source.path:
        raise CutdownError(f"{origin}: goes on long after {analysis.path.name} has ended")
    speeches = _within_video(speeches, analysis, origin)
    return speeches if _is_transcript(speeches, analysis.duration_seconds) else []


def _candidates(
    analysis: Analysis, language: str | None
) -> Iterator[tuple[Path, Callable[[], list[Cue]]]]:
    """Files before tracks; of each, those in the language asked for or spoken come first."""
    source = analysis.video.source
    wanted = language or (source.main_sound and language_code(source.main_sound.language))

    def rank(code: str | None) -> tuple[bool, bool]:
        return code != wanted, code is not None

    for path, _ in sorted(files_beside(source.path), key=lambda found: rank(found[1])):
        yield path, partial(_read_unless_telemetry, path)
    tracks = [track for track in source.subtitles if not track.forced]
    tracks.sort(key=lambda track: (rank(language_code(track.language)), not track.default))
    for track in tracks:
        yield source.path, partial(_read_stored_track, analysis, track)


def _read_unless_telemetry(path: Path) -> list[Cue]:
    """A drone writes a cue for every frame, so its file is told by the start alone."""
    return [] if is_telemetry(read_file(path, head_only=True)) else read_file(path)


def _read_stored_track(analysis: Analysis, track: SubtitleTrack) -> list[Cue]:
    return [Cue(*row) for row in _rows_of_track(analysis, track)]


@fact(version=1)
def _rows_of_track(analysis: Analysis, track: SubtitleTrack) -> list[tuple[float, float, str]]:
    cues = read_track(analysis.video.source, track)
    return [(cue.start_seconds, cue.end_seconds, cue.text.replace("\0", "")) for cue in cues]


def _from_zero(speeches: list[Speech], analysis: Analysis) -> list[Speech]:
    """An editor's timeline starts at 01:00:00 or 10:00:00, and so do its subtitles."""
    if not speeches or speeches[0].start_seconds <= analysis.duration_seconds:
        return speeches
    offset = speeches[0].start_seconds // _HOUR_SECONDS * _HOUR_SECONDS
    return [speech.moved(lambda seconds: seconds - offset) for speech in speeches]


def _within_video(speeches: list[Speech], analysis: Analysis, origin: Path) -> list[Speech]:
    duration = analysis.duration_seconds
    if late := sum(speech.start_seconds > duration + _LATE_SECONDS for speech in speeches):
        message = "%s: %d subtitles start after %s has ended; are they for another video?"
        log.warning(message, origin, late, analysis.path.name)
    if not speeches or speeches[0].start_seconds >= duration:
        return []
    # Subtitles that are late run past the end, until the sound has shown by how much.
    return [speech for speech in speeches if speech.start_seconds < latest_written(duration)]


def _is_transcript(speeches: list[Speech], duration_seconds: float) -> bool:
    texts = [speech.text for speech in speeches]
    is_varied = len(set(texts)) > _LEAST_DISTINCT_SHARE * len(texts)
    return is_varied and sum(map(speaking_seconds, texts)) > _LEAST_SPOKEN_SHARE * duration_seconds
