"""The backbone's features and the picture's sharpness, at chosen frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutdown.core import progress
from cutdown.core.arrays import Array, blocks, neighbours
from cutdown.core.errors import CutdownError
from cutdown.core.facts import fact
from cutdown.measure.change import is_same_picture
from cutdown.measure.quality import THUMBNAIL_SIDE, thumbnail_and_sharpness
from cutdown.measure.subject_motion import keep_for_motion
from cutdown.models.backbone import identity, load_backbone
from cutdown.models.runtime import Device
from cutdown.video.opening import Video
from cutdown.video.reader import Frame, read_in_parallel


@dataclass(frozen=True, eq=False)
class Samples:
    seconds: Array
    features: Array
    thumbnails: Array
    sharpness: Array
    damaged: Array
    """The times of frames that were asked for and could not be decoded."""

    @cached_property
    def still(self) -> Array:
        """Whether each sample shows the same picture as one a second before it or after it."""
        before, after = neighbours(self.seconds, 1.0)
        still = np.zeros(len(self.seconds), bool)
        for rows in blocks(len(still), 1024):
            for others in (before, after):
                still[rows] |= is_same_picture(self.thumbnails[rows], self.thumbnails[others[rows]])
        return still


@fact(version=1, depends_on=lambda video, frames, name: identity(name), tools=["device"])
def read_samples(video: Video, frames: Array, name: str, *, device: Device, cache: bool) -> Samples:
    """As the backbone of this name sees them."""
    backbone, source = load_backbone(name, device), video.source
    features = np.zeros((len(frames), backbone.width), np.float16)
    thumbnails = np.zeros((len(frames), THUMBNAIL_SIDE, THUMBNAIL_SIDE), np.uint8)
    sharpness = np.full(len(frames), np.nan)

    def describe(batch: Iterator[Frame]) -> int:
        count = 0
        for frame in batch:
            if not frame.picture.is_corrupt:
                picture = backbone.picture(frame.picture, source)
                row = frames.searchsorted(frame.number)
                features[row] = backbone.embed(picture)
                thumbnails[row], sharpness[row] = thumbnail_and_sharpness(picture)
                keep_for_motion(frame, video)
                count += 1
        return count

    with progress.stage(f"Watching {source.path.name}", len(frames)) as advance:
        for count in read_in_parallel(video, frames, describe, rough=True):
            advance(count)
    seconds, damaged = video.index.seconds[frames], np.isnan(sharpness)
    if damaged.all():
        raise CutdownError(f"{source.path}: no picture can be decoded; the file is damaged")
    rows = ~damaged if damaged.any() else slice(None)  # a slice copies nothing
    return Samples(
        seconds[rows], features[rows], thumbnails[rows], sharpness[rows], damaged=seconds[damaged]
    )
