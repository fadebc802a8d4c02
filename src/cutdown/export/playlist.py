"""A cut's clips, checked against their sources and resolved to frames."""

import math
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.cut import Clip, Cut, Event, Seam
from cutdown.core.errors import CutdownError
from cutdown.core.focus import is_cropped, keys_within
from cutdown.core.timespec import clock
from cutdown.export.options import RenderOptions
from cutdown.video.frame_order import TOLERANCE_SECONDS
from cutdown.video.index import HELD_SECONDS, Index
from cutdown.video.opening import Video, open_video
from cutdown.video.source import SoundTrack

# A player's total can include sound that outlasts the picture.
_OVERRUN_SECONDS = 0.12
# Over a shorter gap it is quicker to decode on than to seek.
_CLOSE_SECONDS = 3.0
# Control characters, halves of surrogate pairs, and line and paragraph separators.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_NOT_IN_XML = "\ufffe\uffff"


@dataclass(frozen=True)
class Piece:
    """A clip as frames `first` up to `stop` of its video."""

    clip: Clip
    video: Video
    first: int
    stop: int
    start: float
    """The times of frames `first` and `stop`, except within a frame that is held."""
    end: float
    offset: float
    """Where the piece begins in the output."""
    seam: Seam | None = None
    """Where its video goes on in another file."""
    recording: str | None = None
    """The same for the pieces of all the files of one recording."""
    track_numbers: tuple[int, ...] = ()
    """The sound tracks that the cut has played together, if not the default one."""

    @property
    def played_tracks(self) -> list[SoundTrack]:
        sounds = self.video.source.sounds
        named = [track for track in sounds if track.number in self.track_numbers]
        return named or [track for track in sounds if track.default]

    @property
    def seconds(self) -> float:
        """How long it plays, at its speed."""
        return (self.end - self.start) / self.clip.speed

    @property
    def end_offset(self) -> float:
        """Where it ends in the output."""
        return self.offset + self.seconds

    @property
    def is_cropped(self) -> bool:
        return is_cropped(self.clip.focus)

    def output_time(self, source_seconds: float) -> float:
        return self.offset + (source_seconds - self.start) / self.clip.speed


class Sources(dict[Path, Video]):
    """A cut's videos, each opened when first needed and checked against its fingerprint."""

    def __init__(self, cut: Cut) -> None:
        self._fingerprints = {info.source: info.fingerprint for info in cut.sources}
        self.track_numbers = {info.source: tuple(info.sound_tracks or ()) for info in cut.sources}
        self.seams = {seam.source: seam for seam in cut.seams}
        self.recordings: dict[str | None, str] = {}
        """For the fingerprint of a file that others follow, that of the last of them."""
        for seam in reversed(cut.seams):
            last = self.recordings.get(seam.next_fingerprint, seam.next_fingerprint)
            self.recordings[self._fingerprints.get(seam.source)] = last

    def __missing__(self, path: Path) -> Video:
        self[path] = open_as_recorded(path, self._fingerprints.get(path))
        return self[path]


def open_as_recorded(path: Path, fingerprint: str | None) -> Video:
    """Open a file that a cut names, unless it has moved or changed since."""
    if not Path(path).exists():
        if fingerprint:
            remedy = "name the folder that it is in now with `sources`"
        else:
            remedy = 'correct "source" in the cut'
        raise CutdownError(f"{path}: no such file; if it was moved, {remedy}")
    video = open_video(path)
    if fingerprint not in (None, video.source.fingerprint):
        raise CutdownError(
            f"{path}: has changed since the cut was made (is it still being written?); "
            'to use it anyway, delete its "fingerprint" from the cut'
        )
    return video


@dataclass(frozen=True)
class Rendering:
    """All that a writer needs."""

    cut: Cut
    pieces: list[Piece]
    sources: Sources
    path: Path
    """The name that the output will have."""
    options: RenderOptions
    is_whole: bool = False
    """Whether the pieces are the whole sources, in place of the clips."""


def resolve(clips: list[Clip], sources: Sources, kind: str = "clip") -> list[Piece]:
    """The clips' pieces, end to end. `kind` is what an error calls a clip."""
    pieces, offset = [], 0.0
    for number, clip in enumerate(clips, 1):
        try:
            piece = _resolve(clip, sources[clip.source], offset)
        except CutdownError as error:
            raise CutdownError(f"{kind} {number}: {error}") from error
        fingerprint = piece.video.source.fingerprint
        recording = sources.recordings.get(fingerprint, fingerprint)
        seam, numbers = sources.seams.get(clip.source), sources.track_numbers.get(clip.source, ())
        pieces.append(replace(piece, seam=seam, recording=recording, track_numbers=numbers))
        offset += pieces[-1].seconds
    return pieces


def _resolve(clip: Clip, video: Video, offset: float) -> Piece:
    """Frames that begin within the clip are taken whole. A held frame is cut into."""
    index, start, end = video.index, clip.start_seconds, clip.end_seconds
    if end > index.duration_seconds + _OVERRUN_SECONDS or start >= index.duration_seconds:
        raise CutdownError(
            f"its end ({end:g} s) is past the end of {video.source.path.name} "
            f"({index.duration_seconds:.3f} s)"
        )
    first, stop = index.frame_from(start), index.frame_from(end)
    starts_within_frame = index.edges[first] > start + TOLERANCE_SECONDS
    if starts_within_frame and (_follows_held_frame(index, first) or first >= stop):
        first = max(0, first - 1)
    else:
        start = float(index.edges[first])
    stop = max(first + 1, stop)
    ends_within_frame = end <= index.edges[stop] - TOLERANCE_SECONDS
    if not (ends_within_frame and _follows_held_frame(index, stop)):
        end = float(index.edges[stop])
    return Piece(clip, video, first, stop, start, end, offset)


def _follows_held_frame(index: Index, frame: int) -> bool:
    previous_seconds = index.edges[frame - 1] if frame else 0
    return bool(index.edges[frame] - previous_seconds > HELD_SECONDS)


def with_handles(pieces: list[Piece], seconds: float) -> list[Piece]:
    """Each piece longer at both ends, as far as its source goes. Its `clip` stays as it was."""
    if not seconds:
        return pieces
    longer, offset = [], 0.0
    for piece in pieces:
        start = max(0.0, piece.start - seconds)
        end = min(piece.video.index.duration_seconds, piece.end + seconds)
        span = replace(piece.clip, start_seconds=start, end_seconds=end)
        longer.append(replace(_resolve(span, piece.video, offset), clip=piece.clip))
        offset += longer[-1].seconds
    return longer


def unbroken(pieces: list[Piece]) -> list[Piece]:
    """Join pieces that follow on in their source, so that nothing is cut between them."""
    joined: list[Piece] = []
    for piece in pieces:
        if joined and _follows_on(joined[-1], piece):
            clip = _with_focus_of_both(joined[-1], piece)
            joined[-1] = replace(joined[-1], clip=clip, stop=piece.stop, end=piece.end)
        else:
            joined.append(piece)
    return joined


def _with_focus_of_both(earlier: Piece, later: Piece) -> Clip:
    if earlier.clip.focus == later.clip.focus:
        return earlier.clip
    last_frame_seconds = max(earlier.start, float(earlier.video.index.seconds[earlier.stop - 1]))
    focus = keys_within(earlier.clip.focus, earlier.start, last_frame_seconds)
    focus += keys_within(later.clip.focus, later.start, later.end)
    return replace(earlier.clip, focus=focus)


def _follows_on(earlier: Piece, later: Piece) -> bool:
    return (
        earlier.video is later.video
        and earlier.end == later.start  # they may meet within a held frame, which both then have
        and earlier.clip.speed == later.clip.speed
    )


def close_runs(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Runs of pieces with so little left out between them that each is one stretch of its video."""
    return _runs(pieces, _follows_closely)


def _runs(pieces: Iterable[Piece], goes_on: Callable[[Piece, Piece], bool]) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    for piece in pieces:
        if runs and goes_on(runs[-1][-1], piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def _follows_closely(earlier: Piece, later: Piece) -> bool:
    return (
        earlier.video is later.video
        and 0 <= later.start - earlier.end <= _CLOSE_SECONDS
        and earlier.clip.speed == later.clip.speed
    )


def across_seams(pieces: list[Piece]) -> list[list[Piece]]:
    """Runs of pieces that are one stretch of a recording, though each is from a file of its own."""
    return _runs(pieces, _meet_at_seam)


def _meet_at_seam(earlier: Piece, later: Piece) -> bool:
    return (
        earlier.seam is not None
        and earlier.seam.next_fingerprint == later.video.source.fingerprint
        and abs(earlier.end - earlier.seam.seconds) < TOLERANCE_SECONDS
        and later.first == 0
        and earlier.clip.speed == later.clip.speed
        and len(earlier.video.source.sounds) == len(later.video.source.sounds)
    )


def videos_of(pieces: list[Piece]) -> list[Video]:
    """Each video once, in order of appearance."""
    return list(dict.fromkeys(piece.video for piece in pieces))


def events_in(pieces: list[Piece], events: list[Event]) -> list[list[Event]]:
    """For each piece, the events that peak within it, in order."""
    events = sorted(events, key=lambda event: event.peak_seconds)
    peaks = np.array([event.peak_seconds for event in events])
    found = []
    for piece in pieces:
        first, stop = peaks.searchsorted((piece.start, piece.end))
        found.append([event for event in events[first:stop] if event.source == piece.clip.source])
    return found


def frame_stamps(pieces: list[Piece], ticks_per_second: int) -> Array:
    """Every output frame's timestamp, then the end of the last."""
    times: list[Array | list[float]] = []
    for piece in pieces:
        later_frames = piece.video.index.seconds[piece.first + 1 : piece.stop]
        times += [[piece.offset], piece.offset + (later_frames - piece.start) / piece.clip.speed]
    times.append([pieces[-1].end_offset])
    stamps = np.round(np.concatenate(times) * ticks_per_second).astype(np.int64)
    # Matroska counts in milliseconds, so each stamp is pushed at least one past the last.
    least = np.arange(len(stamps)) * math.ceil(ticks_per_second / 1000)
    return np.asarray(np.maximum.accumulate(stamps - least) + least)


def name_of(piece: Piece) -> str:
    """Its label, or else where it came from."""
    label = plain(piece.clip.label or "")
    return label or plain(f"{piece.video.source.path.name} {clock(piece.start)}")


def plain(text: str) -> str:
    """One line, without the control characters that no format can carry."""
    return "".join(" " if _is_unsafe(character) else character for character in text).strip()


def _is_unsafe(character: str) -> bool:
    return unicodedata.category(character) in _UNSAFE_CATEGORIES or character in _NOT_IN_XML
