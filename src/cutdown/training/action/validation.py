"""Cross-validation of an action model: its folds, its scores and its calibration."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.model_selection import StratifiedGroupKFold

from cutdown.action.tracks import Track
from cutdown.arrays import Array
from cutdown.report import Cell, Table
from cutdown.training.action.supervised import Lessons

Fold = tuple[Array, Array]
"""The numbers of the training clips, and of the test clips."""
Learner = Callable[[Lessons], Callable[[Track], Array]]

FOLDS = 5


def make_folds(answers: Array, groups: Array | None = None) -> list[Fold]:
    """Up to five folds, even in their labels, that never split a group."""
    groups = np.arange(len(answers)) if groups is None else groups
    count = min(FOLDS, len(set(groups.tolist())), int(np.bincount(answers).max()))
    if count < 2:
        return []
    with warnings.catch_warnings(action="ignore"):  # about labels with fewer clips than folds
        folds = StratifiedGroupKFold(count, shuffle=True, random_state=0).split(
            answers, answers, groups
        )
        return [fold for fold in folds if all(map(len, fold))]


def held_out_logits(lessons: Lessons, fold: Fold, learner: Learner) -> Array:
    predict = learner(lessons.only(fold[0]))
    return np.array([predict(lessons.clips[number]) for number in fold[1]])


def fit_temperature(logits: Array, answers: Array) -> float:
    """The scale at which held-out confidences match accuracy. Few clips prove no certainty."""
    doubt = 1 / (len(answers) + 2)
    targets = np.eye(logits.shape[1])[answers] * (1 - doubt) + doubt / logits.shape[1]

    def loss(temperature: float) -> float:
        return -float((targets * log_softmax(logits / temperature, axis=1)).sum())

    return float(minimize_scalar(loss, bounds=(0.25, 20), method="bounded").x)


def confusion_matrix(answers: Array, guesses: Array, classes: int) -> Array:
    return np.bincount(answers * classes + guesses, minlength=classes**2).reshape(classes, classes)


def accuracy_table(title: str, labels: list[str], confusion: Array) -> Table:
    totals, right = confusion.sum(axis=1), confusion.diagonal()
    rows: list[dict[str, Cell]] = [
        {"label": label, "clips": int(total), "accuracy": float(hits / total) if total else None}
        for label, total, hits in zip(
            [*labels, "all"], [*totals, totals.sum()], [*right, right.sum()], strict=True
        )
    ]
    return Table(
        title,
        rows,
        [f"Always naming the commonest label would score {totals.max() / totals.sum():.3f}."],
    )
