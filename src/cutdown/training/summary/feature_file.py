"""The field's standard `.h5` of features: one group a video, as in `eccv16_dataset_*.h5`."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np

from cutdown.core.arrays import Array, nearest, unit_rows
from cutdown.core.errors import CutdownError, cause
from cutdown.core.files import PathLike, as_path, check_input
from cutdown.core.guard import Guard
from cutdown.core.progress import ProgressCallback, reporting
from cutdown.measure.analysis import Analysis, Resources
from cutdown.measure.sampling import standard_picks
from cutdown.models.backbone import MOBILENET, UNNAMED, canonical
from cutdown.models.runtime import Device
from cutdown.rs_sum.embedding import embed, shot_starts
from cutdown.video.collection import find_videos
from cutdown.video.opening import open_video

log = logging.getLogger(__name__)

SUFFIXES = (".h5", ".hdf5")
_NORMS = "feature_norms"
"""DSNet expects rows of unit length, and a reconstructor the backbone's own. This has both."""
_NO_LABELS = "zeros, as no one has scored these frames"


def extract_features(
    videos: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    backbone: str = MOBILENET,
    device: Device = "auto",
    cache: bool = True,
    force: bool = False,
    progress: ProgressCallback | None = None,
) -> Path:
    """Write `video_1`, `video_2`… with features of every 15th frame, and shots by KTS.

    Rows of `features` have unit length; `feature_norms` has the lengths that they had. `gtscore`
    is there only because others' readers require it: it holds zeros, not labels.

    Args:
        videos: Files, folders or patterns. One that cannot be read is an error.
        output: The `.h5` file to write.
        backbone: The network that describes each frame: "mobilenet", "inception", "googlenet" or
            any timm name.
        device: Where it runs: "auto", "cpu" or "cuda".
        cache: Whether features from earlier runs are used.
        force: Whether an existing `output` is replaced.
        progress: Told how far the work has come; it may cancel.

    Returns:
        The path of the file.
    """
    output, resources = as_path(output), Resources(device, cache)
    with reporting(progress):
        paths = find_videos(videos)
        with Guard(paths, force=force).write(output) as draft, h5py.File(draft, "w") as file:
            file.attrs["backbone"] = canonical(backbone)
            for number, path in enumerate(paths, 1):
                video = open_video(path, cache=cache, photos=False)
                fields = _describe(Analysis(video, resources), backbone)
                name = path.stem.encode(errors="replace")
                group = file.create_group(f"video_{number}")
                group.update(fields, video_name=name)
                group["gtscore"].attrs["placeholder"] = _NO_LABELS
    return output


def _describe(analysis: Analysis, backbone: str) -> dict[str, Array | float]:
    index = analysis.video.index
    picks, frame_count = standard_picks(index), len(index.seconds)
    samples = analysis.samples_at(picks, backbone)
    if len(samples.damaged):
        log.warning(
            "%s: %d of %d frames could not be decoded, and have their neighbours' features",
            analysis.path,
            len(samples.damaged),
            len(picks),
        )
    features = samples.features[nearest(samples.seconds, index.seconds[picks])].astype(np.float32)
    starts = picks[shot_starts(embed(features))]
    lengths = np.diff(starts, append=frame_count)
    return {
        "features": unit_rows(features),
        _NORMS: np.linalg.norm(features, axis=1),
        "gtscore": np.zeros(len(picks), np.float32),
        "picks": picks,
        "n_frames": frame_count,
        "n_steps": len(picks),
        "change_points": np.column_stack([starts, starts + lengths - 1]),
        "n_frame_per_seg": lengths,
        "fps": float(analysis.video.frame_rate),
    }


def is_feature_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


@contextmanager
def open_h5(path: Path) -> Iterator[h5py.File]:
    """What a missing or misshapen field raises inside the block becomes one clear error."""
    check_input(path)
    try:
        with h5py.File(path, "r") as file:
            yield file
    except (OSError, KeyError, TypeError, ValueError, IndexError) as error:
        raise CutdownError(
            f"{path}: is not a feature file in the standard layout: {cause(error)}"
        ) from error


def feature_name(file: h5py.File, width: int) -> str:
    """Others' files do not say which network made them, so they match only their own width."""
    return str(file.attrs.get("backbone", f"{UNNAMED} {width}-wide"))


def video_features(group: h5py.Group) -> Array:
    """One video's features, at the lengths that the backbone gave them if the file says."""
    features: Array = group["features"][:]
    if _NORMS in group:
        features = features * group[_NORMS][:][:, None]
    return features


def read_features(path: Path) -> tuple[str, list[Array]]:
    """The name of the file's features, and each video's."""
    with open_h5(path) as file:
        videos = [video_features(file[key]) for key in file]
        widths = {video.shape[1] for video in videos}
        if len(widths) != 1:
            raise ValueError("its features differ in width" if videos else "it holds no videos")
        if not all(len(video) and np.isfinite(video).all() for video in videos):
            raise ValueError("some features are empty or not finite")
        return feature_name(file, widths.pop()), videos
