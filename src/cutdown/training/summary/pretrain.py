"""From unlabelled footage to an RS-SUM model file."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from cutdown.arrays import Array
from cutdown.errors import CutdownError, UsageError, check_choice
from cutdown.files import PathLike, check_outputs
from cutdown.measure.appearance import read_samples
from cutdown.measure.sampling import sample_frames
from cutdown.models.backbone import MOBILENET, canonical, load_backbone
from cutdown.models.runtime import Device
from cutdown.training.export import torch_device
from cutdown.training.summary import feature_file
from cutdown.training.summary.self_supervised import (
    PRESETS,
    Recipe,
    fit_reconstructor,
    save_reconstructor,
)
from cutdown.video.collection import find_videos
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
    preset: Literal["small", "paper"] = "small",
    epochs: int | None = None,
    backbone: str = MOBILENET,
    seed: int = 0,
    device: Device = "auto",
    cache: bool = True,
    force: bool = False,
) -> Pretrained:
    """Train on videos or `.h5` feature files. The same call resumes a run that was stopped."""
    recipe, output = recipe_for(preset, epochs, seed), Path(output)
    torch_device(device)
    paths = find_videos(videos)
    check_outputs([output], sources=paths, force=force)
    name, features = _gather(paths, canonical(backbone), device, cache)
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    model, losses = fit_reconstructor(features, recipe, device, checkpoint)
    provenance = {"videos": len(features), "frames": sum(map(len, features)), "loss": losses[-1]}
    save_reconstructor(model, output, name, recipe, provenance)
    checkpoint.unlink(missing_ok=True)
    return Pretrained(output, len(features), losses)


def recipe_for(preset: str, epochs: int | None, seed: int) -> Recipe:
    check_choice("--preset", preset, PRESETS)
    if (epochs is not None and epochs < 1) or seed < 0:
        raise UsageError("--epochs must be at least 1, and --seed at least 0")
    return replace(PRESETS[preset], epochs=epochs or PRESETS[preset].epochs, seed=seed)


def _gather(
    paths: list[Path], backbone: str, device: Device, cache: bool
) -> tuple[str, list[Array]]:
    names, features = set(), []
    for path in paths:
        if path.suffix.lower() in feature_file.SUFFIXES:
            name, videos = feature_file.read_features(path)
        else:
            load_backbone(backbone, device)  # its failure is no fault of this video
            try:
                video = open_video(path)
                samples = read_samples(
                    video, sample_frames(video), backbone, device=device, cache=cache
                )
            except CutdownError as error:
                if len(paths) == 1:
                    raise
                log.warning("Skipped %s", error)
                continue
            name, videos = backbone, [samples.features]
        names.add(name)
        features += videos
    if len(names) != 1:
        fault = f"mix {' and '.join(sorted(names))} features" if names else "cannot be read"
        raise CutdownError(f"{paths[0]} and the other inputs {fault}")
    return names.pop(), features
