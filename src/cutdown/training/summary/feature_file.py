"""The field's standard `.h5` of features: one group a video, as in `eccv16_dataset_*.h5`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np

from cutdown.arrays import Array, nearest
from cutdown.errors import CutdownError, cause
from cutdown.files import PathLike, atomic, check_input, check_outputs
from cutdown.measure.appearance import read_samples
from cutdown.measure.sampling import standard_picks
from cutdown.models.backbone import MOBILENET, UNNAMED, canonical
from cutdown.models.runtime import Device
from cutdown.rs_sum.embedding import embed, shot_starts
from cutdown.video.collection import find_videos
from cutdown.video.opening import open_video

SUFFIXES = (".h5", ".hdf5")


def extract_features(
    videos: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    backbone: str = MOBILENET,
    device: Device = "auto",
    cache: bool = True,
    force: bool = False,
) -> Path:
    """Write `video_1`, `video_2`… with features of every 15th frame, and shots by KTS."""
    paths, output = find_videos(videos), Path(output)
    check_outputs([output], sources=paths, force=force)
    with atomic(output) as draft, h5py.File(draft, "w") as file:
        file.attrs["backbone"] = canonical(backbone)
        for number, path in enumerate(paths, 1):
            video = open_video(path)
            picks, count = standard_picks(video.index), len(video.index.seconds)
            samples = read_samples(video, picks, backbone, device=device, cache=cache)
            features = samples.features[nearest(samples.seconds, video.index.seconds[picks])]
            starts = picks[shot_starts(embed(features))]
            lengths = np.diff(starts, append=count)
            file.create_group(f"video_{number}").update(
                features=features.astype(np.float32),
                picks=picks,
                n_frames=count,
                n_steps=len(picks),
                change_points=np.column_stack([starts, starts + lengths - 1]),
                n_frame_per_seg=lengths,
                fps=float(video.frame_rate),
                video_name=path.stem.encode(errors="replace"),
            )
    return output


@contextmanager
def open_h5(path: Path) -> Iterator[h5py.File]:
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


def read_features(path: Path) -> tuple[str, list[Array]]:
    with open_h5(path) as file:
        videos = [file[key]["features"][:] for key in file]
        (width,) = {video.shape[1] for video in videos}
        if not all(len(video) and np.isfinite(video).all() for video in videos):
            raise ValueError("some features are empty or not finite")
        return feature_name(file, width), videos
