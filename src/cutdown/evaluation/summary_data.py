"""TVSum and SumMe: the standard `.h5`, their splits, and other people's frame scores."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml  # type: ignore[import-untyped, unused-ignore]
from scipy.stats import rankdata

from cutdown.core.arrays import Array, standardize
from cutdown.core.errors import CutdownError
from cutdown.core.files import read_text
from cutdown.measure.analysis import Analysis
from cutdown.measure.appearance import Samples
from cutdown.models.backbone import MOBILENET
from cutdown.summary.frame_cues import cues
from cutdown.training.summary.feature_file import (
    feature_name,
    is_feature_file,
    open_h5,
    video_features,
)
from cutdown.video.opening import open_video

_USUAL_FRAME_RATE = 30
"""The field's files do not state one."""
_DRAWN_FOLDS = 5
_YAML_SUFFIXES = (".yml", ".yaml")
_CENTRED_SHARE = 0.05
"""Features whose means lie within this share of their deviation from zero have been centred."""


class Split(NamedTuple):
    train_keys: list[str]
    test_keys: list[str]


@dataclass(eq=False)
class RatedVideo:
    picks: Array
    """The numbers of the frames that have features."""
    seconds: Array
    shots: Array
    """First and last frame of each: inclusive, as the field's files have them."""
    user_summaries: Array
    """People × frames: whether each chose each."""
    ratings: Array
    """Raters × picks. Where the file has no one's own scores, one row: their mean."""
    path: Path | None
    """A video of the picks alone, if the dataset has one."""
    stored_features: Array | None

    @property
    def frame_count(self) -> int:
        return int(self.user_summaries.shape[1])

    @property
    def has_own_ratings(self) -> bool:
        return len(self.ratings) > 1

    @property
    def features(self) -> Array:
        return self._samples.features if self.stored_features is None else self.stored_features

    @cached_property
    def consensus(self) -> Array:
        """The mean of people's ranks, so that no one's use of the scale weighs more."""
        return np.asarray(standardize(rankdata(self.ratings, axis=1).T).mean(axis=1))

    @cached_property
    def cues(self) -> Array:
        thumbnails = self._samples.thumbnails if self.stored_features is None else None
        return cues(self.seconds, self.features, thumbnails)

    @cached_property
    def _samples(self) -> Samples:
        assert self.path
        return Analysis(open_video(self.path)).samples_at(np.arange(len(self.picks)))


@dataclass
class Dataset:
    name: str
    path: Path
    """Its `.h5` file."""
    features: str
    """The name of the backbone."""
    videos: dict[str, RatedVideo]

    @property
    def shared_axes(self) -> bool:
        """Features reduced one video at a time are centred in each, and mean nothing across."""
        return not all(_is_centred(video.stored_features) for video in self.videos.values())

    @property
    def split_files(self) -> dict[str, Path]:
        """The split files beside the data, by their kind."""
        kinds = ("standard", "disjoint")
        paths = {kind: self.path.with_name(f"splits_{kind}.json") for kind in kinds}
        return {kind: path for kind, path in paths.items() if path.exists()}


def _is_centred(features: Array | None) -> bool:
    if features is None:
        return False
    return bool(np.abs(features.mean(axis=0)).mean() <= _CENTRED_SHARE * features.std())


def load_dataset(name: str, data: Path) -> Dataset:
    """`data` is an `.h5` file or its folder. Videos without features lie in `videos/` beside it."""
    path = find_h5(name, data)
    with open_h5(path) as file:
        videos = {key: _read_video(file[key], video_path(path, key)) for key in file}
        if not videos:
            raise ValueError("it holds no videos")
        stored = next(iter(videos.values())).stored_features
        features = MOBILENET if stored is None else feature_name(file, stored.shape[1])
    return Dataset(name, path, features, videos)


def find_h5(name: str, data: Path) -> Path:
    if not data.is_dir():
        return data
    files = sorted(filter(is_feature_file, data.iterdir()))
    files = [file for file in files if name in file.name.lower()] or files
    if len(files) != 1:
        raise CutdownError(f"{data}: holds {len(files)} .h5 files; name the one for {name}")
    return files[0]


def video_path(h5_path: Path, key: str) -> Path:
    return h5_path.parent / "videos" / f"{key}.mp4"


def _read_video(group: Any, path: Path) -> RatedVideo:
    picks = group["picks"][:].astype(int)
    if "features" not in group and not path.exists():
        raise ValueError(f"{group.name} has no features, and there is no {path}")
    frame_rate = group["fps"][()] if "fps" in group else _USUAL_FRAME_RATE
    if "user_scores" in group:
        ratings = group["user_scores"][:][:, picks]
    else:
        ratings = group["gtscore"][:][None]
    return RatedVideo(
        picks=picks,
        seconds=picks / frame_rate,
        shots=group["change_points"][:].astype(int),
        user_summaries=group["user_summary"][:] > 0,
        ratings=ratings,
        path=path if path.exists() else None,
        stored_features=video_features(group).astype(np.float32) if "features" in group else None,
    )


def default_splits(dataset: Dataset) -> dict[str, list[Split]]:
    """Those beside the data, by their kind. Disjoint folds are drawn if there are none."""
    splits = {kind: read_splits(path, dataset) for kind, path in dataset.split_files.items()}
    if "disjoint" not in splits:
        keys = np.random.default_rng(0).permutation(sorted(dataset.videos)).tolist()
        folds = [keys[first::_DRAWN_FOLDS] for first in range(min(_DRAWN_FOLDS, len(keys)))]
        splits["disjoint"] = [Split([k for k in keys if k not in fold], fold) for fold in folds]
    return splits


def read_splits(path: Path, dataset: Dataset) -> list[Split]:
    """JSON, as PGL-SUM and RS-SUM have it, or YAML, as DSNet does."""
    is_yaml = path.suffix.lower() in _YAML_SUFFIXES
    parse, language = (yaml.safe_load, "YAML") if is_yaml else (json.loads, "JSON")
    not_splits = f'{path}: is not a {language} list of {{"train_keys", "test_keys"}}'
    try:
        written = [
            Split(list(split["train_keys"]), list(split["test_keys"]))
            for split in parse(read_text(path))
        ]
    except (ValueError, KeyError, TypeError, yaml.YAMLError) as error:
        raise CutdownError(not_splits) from error
    if not written:
        raise CutdownError(not_splits)
    # Every dataset has a video_1, so another's keys would pass for this one's.
    files = {str(name).rpartition("/")[0] for train, test in written for name in train + test}
    if len(files) > 1:
        raise CutdownError(f"{path}: names videos of {len(files)} datasets; only one can be used")
    splits = [Split(list(map(_key, train)), list(map(_key, test))) for train, test in written]
    for number, (train, test) in enumerate(splits, 1):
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
        parts = data if isinstance(data, list) else [data]
        by_split = [_parse_scores(part.get("scores", part)) for part in parts]
    except (ValueError, AttributeError, TypeError) as error:
        raise CutdownError(f'{path}: is not JSON of the form {{"video_1": [0.2, …]}}') from error
    if not by_split or not all(by_split):
        raise CutdownError(f"{path}: holds no scores")
    for by_video in by_split:
        for key, scores in by_video.items():
            if key not in dataset.videos:
                raise CutdownError(f"{path}: names {key}, which the data lacks")
            video = dataset.videos[key]
            pick_count, frame_count = len(video.picks), video.frame_count
            if len(scores) not in (pick_count, frame_count) or not np.isfinite(scores).all():
                raise CutdownError(
                    f"{path}: {key} needs {pick_count} finite scores, "
                    f"or {frame_count} for every frame"
                )
    return by_split


def _parse_scores(by_video: dict[str, Any]) -> dict[str, Array]:
    return {_key(name): np.array(scores, float).ravel() for name, scores in by_video.items()}


def _key(name: object) -> str:
    """Some groups put the file's path before each key."""
    return str(name).rpartition("/")[2]
