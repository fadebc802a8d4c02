"""Cross-validation of an action model: its folds, its scores and its calibration."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_expit, log_softmax
from sklearn.model_selection import StratifiedGroupKFold

from cutdown.action.candidates import Candidate, find_candidates
from cutdown.action.events import decode
from cutdown.action.recognizer import Calibration, Recognizer, logit
from cutdown.core.arrays import Array
from cutdown.core.report import Cell, Table
from cutdown.training.action.matching import Verdict, judge
from cutdown.training.action.training_set import MarkedVideo, TrainingSet

Fold = tuple[Array, Array]
"""The numbers of the training clips, and of the test clips."""

FOLDS = 5
_TEMPERATURES = (0.25, 20)
_PLATT_SPREADS = (0.5, 1.0)
"""How far the slope and the intercept are expected to lie from 1 and 0."""


class HeldOut(NamedTuple):
    """One fold's model, and its readings of what it was not trained on."""

    recognizer: Recognizer
    answers: Array
    logits: Array
    """Both have a row for each test clip."""
    videos: list[tuple[MarkedVideo, list[Candidate]]]


def make_folds(answers: Array, groups: Array | None = None) -> list[Fold]:
    """Up to five folds, even in their labels, that never split a group."""
    groups = np.arange(len(answers)) if groups is None else groups
    count = min(FOLDS, len(set(groups.tolist())), int(np.bincount(answers).max()))
    if count < 2:
        return []
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # about labels with fewer clips than folds
        return [fold for fold in splitter.split(answers, answers, groups) if all(map(len, fold))]


def cross_validate(
    data: TrainingSet, folds: Sequence[Fold], fit: Callable[[TrainingSet], Recognizer]
) -> Iterator[HeldOut]:
    """Each fold holds out its test clips and its share of the marked matches, whole."""
    matches = sorted({video.match for video in data.marked})
    for number, (train, test) in enumerate(folds):
        unseen = matches[number :: len(folds)]
        recognizer = fit(data.only(train).without(unseen))
        logits = np.array([recognizer.clip_logits(data.clips[clip]) for clip in test])
        videos = [
            (video, find_candidates(recognizer, video.tracks, video.aspect))
            for video in data.marked
            if video.match in unseen
        ]
        yield HeldOut(recognizer, data.answers[test], logits, videos)


def calibrate(results: Sequence[HeldOut]) -> Calibration:
    """The labels' temperature comes from held-out clips, and the rest from held-out matches."""
    if not results:
        return Calibration()
    logits = np.concatenate([fold.logits for fold in results])
    answers = np.concatenate([fold.answers for fold in results])
    tempered = Calibration(fit_temperature(logits, answers))
    verdicts = [verdict for fold in results for verdict in held_out_verdicts(fold, tempered)]
    return Calibration(tempered.temperature, *_platt_scaling(verdicts)) if verdicts else tempered


def held_out_verdicts(fold: HeldOut, calibration: Calibration) -> list[Verdict]:
    """On the events of the players who are marked."""
    recognizer, verdicts = replace(fold.recognizer, calibration=calibration), []
    for video, candidates in fold.videos:
        players = {None, *(mark.player for mark in video.marks)}
        events = decode(recognizer, candidates, video.path).events
        verdicts += judge([event for event in events if event.player in players], video.marks)
    return verdicts


def fit_temperature(logits: Array, answers: Array) -> float:
    """The scale at which held-out confidences match accuracy. Few clips prove no certainty."""
    doubt = 1 / (len(answers) + 2)
    targets = np.eye(logits.shape[1])[answers] * (1 - doubt) + doubt / logits.shape[1]

    def loss(temperature: float) -> float:
        return -float((targets * log_softmax(logits / temperature, axis=1)).sum())

    return float(minimize_scalar(loss, bounds=_TEMPERATURES, method="bounded").x)


def _platt_scaling(verdicts: Sequence[Verdict]) -> tuple[float, float]:
    """Logistic regression of being right on the log-odds that were claimed."""
    claimed = logit(np.array([verdict.event.confidence for verdict in verdicts]))
    signs = np.where([verdict.is_true for verdict in verdicts], 1, -1)
    unchanged = np.array([1.0, 0.0])

    def loss(line: Array) -> float:
        penalty = np.square((line - unchanged) / _PLATT_SPREADS).sum() / 2
        return float(penalty - log_expit(signs * (line[0] * claimed + line[1])).sum())

    # The slope stays positive, so that a surer event always keeps the higher confidence.
    slope, intercept = minimize(loss, unchanged, bounds=[(0.1, None), (None, None)]).x.tolist()
    return slope, intercept


def accuracy_table(title: str, labels: list[str], confusion: Array) -> Table:
    def row(label: str, right: int, total: int) -> dict[str, Cell]:
        accuracy = float(right / total) if total else None
        return {"label": label, "clips": int(total), "accuracy": accuracy}

    totals, rights = confusion.sum(axis=1), confusion.diagonal()
    rows = [*map(row, labels, rights, totals), row("all", rights.sum(), totals.sum())]
    note = f"Always naming the commonest label would score {totals.max() / totals.sum():.3f}."
    return Table(title, rows, [note])
