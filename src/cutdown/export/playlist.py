"""A cut's clips, checked against their sources and resolved to frames."""

import unicodedata
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.arrays import Array
from cutdown.cut import Clip, Cut
from cutdown.errors import CutdownError
from cutdown.export.options import RenderOptions
from cutdown.timespec import clock
from cutdown.video.index import HELD_SECONDS, TOLERANCE_SECONDS
from cutdown.video.opening import Video, open_video

# A player's total can include sound that outlasts the picture.
_OVERRUN_SECONDS = 0.12


@dataclass(frozen=True)
class Piece:
    clip: Clip
    video: Video
    first: int
    stop: int
    start: float
    """The times of frames `first` and `stop`, except within a frame that is held."""
    end: float
    offset: float
    """Where the piece begins in the output."""

    @property
    def seconds(self) -> float:
        return (self.end - self.start) / self.clip.speed

    def output_time(self, source_seconds: float) -> float:
        return self.offset + (source_seconds - self.start) / self.clip.speed


class Caption(NamedTuple):
    start: float
    end: float
    text: str


class Sources(dict[Path, Video]):
    """A cut's videos, each opened when first needed and checked against its fingerprint."""

    def __init__(self, cut: Cut) -> None:
        self._fingerprints = {info.source: info.fingerprint for info in cut.sources}

    def __missing__(self, path: Path) -> Video:
        if not Path(path).exists():
            raise CutdownError(
                f'{path}: no such file; if it was moved, correct "source" in the cut'
            )
        video = self[path] = open_video(path)
        if self._fingerprints.get(path) not in (None, video.source.fingerprint):
            raise CutdownError(
                f"{path}: has changed since the cut was made; to use it anyway, delete its "
                '"fingerprint" from the cut'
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


def resolve(clips: list[Clip], sources: Sources, kind: str = "clip") -> list[Piece]:
    pieces, offset = [], 0.0
    for number, clip in enumerate(clips, 1):
        try:
            pieces.append(_resolve(clip, sources[clip.source], offset))
        except CutdownError as error:
            raise CutdownError(f"{kind} {number}: {error}") from error
        offset += pieces[-1].seconds
    return pieces


def _resolve(clip: Clip, video: Video, offset: float) -> Piece:
    index, start, end = video.index, clip.start_seconds, clip.end_seconds
    if end > index.duration_seconds + _OVERRUN_SECONDS or start >= index.duration_seconds:
        raise CutdownError(
            f"its end ({end:g} s) is past the end of {video.source.path.name} "
            f"({index.duration_seconds:.3f} s)"
        )
    edges, first = index.edges, index.frame_from(start)
    held = edges[first] - (edges[first - 1] if first else 0) > HELD_SECONDS
    if edges[first] > start + TOLERANCE_SECONDS and (held or first >= index.frame_from(end)):
        first = max(0, first - 1)
    else:
        start = float(edges[first])
    stop = max(first + 1, index.frame_from(end))
    if edges[stop] - edges[stop - 1] <= HELD_SECONDS or end > edges[stop] - TOLERANCE_SECONDS:
        end = float(edges[stop])
    return Piece(clip, video, first, stop, start, end, offset)


def unbroken(pieces: list[Piece]) -> list[Piece]:
    """Join pieces that follow on in their source, so that nothing is cut between them."""
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and (last.video, last.stop, last.end, last.clip.speed) == (
            piece.video,
            piece.first,
            piece.start,
            piece.clip.speed,
        ):
            joined[-1] = replace(last, stop=piece.stop, end=piece.end)
        else:
            joined.append(piece)
    return joined


def frame_stamps(pieces: list[Piece], ticks_per_second: int) -> Array:
    """Every output frame's timestamp, then the end of the last; each at least 1 ms on."""
    times: list[Array | list[float]] = []
    for piece in pieces:
        shown = piece.video.index.seconds[piece.first + 1 : piece.stop]
        times += [[piece.offset], piece.offset + (shown - piece.start) / piece.clip.speed]
    times.append([pieces[-1].offset + pieces[-1].seconds])
    stamps = np.round(np.concatenate(times) * ticks_per_second).astype(np.int64)
    least = np.arange(len(stamps)) * -(-ticks_per_second // 1000)
    return np.asarray(np.maximum.accumulate(stamps - least) + least)


def captions(cut: Cut, pieces: list[Piece]) -> list[Caption]:
    """A clip's label, or else the labels of the events within it."""
    found = []
    events = sorted(cut.events, key=lambda event: event.peak_seconds)
    peaks = np.array([event.peak_seconds for event in events])
    for piece in pieces:
        if piece.clip.label and plain(piece.clip.label):
            found.append(
                Caption(piece.offset, piece.offset + piece.seconds, plain(piece.clip.label))
            )
            continue
        near = events[slice(*peaks.searchsorted((piece.start, piece.end)))]
        inside = [event for event in near if event.source == piece.clip.source]
        ends = [(a.peak_seconds + b.peak_seconds) / 2 for a, b in pairwise(inside)] + [piece.end]
        for event, start, end in zip(inside, [piece.start, *ends], ends, strict=False):
            if end > start:
                found.append(
                    Caption(piece.output_time(start), piece.output_time(end), plain(event.label))
                )
    return found


def title(piece: Piece) -> str:
    return plain(piece.clip.label or "") or plain(
        f"{piece.video.source.path.name} {clock(piece.start)}"
    )


def plain(text: str) -> str:
    """One line, without the control characters that no format can carry."""
    unsafe = ("Cc", "Cs", "Zl", "Zp")
    kept = (" " if unicodedata.category(c) in unsafe or c in "\ufffe\uffff" else c for c in text)
    return "".join(kept).strip()
