"""Groups clips by scene, so that a model is never tested on a court that it was trained on."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from cutdown.arrays import Array, spread, unit_rows
from cutdown.video.opening import Video
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Reader

_SAME_SCENE = 0.35
_LEVELS = 6


def scene_signature(video: Video) -> Array:
    """The colours of the picture's top, middle and bottom, which a player hardly changes."""
    with Reader(video, rough=True) as reader:
        frames = reader.frames(spread(len(video.index.seconds), 3)[:2])
        pictures = np.array([to_rgb(frame.picture, video.source, (48, 48)) for frame in frames])
    cells = (pictures.astype(int) * _LEVELS // 256).reshape(
        -1, 3, 16 * 48, 3
    ) @ _LEVELS ** np.arange(3)
    counts = [np.bincount(cells[:, band].ravel(), minlength=_LEVELS**3) for band in range(3)]
    return unit_rows(np.sqrt(np.concatenate(counts) + 1e-6))


def scene_groups(signatures: Array) -> Array:
    """Merging two scenes only makes the test harder, so the threshold leans that way."""
    return np.asarray(fcluster(linkage(signatures, "average", "cosine"), _SAME_SCENE, "distance"))
