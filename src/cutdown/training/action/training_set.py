"""What an action model learns from: labelled clips, marked footage, and footage with no action."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cutdown.action.features import FeatureSet
from cutdown.action.tracks import Track
from cutdown.core.arrays import Array


class Mark(NamedTuple):
    """One action in continuous footage."""

    player: str
    seconds: float
    label: str
    """One of the model's, or a side alone, such as "forehand_side"."""
    left_handed: bool


@dataclass(frozen=True, eq=False)
class MarkedVideo:
    """Every action of each player who has a mark is marked, so the rest of their time has none."""

    path: Path
    match: str
    marks: list[Mark]
    tracks: list[Track]
    aspect: float


@dataclass(frozen=True)
class TrainingSet:
    clips: list[Track]
    answers: Array
    """The number of each clip's label."""
    labels: list[str]
    features: FeatureSet
    distant_clips: list[Track] | None = None
    """Each clip as the pose model would find it from afar."""
    marked: Sequence[MarkedVideo] = ()
    background: Sequence[Track] = ()
    groups: Array | None = None
    """The number of each clip's player or scene, if known."""

    def only(self, numbers: Array) -> "TrainingSet":
        """With just these clips."""
        distant = self.distant_clips and [self.distant_clips[number] for number in numbers]
        clips = [self.clips[number] for number in numbers]
        groups = None if self.groups is None else self.groups[numbers]
        answers = self.answers[numbers]
        return replace(self, clips=clips, distant_clips=distant, answers=answers, groups=groups)

    def in_steps(self, steps: int) -> "TrainingSet":
        return replace(self, features=replace(self.features, steps=steps))

    def without(self, matches: Collection[str]) -> "TrainingSet":
        return replace(self, marked=[video for video in self.marked if video.match not in matches])
