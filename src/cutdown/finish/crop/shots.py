"""Each clip as shots, with what every place of the frame is worth at each step of time."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, nearest, outside
from cutdown.core.cut import Clip, Event
from cutdown.core.focus import Box
from cutdown.core.threads import map_with_tool
from cutdown.finish.crop import settings
from cutdown.finish.crop.fill import has_near_face, loses_the_point
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.measure.inspection import Stretch, in_parts
from cutdown.measure.subject_cues import PLACES, Sightings, sight_stretch
from cutdown.measure.subject_interest import interest_of
from cutdown.video.index import HELD_SECONDS
from cutdown.video.opening import Video
from cutdown.video.reader import Reader


@dataclass(frozen=True)
class CroppedFootage:
    """One source, and what the cut knows of it."""

    video: Video
    frame: SlidingFrame
    kind: str | None
    events: list[Event]
    """Those that have a box, in order of time."""
    slides: Array
    """Sorted rows of the start and end of each stretch of them."""


@dataclass(frozen=True)
class Shot:
    """The part of a clip between two cuts."""

    clip: Clip
    start: float
    end: float
    """The times of its first and its last frame."""
    worth: Array
    """A row for each of its even steps of time, and a column for each place of the frame."""
    keeps_fill: bool


class Glimpses(NamedTuple):
    """What is kept of the sightings, so that hours of them fit in memory."""

    seconds: Array
    interest: Array
    """Along the frame's axis."""
    lose_the_point: Array
    have_speaker: Array
    cuts: Array


def _glimpses_of(seen: Sightings, frame: SlidingFrame, kind: str | None) -> Glimpses:
    if not len(seen.seconds):
        no_flags = np.zeros(0, bool)
        return Glimpses(seen.seconds, np.zeros((0, len(PLACES))), no_flags, no_flags, seen.cuts)
    interest = interest_of(seen.cues, is_fixed=kind == "fixed", heads_first=not frame.is_sideways)
    # In one take, what looks like a cut or a dissolve is a flash, or a swing of the camera.
    blends = seen.transitions.mean(axis=1) if kind == "edited" else []
    losses = loses_the_point(seen, frame, is_talk=kind == "talk")
    cuts = np.union1d(seen.cuts, blends)
    return Glimpses(seen.seconds, frame.along(interest), losses, has_near_face(seen), cuts)


def place_worth(interest: Array, frame: SlidingFrame) -> Array:
    """For each picture's interest along the axis, what each place of the frame is worth."""
    # What every place has, as from a horizon or from ripples, would only dilute the subject.
    standing_out = interest - interest.min(axis=1, keepdims=True)
    shares = standing_out / np.maximum(standing_out.sum(axis=1, keepdims=True), 1)
    near_middle = 1 - np.abs(frame.places - 0.5) * 2
    return np.asarray(shares @ frame.worth_of(PLACES) + settings.CROP.middle_worth * near_middle)


def shots_of(
    clips: Sequence[Clip], footage: CroppedFootage, advance: Callable[[float], None]
) -> list[list[Shot]]:
    """For each of these clips of one source."""
    video = footage.video
    stretches = [_stretch_of(clip, video) for clip in clips]
    parts = [in_parts(video.index, stretch) or [stretch] for stretch in stretches]

    def glimpse(reader: Reader, part: Stretch) -> Glimpses:
        seen = sight_stretch(reader, part, cache=True)
        return _glimpses_of(seen, footage.frame, footage.kind)

    every_part = [part for own in parts for part in own]
    found = map_with_tool(
        lambda: Reader(video, rough=True), glimpse, every_part, video.most_readers
    )
    glimpses = {}
    for part, own in zip(every_part, found, strict=True):
        glimpses[part] = own
        advance(len(clips) / len(every_part))
    return [
        _split(clip, stretch, _joined([glimpses[part] for part in own]), footage)
        for clip, stretch, own in zip(clips, stretches, parts, strict=True)
    ]


def _stretch_of(clip: Clip, video: Video) -> Stretch:
    """Its frames, with one that is being held on screen as it begins."""
    index = video.index
    first, stop = index.frame_from(clip.start_seconds), index.frame_from(clip.end_seconds)
    showing = index.frame_at(clip.start_seconds)
    if first >= stop or index.edges[showing + 1] - index.edges[showing] > HELD_SECONDS:
        first = showing
    return first, max(first + 1, stop)


def _joined(parts: list[Glimpses]) -> Glimpses:
    seconds, interest, losses, speakers, cuts = map(np.concatenate, zip(*parts, strict=True))
    order = seconds.argsort()  # the parts overlap
    return Glimpses(seconds[order], interest[order], losses[order], speakers[order], cuts)


def _split(clip: Clip, stretch: Stretch, seen: Glimpses, footage: CroppedFootage) -> list[Shot]:
    times = footage.video.index.seconds
    firsts = np.union1d(stretch, times.searchsorted(seen.cuts).clip(*stretch)).tolist()
    return [
        _shot(clip, float(times[first]), float(times[stop - 1]), seen, footage)
        for first, stop in pairwise(firsts)
    ]


def _shot(clip: Clip, start: float, end: float, seen: Glimpses, footage: CroppedFootage) -> Shot:
    crop = settings.CROP
    count = max(1, math.ceil((end - start) / clip.speed / crop.step_seconds))
    if not len(seen.seconds):  # it cannot be decoded, and rendering will say so
        worthless = np.zeros((count, len(footage.frame.places)))
        return Shot(clip, start, end, worthless, keeps_fill=True)
    seconds = start + (np.arange(count) + 0.5) * (end - start) / count
    first, stop = bisect_left(seen.seconds, start), bisect_right(seen.seconds, end)
    if first == stop:  # too short to have been seen
        first, stop = 0, len(seen.seconds)
    rows = first + nearest(seen.seconds[first:stop], seconds)
    worth = place_worth(seen.interest[rows], footage.frame) + _players(seconds, footage)
    # A speaker who keeps very still passes for a slide.
    are_slides = ~outside(footage.slides, seconds) & ~seen.have_speaker[rows]
    lost_time = np.mean(seen.lose_the_point[rows] | are_slides)
    has_player = bool(_events_near(seconds, footage.events))
    return Shot(clip, start, end, worth, bool(lost_time > crop.most_lost_time) and not has_player)


def _players(seconds: Array, footage: CroppedFootage) -> Array:
    """What each place gains by showing the player of a stroke, around its contact."""
    crop, frame = settings.CROP, footage.frame
    worth = np.zeros((len(seconds), len(frame.places)))
    for event in _events_near(seconds, footage.events):
        assert event.box
        x, y = Box(*event.box).middle
        closeness = np.maximum(0, 1 - np.abs(seconds - event.peak_seconds) / crop.stroke_seconds)
        weight = crop.far_player_worth if event.player == "far" else crop.near_player_worth
        shown = frame.worth_of(np.array([x if frame.is_sideways else y]))
        worth += weight * closeness[:, None] * shown
    return worth


def _events_near(seconds: Array, events: list[Event]) -> list[Event]:
    reach = settings.CROP.stroke_seconds
    first, stop = (
        bisect_left(events, time, key=lambda event: event.peak_seconds)
        for time in (seconds[0] - reach, seconds[-1] + reach)
    )
    return events[first:stop]
