"""How far each clip's ends may move, without spoiling what it was chosen for."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, outside
from cutdown.core.cut import Clip
from cutdown.core.spanset import EPSILON_SECONDS, SpanSet
from cutdown.core.timespec import Span
from cutdown.editor.rules import Rules
from cutdown.measure.inspection import inspect
from cutdown.video.edges import Edges
from cutdown.video.opening import Video

_RULES = Rules()


@dataclass(frozen=True)
class Leeway:
    """What whoever chose the clips knows about them. Times are those of each file."""

    cores: Mapping[Path, SpanSet] = field(default_factory=dict)
    """No part of these is lost. In a file that has no entry, clips can only grow."""
    forbidden: Mapping[Path, SpanSet] = field(default_factory=dict)
    """No clip grows into these."""
    single_takes: Collection[Path] = ()
    """Files that are known to have no change of shot, and so need no look."""
    most_seconds: float = math.inf


class Room(NamedTuple):
    """A clip lies within `outer`, and holds all of `inner`, whose start may follow its end."""

    outer: Span
    inner: Span

    def within(self, span: Span) -> "Room":
        return self._replace(outer=(max(self.outer[0], span[0]), min(self.outer[1], span[1])))

    def holding(self, spans: Sequence[Span]) -> "Room":
        starts, ends = zip(self.inner, *spans, strict=True)
        return self._replace(inner=(min(starts), max(ends)))


def room_for(
    clip: Clip, video: Video, others: SpanSet, leeway: Leeway, reach_seconds: float
) -> Room:
    """`others` are the clips of the same file. It keeps to its half of the way to each."""
    start, end = span = clip.start_seconds, clip.end_seconds
    if clip.pinned:
        return Room(span, span)
    reach = reach_seconds * clip.speed
    before, after = others.room_around(span)
    gap = _RULES.jump_cut_seconds
    room = Room((start - reach, end + reach), (start + reach, end - reach))
    room = room.within((min(start, (before + start + gap) / 2), max(end, (end + after - gap) / 2)))
    forbidden = SpanSet([*leeway.forbidden.get(clip.source, ()), *video.index.unreadable])
    room = room.within(forbidden.room_around(span))
    room = room.holding(leeway.cores.get(clip.source, SpanSet([span])).inside(span))
    if clip.source in leeway.single_takes or not video.source.has_picture:
        return room
    return _within_shots(room, span, video)


def _within_shots(room: Room, span: Span, video: Video) -> Room:
    """It grows into no other shot and no black, and is not trimmed to a sliver of a shot."""
    index, sliver = video.index, _RULES.sliver_seconds
    start, end = span
    ends = SpanSet(
        [(room.outer[0], room.inner[0] + sliver), (room.inner[1] - sliver, room.outer[1])]
    )
    stretches = [(max(0, index.frame_at(a) - 1), index.frame_at(b) + 1) for a, b in ends]
    found = inspect(video, stretches, cache=True)
    black = np.column_stack([found.black, found.black + index.frame_seconds])
    changes = np.concatenate([np.column_stack([found.cuts] * 2), found.transitions, black])
    slack = _RULES.shot_edge_seconds
    for earliest, latest in changes.tolist():
        if earliest < start + slack:
            room = room.within((min(start, latest), math.inf))
        elif latest > end - slack:
            room = room.within((0, max(end, earliest)))
        else:
            room = room.holding([(max(start, earliest - sliver), min(end, latest + sliver))])
    return room


def ends_within(room: Room, span: Span, edges: Edges, phrases: SpanSet) -> Edges:
    """Those that interrupt no phrase which the clip did not interrupt already."""

    def allowed(times: Array, low: float, high: float, former: float) -> Array:
        first, stop = times.searchsorted((low - EPSILON_SECONDS, high + EPSILON_SECONDS))
        near = times[first:stop]
        unbroken = [
            own
            for own in phrases.inside((low - 1, high + 1))
            if not own[0] + EPSILON_SECONDS < former < own[1] - EPSILON_SECONDS
        ]
        is_former = np.abs(near - former) <= EPSILON_SECONDS
        return np.asarray(near[is_former | outside(np.reshape(unbroken, (-1, 2)), near)])

    start, end = span
    return Edges(
        allowed(edges.starts, min(start, room.outer[0]), max(start, room.inner[0]), start),
        allowed(edges.ends, min(end, room.inner[1]), max(end, room.outer[1]), end),
    )
