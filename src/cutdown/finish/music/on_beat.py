"""Moves the ends of a cut's clips, so that each cut falls on a beat."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.cut import Clip, Cut
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import Span
from cutdown.finish.music.fitting import Fit, Play, fit_to_beats
from cutdown.finish.music.room import Leeway, Room, ends_within, room_for
from cutdown.finish.music.settings import MUSIC
from cutdown.video.edges import Edges, as_stored, can_copy, edges_of, within_budget
from cutdown.video.frame_order import TOLERANCE_SECONDS
from cutdown.video.opening import Video


def on_beats(
    cut: Cut,
    videos: Mapping[Path, Video],
    phrases: Mapping[Path, SpanSet],
    beats: Array,
    leeway: Leeway,
) -> tuple[list[Clip], Array]:
    """The new clips, and how far each cut is from a beat. Packets stay copyable if they can."""
    frames = {path: edges_of(video, copy=False) for path, video in videos.items()}
    clips = [_on_frames(clip, frames[clip.source]) for clip in cut.clips]
    beat_seconds = float(np.median(np.diff(beats[:, 0])))
    are_cuts = _are_cuts(cut, clips)
    rooms = _with_joins_held(_rooms(cut, clips, videos, leeway, beat_seconds), clips, are_cuts)

    def fit(edges: Mapping[Path, Edges], most_seconds: float) -> Fit | None:
        plays = []
        for clip, room, is_cut in zip(clips, rooms, are_cuts, strict=True):
            span = _span(clip)
            ends = ends_within(room, span, edges[clip.source], phrases[clip.source])
            plays.append(Play(span, ends.starts, ends.ends, clip.speed, is_cut))
        return fit_to_beats(plays, beats, most_seconds)

    most_seconds = max(leeway.most_seconds, sum(clip.duration_seconds for clip in clips))
    best = fit(frames, most_seconds)
    assert best, "the clips as they are always fit"
    formats = {video.source.packet_format for video in videos.values()}
    if len(formats) == 1 and all(map(can_copy, videos.values())):
        clean = {path: edges_of(video, copy=True) for path, video in videos.items()}
        copied = fit(clean, most_seconds)
        best = copied if copied and copied.on_beat >= best.on_beat else best
    moved = [
        clip if span == _span(framed) else _moved(clip, span)
        for clip, framed, span in zip(cut.clips, clips, best.spans, strict=True)
    ]
    return within_budget(moved, leeway.most_seconds), best.misses


def _span(clip: Clip) -> Span:
    return clip.start_seconds, clip.end_seconds


def _on_frames(clip: Clip, frames: Edges) -> Clip:
    """As it will be played: it has the frames that begin within it."""
    later = int(frames.starts.searchsorted(clip.start_seconds - TOLERANCE_SECONDS))
    start = float(frames.starts[min(later, len(frames.starts) - 1)])
    end = frames.end_after(max(clip.end_seconds - TOLERANCE_SECONDS, start + TOLERANCE_SECONDS))
    return replace(clip, start_seconds=start, end_seconds=end)


def _rooms(
    cut: Cut, clips: list[Clip], videos: Mapping[Path, Video], leeway: Leeway, beat_seconds: float
) -> list[Room]:
    taken: dict[tuple[Path, float], SpanSet] = defaultdict(SpanSet)
    for clip in [*clips, *cut.dropped_clips]:
        taken[clip.source, clip.speed].add(_span(clip))  # a slow replay is meant to overlap
    reach = MUSIC.reach_beats * beat_seconds
    return [
        room_for(clip, videos[clip.source], taken[clip.source, clip.speed], leeway, reach)
        for clip in clips
    ]


def _with_joins_held(rooms: list[Room], clips: list[Clip], are_cuts: list[bool]) -> list[Room]:
    """Two clips with no cut between them are seen as one, so where they meet must stay."""
    rooms = rooms.copy()
    for number, is_cut in enumerate(are_cuts[:-1]):
        if not is_cut:
            end, start = clips[number].end_seconds, clips[number + 1].start_seconds
            rooms[number] = rooms[number].holding([(end, end)]).within((0, end))
            rooms[number + 1] = rooms[number + 1].holding([(start, start)]).within((start, np.inf))
    return rooms


def _are_cuts(cut: Cut, clips: list[Clip]) -> list[bool]:
    """Whether the picture jumps at the end of each clip."""
    seams = {seam.source: seam for seam in cut.seams}
    fingerprints = {info.source: info.fingerprint for info in cut.sources}

    def carries_on(earlier: Clip, later: Clip) -> bool:
        goes_on_at = later.start_seconds if earlier.source == later.source else None
        seam = seams.get(earlier.source)
        if seam and seam.next_fingerprint == fingerprints.get(later.source):
            goes_on_at = seam.seconds
        return goes_on_at is not None and abs(earlier.end_seconds - goes_on_at) < TOLERANCE_SECONDS

    return [*(not carries_on(*pair) for pair in pairwise(clips)), False]


def _moved(clip: Clip, span: Span) -> Clip:
    start, end = map(as_stored, span)
    return replace(clip, start_seconds=start, end_seconds=end)
