"""TVSum and SumMe: the standard `.h5`, their splits, and other people's frame scores."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import rankdata

from cutdown.arrays import Array, standardize
from cutdown.errors import CutdownError
from cutdown.files import read_text
from cutdown.measure.appearance import read_samples
from cutdown.models.backbone import MOBILENET
from cutdown.summary.cues import cues
from cutdown.training.summary.feature_file import SUFFIXES, feature_name, open_h5
from cutdown.video.opening import open_video

Split = tuple[list[str], list[str]]
"""Training keys and test keys."""


@dataclass(eq=False)
class RatedVideo:
    picks: Array
    seconds: Array
    shots: Array
    """First and last frame of each: inclusive, as the field's files have them."""
    user_summaries: Array
    ratings: Array
    """Raters × picks. Where the file has no one's own scores, one row: their mean."""
    path: Path | None
    stored_features: Array | None

    @cached_property
    def _looks(self) -> tuple[Array, Array | None]:
        if self.stored_features is not None:
            return self.stored_features, None
        assert self.path
        samples = read_samples(open_video(self.path), np.arange(len(self.picks)))
        return samples.features, samples.thumbnails

    @property
    def features(self) -> Array:
        return self._looks[0]

    @cached_property
    def consensus(self) -> Array:
        """The mean of people's ranks, so that no one's use of the scale weighs more."""
        return np.asarray(standardize(rankdata(self.ratings, axis=1).T).mean(axis=1))

    @cached_property
    def cues(self) -> Array:
        return cues(self.seconds, *self._looks)


@dataclass
class Dataset:
    name: str
    folder: Path
    features: str
    videos: dict[str, RatedVideo]

    @property
    def shared_axes(self) -> bool:
        """Features reduced one video at a time are centred in each, and mean nothing across."""
        stored = [v.stored_features for v in self.videos.values() if v.stored_features is not None]
        return not stored or any(np.abs(f.mean(axis=0)).mean() > 0.05 * f.std() for f in stored)


def load_dataset(name: str, data: Path) -> Dataset:
    files = sorted(f for f in data.iterdir() if f.suffix in SUFFIXES) if data.is_dir() else [data]
    files = [file for file in files if name in file.name.lower()] or files
    if len(files) != 1:
        raise CutdownError(f"{data}: holds {len(files)} .h5 files; name the one for {name}")
    with open_h5(files[0]) as file:
        videos = {key: _video(file[key], files[0].parent / "videos" / f"{key}.mp4") for key in file}
        stored = next(iter(videos.values())).stored_features
        features = MOBILENET if stored is None else feature_name(file, stored.shape[1])
    return Dataset(name, files[0].parent, features, videos)


def _video(group: Any, path: Path) -> RatedVideo:
    picks = group["picks"][:].astype(int)
    if "features" not in group and not path.exists():
        raise ValueError(f"{group.name} has no features, and there is no {path}")
    return RatedVideo(
        picks=picks,
        seconds=picks / (group["fps"][()] if "fps" in group else 30),
        shots=group["change_points"][:].astype(int),
        user_summaries=group["user_summary"][:] > 0,
        ratings=group["user_scores"][:][:, picks]
        if "user_scores" in group
        else group["gtscore"][:][None],
        path=path if path.exists() else None,
        stored_features=group["features"][:].astype(np.float32) if "features" in group else None,
    )


def default_splits(dataset: Dataset) -> dict[str, list[Split]]:
    """The split files beside the data. Disjoint folds are drawn if there is none."""
    files = {name: dataset.folder / f"splits_{name}.json" for name in ("standard", "disjoint")}
    splits = {name: read_splits(path, dataset) for name, path in files.items() if path.exists()}
    keys = np.random.default_rng(0).permutation(sorted(dataset.videos)).tolist()
    drawn = [
        ([k for k in keys if k not in keys[n::5]], keys[n::5]) for n in range(min(5, len(keys)))
    ]
    return splits | {"disjoint": splits.get("disjoint", drawn)}


def read_splits(path: Path, dataset: Dataset) -> list[Split]:
    try:
        splits = [
            ([_key(k) for k in split["train_keys"]], [_key(k) for k in split["test_keys"]])
            for split in json.loads(read_text(path))
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise CutdownError(
            f'{path}: is not a JSON list of {{"train_keys", "test_keys"}}'
        ) from error
    for number, (train, test) in enumerate(splits or [([], [])], 1):
        if unknown := {*train, *test} - dataset.videos.keys():
            raise CutdownError(f"{path}: split {number} names {min(unknown)}, which the data lacks")
        if not train or not test or set(train) & set(test):
            raise CutdownError(
                f"{path}: split {number} needs training and test videos, none in both"
            )
    return splits


def read_scores(path: Path, dataset: Dataset) -> list[dict[str, Array]]:
    """`{video: scores}`, or a list of them, one a split, each maybe under "scores"."""
    try:
        data = json.loads(read_text(path))
        parts = [part.get("scores", part) for part in (data if isinstance(data, list) else [data])]
        runs = [{_key(k): np.array(v, float).ravel() for k, v in part.items()} for part in parts]
    except (ValueError, AttributeError, TypeError) as error:
        raise CutdownError(f'{path}: is not JSON of the form {{"video_1": [0.2, …]}}') from error
    if not runs or not all(runs):
        raise CutdownError(f"{path}: holds no scores")
    for run in runs:
        for key, scores in run.items():
            if key not in dataset.videos:
                raise CutdownError(f"{path}: names {key}, which the data lacks")
            video = dataset.videos[key]
            sizes = len(video.picks), video.user_summaries.shape[1]
            if len(scores) not in sizes or not np.isfinite(scores).all():
                raise CutdownError(
                    f"{path}: {key} needs {sizes[0]} finite scores, or {sizes[1]} for every frame"
                )
    return runs


def _key(name: object) -> str:
    """Some groups put the file's path before each key."""
    return str(name).rpartition("/")[2]
