"""Finding a video's subtitles: the file that was named, one beside the video, or its text track."""

import glob
import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from cutdown.arrays import Array
from cutdown.errors import CutdownError
from cutdown.measure.analysis import Analysis
from cutdown.measure.speech.languages import language_code
from cutdown.measure.speech.subtitle_files import Cue, read_file, read_track
from cutdown.measure.speech.subtitle_timing import latest_written
from cutdown.measure.speech.subtitle_words import Speech, is_telemetry, spoken
from cutdown.measure.speech.text import speaking_seconds
from cutdown.video.source import SubtitleTrack

log = logging.getLogger(__name__)

_CACHE_VERSION = 1
_SUFFIXES = (".srt", ".vtt")
_NAME_FLAGS = ("sdh", "cc", "default", "auto", "transcript")
"""What may follow the video's name in that of its subtitles, beside a language."""
_LEAST_SPOKEN_SHARE = 0.1
"""Subtitles that take less of the video's length to say are titles or credits."""
_LEAST_DISTINCT_SHARE = 0.2
"""Subtitles that repeat themselves more are labels, as on a reel of strokes."""
_HOUR_SECONDS = 3600
_LATE_SECONDS = 5
"""A last cue may start this long after the picture ends, and still belong to it."""


def find_subtitles(analysis: Analysis, named: Path | None, language: str | None) -> list[Speech]:
    """Empty if there are none. Subtitles that were not named must look like a transcript."""
    if named:
        cues = read_file(named)
        if is_telemetry(cues):
            raise CutdownError(f"{named}: holds a camera's readings or other numbers, not speech")
        if speeches := _within_video(spoken(cues), analysis, named):
            return speeches
        raise CutdownError(f"{named}: has no words within the length of {analysis.path.name}")
    for origin, read in _candidates(analysis, language):
        try:
            cues = read()
        except CutdownError as error:
            log.warning("%s; it is not used", error)
            continue
        speeches = [] if is_telemetry(cues) else _within_video(spoken(cues), analysis, origin)
        if _is_transcript(speeches, analysis.duration_seconds):
            log.info("%s: the words are from the subtitles in %s", analysis.path.name, origin.name)
            return speeches
    return []


def files_beside(video: Path) -> list[tuple[Path, str | None]]:
    """`talk.srt`, `talk.en.vtt` and the like, each with its language, but no `talk.summary.srt`."""
    found = []
    for path in sorted(video.parent.glob(f"{glob.escape(video.stem)}.*")):
        tags = path.stem.removeprefix(video.name).removeprefix(video.stem).split(".")[1:]
        tags = [tag for tag in tags if tag.lower() not in _NAME_FLAGS]
        if path.suffix.lower() in _SUFFIXES and all(map(language_code, tags)):
            found.append((path, language_code(tags[0]) if tags else None))
    return found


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
    def read() -> dict[str, Array]:
        cues = read_track(analysis.video.source, track)
        texts = "\0".join(cue.text.replace("\0", "") for cue in cues)
        return {
            "spans": np.array([(cue.start_seconds, cue.end_seconds) for cue in cues]),
            "texts": np.frombuffer(texts.encode(), np.uint8),
        }

    entry = analysis.stored(("text track", _CACHE_VERSION, track.stream_index), read)
    texts = entry["texts"].tobytes().decode().split("\0")
    rows = zip(entry["spans"].tolist(), texts, strict=False)
    return [Cue(start, end, text) for (start, end), text in rows]


def _within_video(speeches: list[Speech], analysis: Analysis, origin: Path) -> list[Speech]:
    duration = analysis.duration_seconds
    if speeches and speeches[0].start_seconds > duration:
        # An editor's timeline starts at 01:00:00 or 10:00:00, and so do its subtitles.
        offset = speeches[0].start_seconds // _HOUR_SECONDS * _HOUR_SECONDS
        speeches = [
            replace(s, start_seconds=s.start_seconds - offset, end_seconds=s.end_seconds - offset)
            for s in speeches
        ]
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
