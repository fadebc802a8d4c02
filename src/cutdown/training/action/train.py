"""From labelled clips to an action model file, with an honest figure for it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from cutdown.action.body import mirrored
from cutdown.action.tracks import Features, Senses, Track
from cutdown.arrays import Array
from cutdown.errors import UsageError
from cutdown.files import PathLike, check_outputs
from cutdown.models.backbone import INCEPTION, MOBILENET
from cutdown.models.runtime import Device, load_model
from cutdown.report import Table
from cutdown.training.action.confusion import draw_confusion
from cutdown.training.action.labelled import read_labelled
from cutdown.training.action.lessons import background_tracks, choose_senses, gather, groups_of
from cutdown.training.action.model_file import load_memory, save_actions
from cutdown.training.action.supervised import PRESETS, Lessons, fit_actions
from cutdown.training.action.validation import (
    Learner,
    accuracy_table,
    confusion_matrix,
    fit_temperature,
    held_out_logits,
    make_folds,
)
from cutdown.training.export import torch_device
from cutdown.video.collection import as_paths, find_videos


@dataclass(frozen=True)
class Trained:
    model: Path
    labels: list[str]
    accuracy: float | None
    """On held-out clips; None if there are too few to hold any out."""
    report: Table
    confusion_picture: Path | None


def train(
    clips: PathLike,
    output: PathLike,
    *,
    features: Features | None = None,
    base: PathLike | None = None,
    background: PathLike | Iterable[PathLike] = (),
    preset: Literal["default", "paper"] = "default",
    backbone: str | None = None,
    epochs: int | None = None,
    left_handed: bool = False,
    seed: int = 0,
    device: Device = "auto",
    cache: bool = True,
    force: bool = False,
) -> Trained:
    """Train on class folders or a CSV. `base` extends a model: "tennis", or a file."""
    if preset not in PRESETS or (epochs is not None and epochs < 1):
        raise UsageError(f"--preset must be one of {', '.join(PRESETS)}, and --epochs at least 1")
    recipe = replace(PRESETS[preset], epochs=epochs, seed=seed)
    torch_device(device)
    listed, output = read_labelled(Path(clips)), Path(output)
    picture = output.with_name(f"{output.stem}.confusion.png")
    extended = load_model(base, "recognizer") if base else None
    inputs = [Path(clips), *(clip.path for clip in listed), *([extended.path] if extended else [])]
    check_outputs([output, picture], sources=inputs, force=force)
    if extended:
        senses = Senses.named(extended.card["features"])
        if backbone or features not in (None, senses.features):
            raise UsageError(
                f"{extended.path} uses {senses.name} features, and so must what extends it"
            )
    else:
        features = features or ("appearance" if recipe.as_paper or backbone else None)
        senses = choose_senses(
            features, backbone or (INCEPTION if recipe.as_paper else MOBILENET), listed, cache
        )
    lessons, used = gather(
        listed, senses, extended.card["labels"] if extended else [], device, cache
    )
    if left_handed and senses.pose:
        lessons = replace(
            lessons, clips=[Track(t.seconds, mirrored(t.values)) for t in lessons.clips]
        )
    if idle := as_paths(background):
        lessons = replace(
            lessons, background=background_tracks(find_videos(idle), senses, device, cache)
        )
    memory = load_memory(extended) if extended else None
    title, tested, logits = _validate(
        lessons,
        groups_of(used),
        lambda part: fit_actions(part, recipe, device, memory).recognizer.clip_logits,
    )
    answers = lessons.answers[tested]
    accuracy = float(np.mean(logits.argmax(axis=1) == answers)) if len(tested) else None
    provenance = {
        "clips": len(used),
        "accuracy": accuracy,
        "measured": title,
        "preset": preset,
        "seed": seed,
    }
    provenance |= {"extends": extended.path.name} if extended else {}
    temperature = fit_temperature(logits, answers) if len(tested) else 1.0
    save_actions(fit_actions(lessons, recipe, device, memory), output, temperature, provenance)
    if not len(tested):
        return Trained(output, lessons.labels, None, Table(title, []), None)
    confusion = confusion_matrix(answers, logits.argmax(axis=1), len(lessons.labels))
    draw_confusion(picture, lessons.labels, confusion)
    return Trained(
        output, lessons.labels, accuracy, accuracy_table(title, lessons.labels, confusion), picture
    )


def _validate(lessons: Lessons, groups: Array, learner: Learner) -> tuple[str, Array, Array]:
    """What was measured, on which clips, and their logits.

    A clip counts only if its label was among those trained on, which takes a second group.
    """
    titles = (
        f"Accuracy with whole groups held out ({len(set(groups.tolist()))} groups)",
        "Accuracy on held-out clips of the SAME scenes, as too few labels were filmed in two; "
        "expect less elsewhere",
    )
    answers = lessons.answers
    for title, grouping in zip(titles, (groups, None), strict=True):
        folds = [
            (train, test[np.isin(answers[test], answers[train])])
            for train, test in make_folds(answers, grouping)
        ]
        folds = [fold for fold in folds if len(fold[1])]
        tested = np.concatenate([np.zeros(0, int), *(test for _, test in folds)])
        if len(tested) >= len(answers) / 2:
            return (
                title,
                tested,
                np.concatenate([held_out_logits(lessons, fold, learner) for fold in folds]),
            )
    return (
        "Too few clips to hold any out, so there is no accuracy to report",
        np.zeros(0, int),
        np.zeros(0),
    )
