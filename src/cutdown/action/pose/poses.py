"""The players' joints through a video, cached, as one unbroken take after another."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import numpy as np

from cutdown.action.pose import settings
from cutdown.action.pose.blazepose import JOINT_VALUES, JOINTS, PLACE, Region
from cutdown.action.pose.facing import towards_camera, unflipped
from cutdown.action.pose.roles import Player, is_at_other_end
from cutdown.action.pose.search import Look
from cutdown.action.pose.tracking import follow, look_at
from cutdown.core.arrays import Array
from cutdown.core.facts import fact
from cutdown.core.progress import stage
from cutdown.core.threads import ahead, cores
from cutdown.measure.analysis import Analysis
from cutdown.models import pose_models
from cutdown.video.reader import Reader

_MOST_WAITING_PIXELS = 4e7
_PLAYERS = get_args(Player)


@dataclass(frozen=True, eq=False)
class PlayerTake:
    """One person, without a break: a row for each frame in which they were found."""

    player: Player
    shot: int
    seconds: Array
    joints: Array
    """As `Body.joints`, but with places in units of the picture's height."""
    regions: Array
    """The fields of each `Region`, in pixels."""
    is_partner: bool = False
    """Whether they play at the near end beside the near player."""

    @property
    def usual_region(self) -> Region:
        return Region(*np.median(self.regions, axis=0).tolist())

    @property
    def faces_camera(self) -> bool:
        return bool(towards_camera(self.joints).mean() > 0)


class _PoseTable(NamedTuple):
    """A row for each pose. The other columns are as a take has them."""

    seconds: Array
    people: Array
    """The numbers of the role, the shot and the take; and 1 for a partner."""
    joints: Array
    regions: Array


def read_takes(
    analysis: Analysis, frames: Array, player: Player = "near", *, partners: bool = False
) -> list[PlayerTake]:
    """The takes in these frames. With "far" come the near player's too."""
    found, takes = _follow_players(analysis, frames, player, partners), []
    for rows in _unbroken_runs(found.seconds, found.people):
        role, shot, _, is_partner = found.people[rows[0]].tolist()
        columns = found.seconds[rows], found.joints[rows], found.regions[rows]
        takes.append(PlayerTake(_PLAYERS[role], shot, *columns, bool(is_partner)))
    takes = [_with_true_role(take, takes) for take in takes]
    return [
        replace(take, joints=unflipped(take.seconds, take.joints, faces_camera=is_far))
        for take in takes
        if not (is_far := take.player == "far") or player == "far"
    ]


def in_picture_heights(joints: Array, height: int) -> Array:
    scaled = joints.copy()
    scaled[..., PLACE] /= height
    return scaled.astype(np.float16)


def _unbroken_runs(seconds: Array, people: Array) -> list[Array]:
    if not len(seconds):
        return []
    role, shot, take, is_partner = people.T
    rows = np.lexsort((seconds, take, shot, is_partner, role))
    is_other = np.diff(people[rows], axis=0).any(axis=1)
    is_late = np.diff(seconds[rows]) > settings.TRACKER.longest_gap_seconds
    return np.split(rows, np.flatnonzero(is_other | is_late) + 1)


def _with_true_role(take: PlayerTake, takes: list[PlayerTake]) -> PlayerTake:
    """While the near player is out of sight, the far one is the nearest person, but is still far.

    It shows afterwards: they face someone who, in the same shot, has their back to the camera.
    """
    if take.player != "near" or not take.faces_camera:
        return take
    rules = settings.TRACKER
    least_frames = max(rules.block_frames, rules.least_front_share * len(take.seconds))
    fronts = (
        other
        for other in takes
        if (other.player, other.shot) == ("near", take.shot)
        and not other.is_partner
        and len(other.seconds) >= least_frames
        and not other.faces_camera
    )
    if any(is_at_other_end(take.usual_region, front.usual_region) for front in fronts):
        return replace(take, player="far")
    return take


def _models_and_settings(*_: object) -> object:
    rules = settings.TRACKER, settings.SEARCH, settings.PARTNERS, settings.ROLES
    return pose_models.identity(), *rules


@fact(version=2, depends_on=_models_and_settings)
def _follow_players(
    analysis: Analysis, frames: Array, player: Player, partners: bool
) -> _PoseTable:
    video, source = analysis.video, analysis.video.source
    seconds, people, joints, regions = [], [], [], []
    # The tracker takes a block of frames at a time, and the decoder should not wait meanwhile.
    most_frames = 2 * settings.TRACKER.block_frames
    depth = int(np.clip(_MOST_WAITING_PIXELS / video.pixels_per_frame, 4, most_frames))
    with stage(f"Following the player in {source.path.name}", len(frames)) as advance:

        def looks() -> Generator[Look, None, None]:
            with Reader(video, rough=True) as reader:
                for frame in reader.frames(frames):
                    advance(1)
                    yield look_at(frame, source)

        decoded = ahead(looks(), depth) if cores() > 1 else looks()
        for seen in follow(decoded, source.size, player, partners=partners):
            seconds.append(seen.seconds)
            people.append((_PLAYERS.index(seen.player), seen.shot, seen.take, seen.is_partner))
            joints.append(in_picture_heights(seen.body.joints, source.size[1]))
            regions.append(seen.body.region)
    return _PoseTable(
        np.array(seconds),
        np.array(people, np.int32).reshape(-1, 4),
        np.array(joints, np.float16).reshape(-1, len(JOINTS), JOINT_VALUES),
        np.array(regions, np.float32).reshape(-1, len(Region._fields)),
    )
