"""From unlabelled footage to an RS-SUM model file."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError, UsageError, check_choice
from cutdown.core.files import PathLike, as_path
from cutdown.core.guard import Guard
from cutdown.core.progress import ProgressCallback, reporting
from cutdown.measure.analysis import Analysis, Resources
from cutdown.models.backbone import MOBILENET, canonical, load_backbone
from cutdown.models.runtime import Device
from cutdown.training.export import sealed, torch_device
from cutdown.training.summary import feature_file
from cutdown.training.summary.saved_run import SavedRun
from cutdown.training.summary.self_supervised import (
    PRESETS,
    PretrainRecipe,
    export_reconstructor,
    fit_reconstructor,
)
from cutdown.video.collection import as_paths, find_videos
from cutdown.video.opening import open_video

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pretrained:
    model: Path
    videos: int
    losses: list[float]
    """The mean training loss of each epoch."""


def pretrain(
    videos: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    preset: Literal["small", "paper", "authors"] = "small",
    epochs: int | None = None,
    backbone: str = MOBILENET,
    seed: int = 0,
    device: Device = "auto",
    cache: bool = True,
    force: bool = False,
    progress: ProgressCallback | None = None,
) -> Pretrained:
    """Train RS-SUM on unlabelled footage. The same call resumes a run that was stopped.

    Args:
        videos: Videos, folders or patterns of them, or `.h5` feature files. A video that cannot
            be read is left out with a warning, unless it is the only one.
        output: The model file to write. A checkpoint lies beside it until the run ends.
        preset: "small" is quick on a laptop; "paper" has the paper's sizes and settings;
            "authors" is the same, but masks as much as the authors' code does.
        epochs: Passes over the footage, if not the preset's.
        backbone: The network that describes the videos' frames: "mobilenet", "inception",
            "googlenet" or any timm name.
        seed: The same seed gives the same model.
        device: Where networks run: "auto", "cpu" or "cuda".
        cache: Whether features from earlier runs are used.
        force: Whether an existing `output` is replaced.
        progress: Told how far the work has come; it may cancel.

    Returns:
        The model's path, the number of videos that it saw, and each epoch's loss.
    """
    recipe, output = recipe_for(preset, epochs, seed), as_path(output)
    torch_device(device)  # a missing GPU is reported before the footage is read
    with reporting(progress):
        paths = _find_inputs(as_paths(videos))
        guard = Guard(paths, force=force)
        guard.check(output)
        saved_run = SavedRun(output.with_name(f"{output.name}.checkpoint"), guard)
        name, features = _gather(paths, canonical(backbone), Resources(device, cache))
        model, losses = fit_reconstructor(features, recipe, device, saved_run)
        frame_count = sum(map(len, features))
        provenance = {"videos": len(features), "frames": frame_count, "loss": losses[-1]}
        guard.write_bytes(output, sealed(export_reconstructor(model, name, recipe, provenance)))
        saved_run.remove()
    return Pretrained(output, len(features), losses)


def recipe_for(preset: str, epochs: int | None, seed: int) -> PretrainRecipe:
    check_choice("`preset`", preset, PRESETS)
    if epochs is not None and epochs < 1:
        raise UsageError("`epochs` must be at least 1")
    if seed < 0:
        raise UsageError("`seed` must be at least 0")
    return replace(PRESETS[preset], epochs=epochs or PRESETS[preset].epochs, seed=seed)


def _find_inputs(given: list[Path]) -> list[Path]:
    """A feature file in a folder may hold the very videos beside it, so it counts only if named."""
    for folder in filter(Path.is_dir, given):
        for path in sorted(filter(feature_file.is_feature_file, folder.rglob("*"))):
            if path not in given:
                log.warning("%s: passed over; name a feature file to train on it", path)
    return find_videos(given)


def _gather(paths: list[Path], backbone: str, resources: Resources) -> tuple[str, list[Array]]:
    """The name of the features, and each video's."""
    names, features = set(), []
    for path in paths:
        if feature_file.is_feature_file(path):
            name, videos = feature_file.read_features(path)
            names.add(name)
            features += videos
            continue
        load_backbone(backbone, resources.device)  # its failure is no fault of this video
        try:
            video = open_video(path, cache=resources.cache, photos=False)
            features.append(Analysis(video, resources, backbone=backbone).samples.features)
            names.add(backbone)
        except CutdownError as error:
            if len(paths) == 1:
                raise
            log.warning("Skipped %s", error)
    if not names:
        raise CutdownError(f"{paths[0]} and the other inputs cannot be read")
    if len(names) > 1:
        mixed = " and ".join(sorted(names))
        raise CutdownError(f"{paths[0]} and the other inputs mix {mixed} features")
    return names.pop(), features
