"""The one door to the facts about a video. Each is measured when first asked for, and cached."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cutdown import store
from cutdown.arrays import Array
from cutdown.measure.appearance import Samples, read_samples
from cutdown.measure.loudness import read_power
from cutdown.measure.sampling import sample_frames
from cutdown.measure.speech.phrases import find_phrases
from cutdown.models.backbone import MOBILENET
from cutdown.models.runtime import Device
from cutdown.video.opening import Video


@dataclass(frozen=True)
class Resources:
    """What the work may use. It never changes a result."""

    device: Device = "auto"
    cache: bool = True
    """Whether facts from earlier runs are read. New ones are stored either way."""


DEFAULT_RESOURCES = Resources()


@dataclass(eq=False)
class Analysis:
    video: Video
    resources: Resources = DEFAULT_RESOURCES
    footage_seconds: float | None = None
    """The length of all the footage, if this video is only a part of it."""
    backbone: str = MOBILENET
    """The network whose features `samples` holds."""

    @property
    def path(self) -> Path:
        return self.video.source.path

    @property
    def duration_seconds(self) -> float:
        return self.video.index.duration_seconds

    def stored(
        self, key: store.Key, measure: Callable[[], Mapping[str, Array]]
    ) -> Mapping[str, Array]:
        """Arrays about this video, from the cache or else measured.

        `key` names the fact, its version, and each setting and model that it depends on.
        """
        return store.cached((*key, self.video.source.version), measure, read=self.resources.cache)

    @cached_property
    def samples(self) -> Samples:
        """What the picture looks like, every few seconds."""
        return self.samples_at(sample_frames(self.video, self.footage_seconds), self.backbone)

    def samples_at(self, frames: Array, backbone: str = MOBILENET) -> Samples:
        """What the frames with these numbers look like."""
        device, cache = self.resources.device, self.resources.cache
        return read_samples(self.video, frames, backbone, device=device, cache=cache)

    @cached_property
    def power(self) -> Array:
        """The sound's mean square amplitude, fifty times a second; empty for a silent film."""
        return read_power(self.video, cache=self.resources.cache)

    @cached_property
    def phrases(self) -> Array:
        """Rows of start and end, between which a cut would interrupt someone."""
        return find_phrases(self.power)
