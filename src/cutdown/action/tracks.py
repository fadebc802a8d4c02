"""A track: what a model sees of one unbroken stretch of video, as values over time."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutdown.arrays import Array, nearest, spread
from cutdown.measure.appearance import read_samples
from cutdown.measure.sampling import frames_every
from cutdown.models import pose_models
from cutdown.models.backbone import load_backbone
from cutdown.models.runtime import Device
from cutdown.pose.blazepose import JOINTS
from cutdown.pose.poses import read_poses
from cutdown.pose.tracking import Player
from cutdown.video.opening import Video

Features = Literal["pose", "appearance", "both"]

POSE_WIDTH = len(JOINTS) * 6
STEPS = 16
_LONGEST_GAP_SECONDS = 1.1
_CLIP_RATE, _MOST_CLIP_FRAMES = 15, 150


@dataclass(frozen=True, eq=False)
class Track:
    seconds: Array
    values: Array
    """Times × values: the joints, if pose is used, then the backbone's features, if they are."""

    @property
    def duration(self) -> float:
        return max(float(self.seconds[-1] - self.seconds[0]), 1e-3)

    @property
    def middle(self) -> float:
        return float(self.seconds[0] + self.seconds[-1]) / 2

    def at(self, seconds: Array) -> Array:
        """Values at times of any shape, interpolated; past either end, the end is held."""
        places = np.interp(seconds, self.seconds, np.arange(len(self.seconds)))
        before = places.astype(int)
        after = np.minimum(before + 1, len(self.seconds) - 1)
        share = (places - before).astype(np.float32)[..., None]
        return np.asarray(self.values[before] * (1 - share) + self.values[after] * share)


@dataclass(frozen=True)
class Senses:
    """Which features a model uses."""

    pose: bool
    backbone: str | None

    @classmethod
    def named(cls, name: str) -> "Senses":
        parts = name.split("+")
        return cls("pose" in parts, next((part for part in parts if part != "pose"), None))

    @property
    def name(self) -> str:
        return "+".join(filter(None, ["pose" * self.pose, self.backbone]))

    @property
    def features(self) -> Features:
        return "appearance" if not self.pose else "both" if self.backbone else "pose"

    @property
    def hands(self) -> int:
        """Only joints can be mirrored into a player of the other hand."""
        return 2 if self.pose else 1

    def load_models(self, device: Device) -> None:
        if self.pose:
            pose_models.load()
        if self.backbone:
            load_backbone(self.backbone, device)

    def read(
        self, video: Video, frames: Array, player: Player, device: Device, cache: bool
    ) -> list[Track]:
        """One track for each stretch in which the same person, if any is needed, stays in view."""
        seconds, takes, parts = video.index.seconds[frames], np.zeros(len(frames)), []
        if self.pose:
            poses = read_poses(video, frames, player, cache=cache)
            seconds = poses.seconds
            takes = poses.takes
            parts = [poses.joints.reshape(-1, POSE_WIDTH)]
        if not len(seconds):
            return []
        if self.backbone:
            samples = read_samples(video, frames, self.backbone, device=device, cache=cache)
            parts.append(samples.features[nearest(samples.seconds, seconds)])
        longest = max(
            _LONGEST_GAP_SECONDS, 2.5 * float(np.median(np.diff(seconds, prepend=seconds[0])))
        )
        breaks = np.flatnonzero((np.diff(takes) != 0) | (np.diff(seconds) > longest)) + 1
        return list(map(Track, np.split(seconds, breaks), np.split(np.hstack(parts), breaks)))

    def read_clip(
        self, video: Video, player: Player = "near", device: Device = "auto", cache: bool = True
    ) -> Track | None:
        """The clip's longest track; None if no one is in view for a fifth of the clip."""
        index = video.index
        frames = frames_every(
            index, max(1 / _CLIP_RATE, index.duration_seconds / _MOST_CLIP_FRAMES)
        )
        if not self.pose or len(frames) < STEPS:
            frames = spread(len(index.seconds), STEPS)
        tracks = self.read(video, frames, player, device, cache)
        track = max(tracks, key=lambda track: len(track.seconds), default=None)
        return track if track and len(track.seconds) >= len(frames) / 5 else None


def window_times(centres: Array, spans: Array | float) -> Array:
    """Windows × `STEPS` times."""
    return np.asarray(centres[:, None] + np.multiply.outer(spans, np.linspace(-0.5, 0.5, STEPS)))
