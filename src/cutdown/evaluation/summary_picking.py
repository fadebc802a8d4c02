"""INVALID figures: RS-SUM with everything chosen on test data that its paper and code choose.

Their code keeps the epoch of least loss on the test videos, and prints the test F-score of 26
variants of the score. The paper's last row takes the best masked share σ for each split.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutdown.core import progress
from cutdown.core.arrays import Array
from cutdown.core.report import Cell, Table
from cutdown.evaluation.summary_authors import HIDDEN_SHARE, Credits, credits_at, every_variant
from cutdown.evaluation.summary_data import Dataset, RatedVideo
from cutdown.evaluation.summary_luck import Luck, best_tries, how_kept, luck_cells
from cutdown.evaluation.summary_methods import Fold, Trial
from cutdown.evaluation.summary_metrics import f_of_scores, grade
from cutdown.models.runtime import Model
from cutdown.rs_sum.restorative import MASKED_SHARE, PAPER_ROUNDS
from cutdown.training.summary.least_loss import fit_to_least_loss

SHARES = tuple(percent / 100 for percent in range(5, 100, 5))
"""The values of σ that the paper says the field tries (section 3.3)."""
_ALGORITHM_1 = "Algorithm 1"
_VARIANTS = every_variant()


class _Try(NamedTuple):
    score: str
    share: float

    def scores(self, credits: dict[float, Credits]) -> Array:
        own = credits[self.share]
        return own.algorithm_1 if self.score == _ALGORITHM_1 else _VARIANTS[self.score](own)


class _Tested(NamedTuple):
    """One split's test videos, each with its credits at every σ."""

    dataset: str
    credits: dict[RatedVideo, dict[float, Credits]]

    def f(self, tried: _Try) -> float:
        videos = self.credits.items()
        each = [f_of_scores(video, tried.scores(own), self.dataset) for video, own in videos]
        return float(np.mean(each))

    def tau(self, tried: _Try) -> float:
        videos = self.credits.items()
        each = [grade(video, tried.scores(own), self.dataset).tau for video, own in videos]
        return float(np.mean(each))


def _searches() -> dict[str, list[_Try]]:
    return {
        f"Algorithm 1 at σ = {MASKED_SHARE}": [_Try(_ALGORITHM_1, MASKED_SHARE)],
        "Algorithm 1, best σ": [_Try(_ALGORITHM_1, share) for share in SHARES],
        f"best variant at σ = {HIDDEN_SHARE}": [_Try(name, HIDDEN_SHARE) for name in _VARIANTS],
        "best variant and σ": [_Try(name, share) for name in _VARIANTS for share in SHARES],
    }


def picked_on_test(dataset: Dataset, trials: Sequence[Trial], kind: str) -> Table:
    """Each way of choosing, beside random scores that choose among as many tries."""
    searches = _searches()
    every_try = list(dict.fromkeys(tried for tries in searches.values() for tried in tries))
    splits, f_scores, epochs = [], [], []
    with progress.stage(f"Picking on {kind} splits", len(trials)) as advance:
        for fold, tested in trials:
            model, epoch = _reconstructor(fold, list(tested.values()))
            credits = {video: _at_every_share(model, video) for video in tested.values()}
            splits.append(_Tested(dataset.name, credits))
            f_scores.append({tried: splits[-1].f(tried) for tried in every_try})
            epochs.append(epoch)
            advance(1)

    luck = Luck.of(dataset, [list(trial.tested) for trial in trials])
    rows: list[dict[str, Cell]] = []
    for name, tries in searches.items():
        grid = np.array([[own[tried] for tried in tries] for own in f_scores])
        for for_each_split in (False, True) if len(tries) > 1 else (False,):
            best = best_tries(grid, for_each_split=for_each_split)
            kept = [tries[column] for column in best]
            taus = [split.tau(tried) for split, tried in zip(splits, kept, strict=True)]
            how = f", {how_kept(for_each_split=for_each_split)}" if len(tries) > 1 else ""
            rows.append(
                {
                    "method": f"INVALID: {name}{how}",
                    "tries": len(tries),
                    "F": float(grid[np.arange(len(best)), best].mean()),
                    "τ": float(np.mean(taus)),
                    **luck_cells(luck.best_of(len(tries), for_each_split=for_each_split)),
                    "kept": None if for_each_split else f"{kept[0].score} at σ = {kept[0].share}",
                }
            )
    notes = ["Every row chooses on the test videos. F random does so among as many tries."]
    if any(epochs):
        notes.append(f"The epochs of least loss on the test videos: {', '.join(map(str, epochs))}.")
    return Table(f"{dataset.name}, picked on the test videos of the {kind} splits", rows, notes)


def _reconstructor(fold: Fold, tested: Sequence[RatedVideo]) -> tuple[Model, int | None]:
    """With the number of the epoch that was kept, unless the model is given."""
    if fold.given_model:
        return fold.given_model, None
    training, judging = ([video.features for video in own] for own in (fold.training, tested))
    module, epoch = fit_to_least_loss(training, judging, fold.recipe, fold.device)
    return fold.as_model(module, fold.recipe), epoch


def _at_every_share(model: Model, video: RatedVideo) -> dict[float, Credits]:
    return {share: credits_at(model, video.features, share, PAPER_ROUNDS) for share in SHARES}
