"""The backbone's features and the picture's sharpness, at chosen frames."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutdown import progress
from cutdown.arrays import Array
from cutdown.errors import CutdownError
from cutdown.features.backbone import MOBILENET, canonical, load_backbone
from cutdown.features.quality import measure
from cutdown.features.runtime import Device
from cutdown.store import cached
from cutdown.video.reader import Frame, Video, read_in_parallel

_CACHE_VERSION = 1


@dataclass(frozen=True, eq=False)
class Samples:
    seconds: Array
    features: Array
    thumbnails: Array
    sharpness: Array
    damaged: Array
    """The times of frames that were asked for and could not be decoded."""


def read_samples(
    video: Video,
    frames: Array,
    backbone: str = MOBILENET,
    *,
    device: Device = "auto",
    cache: bool = True,
) -> Samples:
    key = ("samples", _CACHE_VERSION, video.source.version, canonical(backbone), frames.tobytes())
    return Samples(**cached(key, lambda: _compute(video, frames, backbone, device), read=cache))


def _compute(video: Video, frames: Array, name: str, device: Device) -> dict[str, Array]:
    backbone, source = load_backbone(name, device), video.source

    def describe(batch: Iterator[Frame]) -> list[tuple[float, Array, Array, float]]:
        rows = []
        for frame in batch:
            if not frame.picture.is_corrupt:
                picture = backbone.picture(frame.picture, source)
                features = backbone.embed(picture).astype(np.float16)
                rows.append((frame.seconds, features, *measure(picture)))
        return rows

    rows = []
    with progress.stage(f"Watching {source.path.name}", len(frames)) as advance:
        for batch in read_in_parallel(video, frames, describe, rough=True):
            rows += batch
            advance(len(batch))
    if not rows:
        raise CutdownError(f"{source.path}: no picture can be decoded; the file is damaged")
    columns = zip(*sorted(rows, key=lambda row: row[0]), strict=True)
    names = ("seconds", "features", "thumbnails", "sharpness")
    arrays = {name: np.array(column) for name, column in zip(names, columns, strict=True)}
    return arrays | {"damaged": np.setdiff1d(video.index.seconds[frames], arrays["seconds"])}
