"""`cutdown benchmark thetis|hmdb51|clips`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cutdown import progress
from cutdown.action.body import network_inputs
from cutdown.action.tracks import Features, Track, window_times
from cutdown.arrays import Array
from cutdown.errors import CutdownError, UsageError
from cutdown.evaluation.action_data import load_actions
from cutdown.files import PathLike
from cutdown.models.runtime import Device
from cutdown.report import Cell, Table
from cutdown.training.action.historical_lstm import History
from cutdown.training.action.supervised import PRESETS, Lessons, Recipe, fit_actions
from cutdown.training.action.validation import Learner, held_out_logits

PAPER_FIGURES = {"thetis": "0.56, 0.70, 0.74, 0.71, 0.63", "hmdb51": "0.47, 0.73, 0.62, 0.63, 0.62"}


def benchmark_actions(
    name: str,
    data: Path,
    *,
    methods: Sequence[str] = (),
    folds: int | None = None,
    epochs: int | None = None,
    splits: PathLike | None = None,
    features: Features | None = None,
    ablation: bool = False,
    device: Device = "auto",
) -> list[Table]:
    if splits and name != "hmdb51":
        raise UsageError(f"--splits does not apply to {name}; give groups in a CSV instead")
    paper = replace(PRESETS["paper"], spots=False)
    # Users' clips get the model that `train` makes, which can also spot.
    default = replace(PRESETS["default"], spots=name == "clips")

    def varied(recipe: Recipe, **shape: object) -> Learner:
        changed = replace(recipe, shape=recipe.shape | shape, epochs=epochs)
        return lambda lessons: fit_actions(lessons, changed, device).recognizer.clip_logits

    learners = {
        "lstm": varied(paper, history="none"),
        **{f"tau={tau}": varied(paper, tau=tau) for tau in range(2, 6)},
        "default": varied(default),
        "linear": _ridge,
        "commonest": lambda lessons: (
            lambda clip: np.bincount(lessons.answers, minlength=len(lessons.labels))
        ),
    }
    # One network with no shortcut, so that only the reading differs.
    readings = {
        history: varied(default, history=history, members=1, shortcut=False)
        for history in get_args(History)
    }
    readings["tau=3, printed"] = varied(paper, history="printed")
    if unknown := set(methods) - (learners | readings).keys():
        raise UsageError(
            f"--method {min(unknown)!r} is not one of: {'; '.join(learners | readings)}"
        )
    chosen = methods or [*learners, *(readings if ablation else ())]
    lessons, protocols = load_actions(
        name, Path(data), features, Path(splits) if splits else None, device
    )
    if not protocols:
        raise CutdownError(f"{data}: has too few clips to hold any out")
    rows: list[dict[str, Cell]] = [{"model": method} for method in chosen]
    with progress.stage("Models", len(rows) * len(protocols)) as advance:
        for row, method in zip(rows, chosen, strict=True):
            for title, all_folds in protocols.items():
                scores = [
                    np.mean(
                        held_out_logits(lessons, fold, (learners | readings)[method]).argmax(axis=1)
                        == lessons.answers[fold[1]]
                    )
                    for fold in all_folds[:folds]
                ]
                row |= {title: float(np.mean(scores)), f"sd, {title}": float(np.std(scores))}
                advance(1)
    notes = [
        "Accuracy: the mean over folds. lstm and tau have the paper's sizes and settings, in the",
        "convex reading. linear is ridge regression on features pooled by quarter.",
    ]
    if name in PAPER_FIGURES:
        notes.append(
            f"The paper reports {PAPER_FIGURES[name]} for lstm and tau=2 to 5, on random folds."
        )
    return [
        Table(f"{name}: {len(lessons.clips)} clips, {lessons.senses.name} features", rows, notes)
    ]


def _ridge(lessons: Lessons) -> Callable[[Track], Array]:
    def pooled(clip: Track) -> Array:
        window = clip.at(window_times(np.array([clip.middle]), clip.duration))
        inputs = network_inputs(window, lessons.senses.pose)[0]
        return np.asarray(inputs.reshape(4, -1, inputs.shape[1]).mean(axis=1).ravel())

    model = make_pipeline(StandardScaler(), RidgeCV(np.logspace(0, 5, 11)))
    model.fit([*map(pooled, lessons.clips)], np.eye(len(lessons.labels))[lessons.answers])
    return lambda clip: np.asarray(model.predict([pooled(clip)])[0])
