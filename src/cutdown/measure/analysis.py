"""The one door to the facts about a video. Each is measured when first asked for, and cached."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.spanset import SpanSet
from cutdown.core.threads import cores, meanwhile
from cutdown.core.timespec import Span, merge
from cutdown.measure.appeal import Looks, looks_of
from cutdown.measure.appearance import Samples, read_samples
from cutdown.measure.evidence import Evidence, first_evidence
from cutdown.measure.inspection import CHEAP_PIXELS, Findings, Stretch, inspect
from cutdown.measure.loudness import read_power
from cutdown.measure.phrases import read_phrases
from cutdown.measure.sampling import sample_frames
from cutdown.measure.subject_motion import Motion, measure_motion, motion_frames
from cutdown.models.backbone import MOBILENET
from cutdown.models.runtime import Device
from cutdown.video.opening import Video, report_damage
from cutdown.video.source import SoundTrack

Given = ParamSpec("Given")
Answer = TypeVar("Answer")

_LOST_SECONDS = 1.0
"""How far damage is taken to reach each way from a sample that cannot be decoded."""


@dataclass(frozen=True)
class Resources:
    """What the work may use. It never changes a result."""

    device: Device = "auto"
    cache: bool = True
    """Whether facts from earlier runs are read. New ones are stored either way."""


DEFAULT_RESOURCES = Resources()


@dataclass(frozen=True, eq=False)
class Analysis:
    video: Video
    resources: Resources = DEFAULT_RESOURCES
    footage_seconds: float | None = None
    """The length of all the footage, if this video is only a part of it."""
    backbone: str = MOBILENET
    """The network whose features `samples` holds."""
    sound_track: int | None = None
    """The number of the one track to hear, if not all of them."""
    heard: dict[object, Any] = field(default_factory=dict, repr=False)
    """What `heard_once` keeps. A copy for other footage shares it."""

    @property
    def cache(self) -> bool:
        return self.resources.cache

    @property
    def cache_key(self) -> object:
        """A fact that also reads the samples or the choice of track says so with `depends_on`."""
        return self.video.cache_key

    @property
    def path(self) -> Path:
        return self.video.source.path

    @property
    def duration_seconds(self) -> float:
        return self.video.index.duration_seconds

    @property
    def pixels(self) -> int:
        """What decoding all of this video would cost."""
        return max(1, len(self.video.index.seconds) * self.video.pixels_per_frame)

    @property
    def footage_pixels(self) -> float:
        """What decoding all the footage would cost, if it is all like this video."""
        return self.pixels * (self.footage_seconds or self.duration_seconds) / self.duration_seconds

    @cached_property
    def samples(self) -> Samples:
        """What the picture looks like, every few seconds."""
        samples = self.samples_at(sample_frames(self.video, self.footage_seconds), self.backbone)
        report_damage(self.video, merge(self._lost(samples), gap_seconds=2 * _LOST_SECONDS))
        return samples

    @cached_property
    def looks(self) -> Looks:
        """What each of the `samples` shows, and how well."""
        return looks_of(self.samples)

    @property
    def undecodable(self) -> list[Span]:
        """Round each of the `samples` that failed to decode, where the index shows no damage."""
        return [(start - _LOST_SECONDS, end) for start, end in self._lost(self.samples)]

    def _lost(self, samples: Samples) -> list[Span]:
        known = SpanSet(self.video.index.unreadable)
        times = [time for time in samples.damaged.tolist() if not known.inside((time, time + 1e-3))]
        return [(time, time + _LOST_SECONDS) for time in times]

    def samples_at(self, frames: Array, backbone: str = MOBILENET) -> Samples:
        """What the frames with these numbers look like."""
        device = self.resources.device
        return read_samples(self.video, frames, backbone, device=device, cache=self.cache)

    @cached_property
    def evidence(self) -> Evidence:
        """The shots and the junk, as first known."""
        is_tiny = self.footage_pixels <= CHEAP_PIXELS
        # Whoever edits by the picture needs the sound next, and reading it fills idle moments.
        has_room = self.video.most_readers > cores() > 1
        with meanwhile(lambda: self.phrases) if has_room else nullcontext():
            return first_evidence(self.video, self.samples, self.inspect, look_at_all=is_tiny)

    def inspect(self, stretches: Sequence[Stretch]) -> Findings:
        """What these stretches show, frame by frame."""
        return inspect(self.video, stretches, cache=self.cache)

    @cached_property
    def motion(self) -> Motion:
        """How much the camera moves, and how much moves before it."""
        frames = motion_frames(self.video, self.footage_pixels)
        return measure_motion(self.video, frames, cache=self.cache)

    @property
    def sound_tracks(self) -> list[SoundTrack]:
        """Those that are heard, the default one first."""
        sounds = self.video.source.sounds
        chosen = [track for track in sounds if track.number == self.sound_track]
        return chosen or sorted(sounds, key=lambda track: not track.default)

    @cached_property
    def power(self) -> Array:
        """The first track's mean square, fifty times a second; empty for a silent film."""
        if not self.sound_tracks:
            return np.zeros(0, np.float32)
        return read_power(self.video, self.sound_tracks[0], cache=self.cache)

    @cached_property
    def phrases(self) -> Array:
        """Rows of start and end, between which a cut would interrupt someone."""
        return read_phrases(self.video, self.sound_tracks, self.power, cache=self.cache)


def heard_once(
    find: Callable[Concatenate[Analysis, Given], Answer],
) -> Callable[Concatenate[Analysis, Given], Answer]:
    """Keep an answer about a video's words with its analysis, so that its warnings come once.

    It is not a fact, as it rests on files beside the video and on which models can be had.
    It also serves a dear fact that is asked for twice, as the cache may be turned off.
    """

    @wraps(find)
    def recall(analysis: Analysis, /, *args: Given.args, **kwargs: Given.kwargs) -> Answer:
        question = (find, analysis.video, analysis.sound_track, args, *kwargs.items())
        if question not in analysis.heard:
            analysis.heard[question] = find(analysis, *args, **kwargs)
        answer: Answer = analysis.heard[question]
        return answer

    return recall
