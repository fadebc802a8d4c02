"""One player's joints through a video, cached."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from cutdown import progress
from cutdown.arrays import Array
from cutdown.models import pose_models
from cutdown.pose.blazepose import JOINTS
from cutdown.pose.facing import unflipped
from cutdown.pose.tracking import BLOCK_FRAMES, Look, Player, Tracker, look_at
from cutdown.store import cached
from cutdown.threads import ahead, cores
from cutdown.video.opening import Video
from cutdown.video.reader import Reader

_CACHE_VERSION = 1
_MOST_WAITING_PIXELS = 4e7


@dataclass(frozen=True, eq=False)
class Poses:
    """A row for each frame in which the player was found."""

    seconds: Array
    takes: Array
    joints: Array
    """As `Body.joints`, but with places in the picture in units of its height."""


def read_poses(
    video: Video, frames: Array, player: Player = "near", *, cache: bool = True
) -> Poses:
    key = ("poses", _CACHE_VERSION, video.source.version, player, frames.tobytes())
    poses = cached(key, lambda: _compute(video, frames, player), read=cache)
    return Poses(poses["seconds"], poses["takes"], unflipped(poses["seconds"], poses["joints"]))


def _compute(video: Video, frames: Array, player: Player) -> dict[str, Array]:
    pose_models.load()
    source = video.source
    seconds, takes = np.zeros(len(frames)), np.zeros(len(frames), np.int32)
    joints = np.zeros((len(frames), len(JOINTS), 6), np.float16)
    units = np.array([1, 1, 1, source.size[1], source.size[1], 1])
    # The tracker takes a block of frames at a time, and the decoder should not wait meanwhile.
    depth = int(np.clip(_MOST_WAITING_PIXELS / video.pixels_per_frame, 4, 2 * BLOCK_FRAMES))
    with progress.stage(f"Following the player in {source.path.name}", len(frames)) as advance:

        def looks() -> Generator[Look, None, None]:
            with Reader(video, rough=True) as reader:
                for frame in reader.frames(frames):
                    advance(1)
                    yield look_at(frame, source)

        count = 0
        for sighting in Tracker(source.size, player).follow(
            ahead(looks(), depth) if cores() > 1 else looks()
        ):
            seconds[count], takes[count] = sighting.seconds, sighting.take
            joints[count] = sighting.joints / units
            count += 1
    return {"seconds": seconds[:count], "takes": takes[:count], "joints": joints[:count]}
