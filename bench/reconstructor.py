"""Tries the reconstructor where it should have an edge, pretrained on the real footage.

python bench/reconstructor.py FOOTAGE TVSUM [--only states|rolls]

`states` gives its encoder's states to `auto` as features, on TVSum's disjoint folds. `rolls` has it
judge the moments of camera rolls. No network has seen the footage that it is graded on.
"""

import argparse
import copy
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from real import load_recordings
from real_grading import Recording
from reconstructor_rolls import grade_rolls, roll_samples
from sklearn.decomposition import PCA

from cutdown.core.arrays import Array
from cutdown.core.report import Table
from cutdown.evaluation.summary_data import Dataset, RatedVideo, default_splits, load_dataset
from cutdown.evaluation.summary_methods import Fold
from cutdown.evaluation.summary_metrics import grade
from cutdown.rs_sum.splits import SEGMENT_LENGTH, segments
from cutdown.training.summary.reconstructor import Reconstructor
from cutdown.training.summary.self_supervised import PRESETS, fit_reconstructor

RECIPE = PRESETS["small"]
EPOCHS_WITH_TVSUM, EPOCHS_WITHOUT_TVSUM = 15, 60
"""The real footage alone has fewer segments, so it gets more passes."""
REPEATS = ("doorbell_folder", "roll_dark")
"""These hold only clips that other recordings have too."""
STANDARD_ERRORS_95 = 1.96

Describe = Callable[[Array], Array]
"""From one video's features to those that take their place."""


def encoder_states(module: Reconstructor, features: Array) -> Array:
    """Each frame's state with nothing masked, averaged over the segments that hold it."""
    sums, counts = np.zeros((len(features), RECIPE.hidden), np.float32), np.zeros(len(features))
    for rows in segments(len(features), SEGMENT_LENGTH):
        frames, slots = torch.tensor(features[rows]).float(), torch.arange(len(rows))[None]
        with torch.no_grad():
            sums[rows] += module.encode(frames, slots, torch.ones(slots.shape))[0].numpy()
        counts[rows] += 1
    return (sums / counts[:, None]).astype(np.float32)


def beside(describe: Describe, features: Array) -> Array:
    """Both kinds, weighing the same once `auto` has taken their square roots."""
    own, others = features.astype(np.float32), describe(features)
    scale = np.abs(own).sum() / np.abs(others).sum()
    return np.hstack([own, scale * others])


def described(video: RatedVideo, describe: Describe) -> RatedVideo:
    """Its cues stay those of the backbone."""
    changed = copy.copy(video)
    changed.cues, changed.stored_features = video.cues, describe(video.features)
    return changed


def held_out_grades(tvsum: Dataset, describe: Describe) -> Array:
    """F, τ and ρ for each video."""
    videos = {key: described(video, describe) for key, video in tvsum.videos.items()}
    grades = []
    for training, test in default_splits(tvsum)["disjoint"]:
        auto = Fold(tvsum, [videos[key] for key in training], RECIPE, "cpu").auto
        grades += [grade(videos[key], auto(videos[key]), tvsum.name) for key in test]
    return np.array(grades)


def grade_states(tvsum: Dataset, real: Sequence[Array]) -> Table:
    module, losses = fit_reconstructor(real, replace(RECIPE, epochs=EPOCHS_WITHOUT_TVSUM), "cpu")
    frames = np.concatenate(real).astype(np.float32)
    components = PCA(RECIPE.hidden, random_state=0).fit(frames)
    states = partial(encoder_states, module)
    inputs = {
        "the backbone's features": np.asarray,
        "the encoder's states": states,
        "both": partial(beside, states),
        "as many principal components, with no network": components.transform,
    }
    grades = {name: held_out_grades(tvsum, describe) for name, describe in inputs.items()}
    usual_taus = next(iter(grades.values()))[:, 1]
    rows = []
    for name, own in grades.items():
        f, tau, _ = own.mean(axis=0).tolist()
        gains = own[:, 1] - usual_taus
        margin = float(STANDARD_ERRORS_95 * gains.std() / len(gains) ** 0.5)
        rows.append({"auto on": name, "F": f, "τ": tau, "gain in τ": gains.mean(), "±": margin})
    notes = [
        f"Pretrained on {len(frames):,} frames, at a loss of {losses[0]:.2f} to {losses[-1]:.2f}.",
        "±: a 95% interval over videos, paired.",
    ]
    return Table("TVSum, disjoint folds", rows, notes)


def features_of(footage: Path, recordings: Sequence[Recording]) -> list[Array]:
    """A roll's files are laid end to end, as they are when it is judged."""
    return [
        np.concatenate([samples.features for samples in roll_samples(footage, recording)])
        for recording in recordings
    ]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("tvsum", type=Path)
    parser.add_argument("--only", choices=["states", "rolls"])
    options = parser.parse_args()
    logging.disable(logging.WARNING)

    footage, tvsum = options.footage, load_dataset("tvsum", options.tvsum)
    with patch("real.near_black_spans", return_value=[]):  # slow, and not graded here
        parts = {
            part: [each for each in load_recordings(footage, part) if each.name not in REPEATS]
            for part in ("tune", "graded")
        }
    real = {part: features_of(footage, recordings) for part, recordings in parts.items()}
    if options.only != "rolls":
        print(grade_states(tvsum, real["tune"] + real["graded"]), end="\n\n", flush=True)
    if options.only == "states":
        return
    for part, other in (("tune", "graded"), ("graded", "tune")):
        training = real[other] + [video.features for video in tvsum.videos.values()]
        module, _ = fit_reconstructor(training, replace(RECIPE, epochs=EPOCHS_WITH_TVSUM), "cpu")
        model = Fold(tvsum, [], RECIPE, "cpu").as_model(module, RECIPE)
        rolls = [recording for recording in parts[part] if recording.length]
        rows = grade_rolls(footage, rolls, model, partial(encoder_states, module))
        print(
            Table(f"The {len(rolls)} camera rolls of the {part} part", rows), end="\n\n", flush=True
        )


if __name__ == "__main__":
    main()
