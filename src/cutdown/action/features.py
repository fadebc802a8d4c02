"""Which features a model uses, and reading them from a video as tracks."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutdown.action.pose import settings
from cutdown.action.pose.distant import distant_joints
from cutdown.action.pose.poses import PlayerTake, read_takes
from cutdown.action.pose.roles import Player
from cutdown.action.tracks import STEPS, Track
from cutdown.core.arrays import Array, nearest, spread
from cutdown.core.errors import UsageError
from cutdown.core.files import PathLike
from cutdown.measure.analysis import Analysis, Resources
from cutdown.measure.sampling import frames_every
from cutdown.models import pose_models
from cutdown.models.backbone import load_backbone
from cutdown.video.opening import open_video

Features = Literal["pose", "appearance", "both"]

_CLIP_RATE, _MOST_CLIP_FRAMES = 15, 150
_LEAST_SHARE_IN_VIEW = 0.2
_GAP_STEPS = 2.5
"""Frames that are sampled sparsely connect across this many of their usual steps."""


def analyse(path: PathLike, resources: Resources) -> Analysis:
    """Open a video in which to look for actions. Sound alone is refused."""
    video = open_video(path, cache=resources.cache, photos=False)
    video.source.require_picture()
    return Analysis(video, resources)


@dataclass(frozen=True)
class FeatureSet:
    pose: bool
    backbone: str | None
    steps: int = STEPS
    """The moments in a window. Only a model that cannot spot may have more than the usual."""

    @classmethod
    def named(cls, name: str, steps: int = STEPS) -> "FeatureSet":
        parts = name.split("+")
        backbones = [part for part in parts if part != "pose"]
        return cls("pose" in parts, backbones[0] if backbones else None, steps)

    @property
    def name(self) -> str:
        """As a model's card has it: "pose", a backbone's name, or both with a plus."""
        if self.pose and self.backbone:
            return f"pose+{self.backbone}"
        return self.backbone or "pose"

    @property
    def kind(self) -> Features:
        if not self.pose:
            return "appearance"
        return "both" if self.backbone else "pose"

    @property
    def hands(self) -> int:
        """Only joints can be mirrored into a player of the other hand."""
        return 2 if self.pose else 1

    def check_player(self, player: str, left_handed: bool, model: object) -> None:
        """Without poses, a model can neither tell players apart nor mirror one."""
        if not self.pose and (left_handed or player != "near"):
            option = "`left_handed`" if left_handed else f'`player="{player}"`'
            raise UsageError(f"{option} needs a model that uses pose; {model} does not")

    def load_models(self, resources: Resources) -> None:
        if self.pose:
            pose_models.load()
        if self.backbone:
            load_backbone(self.backbone, resources.device)

    def read(self, analysis: Analysis, frames: Array, player: Player = "near") -> list[Track]:
        """One track for each stretch in which the same person, if any is needed, stays in view.

        With "far" come the near player's tracks too, and with those their partners'.
        """
        if self.pose:
            return self._tracks(
                analysis, frames, read_takes(analysis, frames, player, partners=True)
            )
        seconds = analysis.video.index.seconds[frames]
        steps = np.diff(seconds, prepend=seconds[0])
        longest = max(settings.TRACKER.longest_gap_seconds, _GAP_STEPS * float(np.median(steps)))
        stretches = np.split(seconds, np.flatnonzero(steps > longest))
        return self._with_appearance(analysis, frames, [Track(own) for own in stretches])

    def read_clip(self, analysis: Analysis, player: Player = "near") -> Track | None:
        """The clip's longest track; None if the player is not in view for a fifth of the clip."""
        views = self.read_views(analysis, player, distant=False)
        return views[0] if views else None

    def read_views(
        self, analysis: Analysis, player: Player = "near", *, distant: bool = True
    ) -> list[Track]:
        """As `read_clip`; then, with pose, the same track as it would be found from afar."""
        frames = self._clip_frames(analysis)
        if not self.pose:
            return [max(self.read(analysis, frames), key=lambda track: len(track.seconds))]
        takes = [take for take in read_takes(analysis, frames, player) if take.player == player]
        take = max(takes, key=lambda take: len(take.seconds), default=None)
        if take is None or len(take.seconds) < _LEAST_SHARE_IN_VIEW * len(frames):
            return []
        (track,) = self._tracks(analysis, frames, [take])
        if not distant:
            return [track]
        return [track, replace(track, joints=distant_joints(analysis, take))]

    def _clip_frames(self, analysis: Analysis) -> Array:
        index = analysis.video.index
        step_seconds = max(1 / _CLIP_RATE, index.duration_seconds / _MOST_CLIP_FRAMES)
        frames = frames_every(index, step_seconds)
        if self.pose and len(frames) >= STEPS:
            return frames
        return spread(len(index.seconds), self.steps)

    def _tracks(self, analysis: Analysis, frames: Array, takes: list[PlayerTake]) -> list[Track]:
        tracks = [
            Track(take.seconds, take.joints, None, take.player, take.shot, take.is_partner)
            for take in takes
        ]
        return self._with_appearance(analysis, frames, tracks)

    def _with_appearance(
        self, analysis: Analysis, frames: Array, tracks: list[Track]
    ) -> list[Track]:
        if not self.backbone or not tracks:
            return tracks
        samples = analysis.samples_at(frames, self.backbone)
        return [
            replace(track, appearance=samples.features[nearest(samples.seconds, track.seconds)])
            for track in tracks
        ]
