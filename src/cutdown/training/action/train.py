"""From labelled clips to an action model file, with an honest figure for it."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from sklearn.metrics import confusion_matrix

from cutdown.action.features import Features, FeatureSet
from cutdown.action.recognizer import Calibration, Recognizer
from cutdown.core.arrays import Array
from cutdown.core.clashes import refuse_clashes
from cutdown.core.errors import UsageError, check_choice
from cutdown.core.files import PathLike, as_path
from cutdown.core.guard import Guard
from cutdown.core.progress import ProgressCallback, reporting
from cutdown.core.report import Table
from cutdown.measure.analysis import Resources
from cutdown.models.backbone import INCEPTION, MOBILENET
from cutdown.models.runtime import Device, Model, load_model
from cutdown.training.action import dataset
from cutdown.training.action.confusion import confusion_png
from cutdown.training.action.labelled import LabelledClip, read_labelled
from cutdown.training.action.marks import read_marks
from cutdown.training.action.model_file import load_base, model_bytes
from cutdown.training.action.supervised import MOST_PAPER_STEPS, PRESETS, ActionRecipe, fit_actions
from cutdown.training.action.validation import (
    Fold,
    HeldOut,
    accuracy_table,
    calibrate,
    cross_validate,
    held_out_verdicts,
    make_folds,
)
from cutdown.training.export import torch_device
from cutdown.video.collection import as_paths, find_videos

log = logging.getLogger(__name__)

_FEW_CLIPS = 50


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
    marked: PathLike | None = None,
    background: PathLike | Iterable[PathLike] = (),
    preset: Literal["default", "paper"] = "default",
    backbone: str | None = None,
    epochs: int | None = None,
    left_handed: bool = False,
    seed: int = 0,
    device: Device = "auto",
    cache: bool = True,
    force: bool = False,
    progress: ProgressCallback | None = None,
) -> Trained:
    """Train an action model for `spot` and `classify`, and measure it on held-out clips.

    Args:
        clips: A folder with one folder for each label; a CSV of path, label and perhaps group; or
            a cut file from `spot`, whose events are the clips.
        output: The model file to write. Its confusion matrix is drawn beside it.
        features: What the model sees. By default, pose if the clips show people.
        base: A model to extend: "tennis", or a file.
        marked: A CSV that marks every action in some continuous footage.
        background: Footage with none of the actions, which cuts false alarms.
        preset: "paper" for the paper's own network and settings, which can classify but not spot.
        backbone: For appearance: "mobilenet", "inception" or a timm name.
        epochs: Passes over the clips. By default, enough for their number.
        left_handed: Whether the clips show a left-hander.
        seed: For the initial weights and the order of the examples.
        device: Where networks run.
        cache: Whether features from earlier runs are read.
        force: Whether files that exist may be replaced.
        progress: Told of each stage's progress. It cancels by returning False.

    Returns:
        The files written, the labels, and the accuracy.
    """
    check_choice("`preset`", preset, PRESETS)
    if epochs is not None and epochs < 1:
        raise UsageError("`epochs` must be at least 1")
    if seed < 0:
        raise UsageError("`seed` must be at least 0")
    chosen = {
        "features": features,
        "base": base,
        "marked": marked,
        "background": background,
        "preset": preset,
        "backbone": backbone,
        "left_handed": left_handed,
    }
    refuse_clashes({name: value for name, value in chosen.items() if value})
    recipe = replace(PRESETS[preset], epochs=epochs, seed=seed)
    torch_device(device)  # a missing GPU is reported before the clips are read
    resources, output = Resources(device, cache), as_path(output)
    picture = output.with_name(f"{output.stem}.confusion.png")
    listed = read_labelled(as_path(clips))
    marked_files = read_marks(as_path(marked)) if marked else []
    idle = find_videos(given) if (given := as_paths(background)) else []
    extended = load_model(base, "recognizer") if base else None
    videos = [*idle, *(clip.path for clip in listed), *(file.path for file in marked_files)]
    lists = [clips, as_path(clips) / "labels.csv", marked]
    guard = Guard([*lists, *videos, extended.path if extended else None], force=force)
    guard.check(output, picture)

    with reporting(progress):
        feature_set = _feature_set(features, backbone, extended, recipe, listed, resources)
        known = Recognizer.of(extended) if extended else None
        data, used = dataset.gather(
            listed, feature_set, resources, base=known, left_handed=left_handed
        )
        dataset.check_one_label_each(data, used)
        spots = known.window_seconds is not None if known else recipe.spots
        if not spots and (marked_files or idle):
            log.warning("Continuous footage is not used, as this model only classifies clips")
            marked_files, idle = [], []
        data = dataset.with_footage(data, marked_files, idle, resources)
        start = load_base(extended) if extended else None
        trial = _trial_recipe(recipe, len(used))
        groups = dataset.groups_of(used, resources)
        data = replace(data, groups=groups)
        title, folds = _folds(data.answers, groups)
        results = list(
            cross_validate(
                data, folds, lambda part: fit_actions(part, trial, device, start).recognizer
            )
        )
        calibration = _calibration(results, known)
        confusion = _confusion(results, len(data.labels))
        accuracy = float(confusion.trace() / confusion.sum()) if results else None
        provenance: dict[str, Any] = {
            "clips": len(used),
            "marks": sum(len(file.marks) for file in marked_files),
            "accuracy": accuracy,
            "measured": title,
            "preset": preset,
            "seed": seed,
        }
        if extended:
            provenance["extends"] = extended.path.name
        fitted = fit_actions(data, recipe, device, start)
        guard.write_bytes(output, model_bytes(fitted, calibration, provenance))
    if not results:
        return Trained(output, data.labels, None, Table(title, []), None)
    guard.write_bytes(picture, confusion_png(data.labels, confusion))
    report = accuracy_table(title, data.labels, confusion)
    if ungraded := len(used) - confusion.sum():
        report.notes.append(
            f"All {len(used)} clips were learned. The table leaves out {ungraded}, whose labels "
            "have too few clips or groups to be held out."
        )
    if marked_files:
        report.notes.append(_footage_note(results, calibration, provenance["marks"]))
    return Trained(output, data.labels, accuracy, report, picture)


def _feature_set(
    features: Features | None,
    backbone: str | None,
    extended: Model | None,
    recipe: ActionRecipe,
    clips: list[LabelledClip],
    resources: Resources,
) -> FeatureSet:
    if extended:
        own = Recognizer.of(extended).features
        if backbone or features not in (None, own.kind):
            raise UsageError(
                f"{extended.path} uses {own.name} features, and so must what extends it"
            )
        return own
    if features is None and (recipe.as_paper or backbone):
        features = "appearance"
    usual_backbone = INCEPTION if recipe.as_paper else MOBILENET
    chosen = dataset.choose_features(features, backbone or usual_backbone, clips, resources)
    return replace(chosen, steps=MOST_PAPER_STEPS) if recipe.as_paper else chosen


def _trial_recipe(recipe: ActionRecipe, clips: int) -> ActionRecipe:
    """For the folds. With few clips, their figure is too rough to tell one network from several."""
    if clips >= _FEW_CLIPS:
        return recipe
    return replace(recipe, shape=recipe.shape | {"members": 1})


def _folds(answers: Array, groups: Array) -> tuple[str, list[Fold]]:
    """The most honest folds that the clips allow, and what they measure.

    A clip counts only if its label was among those trained on, which takes a second group.
    """
    titles = (
        f"Accuracy with whole groups held out ({len(set(groups.tolist()))} groups)",
        "Accuracy on held-out clips of the SAME scenes, as too few labels were filmed in two; "
        "expect less elsewhere",
    )
    for title, grouping in zip(titles, (groups, None), strict=True):
        folds = [
            (train, test[np.isin(answers[test], answers[train])])
            for train, test in make_folds(answers, grouping)
        ]
        if sum(len(test) for _, test in folds) >= len(answers) / 2:
            return title, [(train, test) for train, test in folds if len(test)]
    return "Too few clips to hold any out, so there is no accuracy to report", []


def _calibration(results: list[HeldOut], base: Recognizer | None) -> Calibration:
    """What cannot be measured anew is kept from the model that is extended."""
    kept = base.calibration if base else Calibration()
    if not results:
        return kept
    measured = calibrate(results)
    has_matches = any(fold.videos for fold in results)
    return measured if has_matches else kept._replace(temperature=measured.temperature)


def _confusion(results: list[HeldOut], labels: int) -> Array:
    total = np.zeros((labels, labels), int)
    for fold in results:
        total += confusion_matrix(fold.answers, fold.logits.argmax(axis=1), labels=range(labels))
    return total


def _footage_note(results: list[HeldOut], calibration: Calibration, marks: int) -> str:
    verdicts = [verdict for fold in results for verdict in held_out_verdicts(fold, calibration)]
    found = sum(verdict.mark is not None for verdict in verdicts)
    return (
        f"With whole matches held out, {found} of {marks} marked actions were found, "
        f"{sum(verdict.is_named for verdict in verdicts)} of them rightly named, "
        f"with {len(verdicts) - found} false."
    )
