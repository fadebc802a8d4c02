"""Fills a shape by following the subject: gives each clip a focus."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import numpy as np

from cutdown.core import progress
from cutdown.core.cut import Clip, Cut
from cutdown.core.focus import WHOLE, Box, largest_box
from cutdown.core.spanset import SpanSet
from cutdown.finish.crop import settings
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.finish.crop.keys import joined, keys_of
from cutdown.finish.crop.photo import photo_focus
from cutdown.finish.crop.shots import CroppedFootage, Shot, shots_of
from cutdown.video.opening import Video, open_video
from cutdown.video.source import PHOTO


def with_focus(cut: Cut, aspect: Fraction) -> Cut:
    """A copy in which each clip that had no focus has one that fills this shape.

    Where a crop would lose the point, the focus is the whole picture, which keeps the blurred fill.
    A photo's slow move is made anew, to fill the shape.
    """
    clips = [replace(clip) for clip in cut.clips]
    photos = {info.source for info in cut.sources if info.footage == PHOTO}
    by_source: dict[Path, list[Clip]] = defaultdict(list)
    for clip in clips:
        if not clip.focus or (clip.source in photos and _has_plain_move(clip)):
            by_source[clip.source].append(clip)
    if by_source:
        with progress.stage("Following the subject", sum(map(len, by_source.values()))) as advance:
            for source, own in by_source.items():
                _give_focus(own, open_video(source), cut, aspect, advance)
    return replace(cut, clips=clips)


def _has_plain_move(clip: Clip) -> bool:
    """Whether a photo moves as it does without a crop: in its own shape, and not by the user."""
    keys = clip.focus or []
    return len(keys) > 1 and all(width == height for *_, width, height in keys) and not clip.pinned


def _give_focus(
    clips: list[Clip], video: Video, cut: Cut, aspect: Fraction, advance: Callable[[float], None]
) -> None:
    video.source.require_picture()
    centred = largest_box(video.source.size, aspect)
    if video.source.is_photo or centred == WHOLE:
        for clip in clips:
            still = [WHOLE.key(clip.start_seconds)]
            clip.focus = photo_focus(clip, video, centred) if video.source.is_photo else still
            advance(1)
        return
    footage = _footage(cut, clips[0].source, video, centred)
    for scene in _scenes(shots_of(clips, footage, advance)):
        keyed = zip(scene, keys_of(scene, footage.frame), strict=True)
        for _, group in groupby(keyed, lambda pair: id(pair[0].clip)):
            shots, keys = zip(*group, strict=True)
            shots[0].clip.focus = joined(keys)


def _footage(cut: Cut, source: Path, video: Video, centred: Box) -> CroppedFootage:
    kind = next((info.footage for info in cut.sources if info.source == source), None)
    events = [event for event in cut.events if event.source == source and event.box]
    events.sort(key=lambda event: event.peak_seconds)
    slides = SpanSet(
        (own.start_seconds, own.end_seconds) for own in cut.slides if own.source == source
    )
    return CroppedFootage(
        video, SlidingFrame(centred), kind, events, np.reshape(list(slides), (-1, 2))
    )


def _scenes(shots_by_clip: list[list[Shot]]) -> Iterator[list[Shot]]:
    """Clips that nearly follow on are planned together, so the frame can rest across their cuts."""
    scene: list[Shot] = []
    for shots in shots_by_clip:
        if scene and not 0 <= shots[0].start - scene[-1].end <= settings.CROP.jump_cut_seconds:
            yield scene
            scene = []
        scene += shots
    yield scene
