"""What choosing on test data is worth: the F-score of random scores, given as many tries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutdown.core import progress
from cutdown.core.arrays import Array
from cutdown.core.errors import UsageError
from cutdown.core.report import Cell, Table, counted
from cutdown.evaluation.summary_data import Dataset, RatedVideo
from cutdown.evaluation.summary_metrics import f_of_scores

MOST_TRIES = 10_000
_DRAWS_A_VIDEO = 200
"""With so many, a mean F-score on TVSum is within about 0.1 of its limit."""
_EXPERIMENTS = 400
_MIDDLE_95 = (2.5, 97.5)


def check_tries(tries: int) -> None:
    if not isinstance(tries, int | np.integer) or not 1 <= tries <= MOST_TRIES:
        raise UsageError(f"`tries` must be a whole number from 1 to {MOST_TRIES:,}")


def best_tries(f_scores: Array, *, for_each_split: bool) -> Array:
    """The try that each split keeps, from F-scores that are splits × tries."""
    if for_each_split:
        return np.asarray(f_scores.argmax(axis=1))
    return np.full(len(f_scores), f_scores.mean(axis=0).argmax())


def how_kept(*, for_each_split: bool) -> str:
    return "for each split" if for_each_split else "for all splits"


class Luck(NamedTuple):
    """A try draws one of each video's F-scores, so any number of tries needs no more knapsacks."""

    draws: list[Array]
    """For each split, test videos × F-scores of random frame scores."""

    @classmethod
    def of(cls, dataset: Dataset, tests: Sequence[Sequence[str]]) -> "Luck":
        """`tests` has the keys of each split's test videos."""
        keys = sorted({key for test in tests for key in test})
        by_key = {}
        with progress.stage("Random scores", len(keys)) as advance:
            for key in keys:
                by_key[key] = _random_f_scores(dataset.videos[key], dataset.name, key)
                advance(1)
        return cls([np.array([by_key[key] for key in sorted(test)]) for test in tests])

    def best_of(self, tries: int, *, for_each_split: bool) -> Array:
        """The mean F-score over the splits, in each of many repeats of the whole experiment."""
        random = np.random.default_rng(0)

        def tried(draws: Array) -> Array:
            columns = random.integers(draws.shape[1], size=(len(draws), tries))
            return np.asarray(np.take_along_axis(draws, columns, axis=1).mean(axis=0))

        def experiment() -> float:
            f_scores = np.array([tried(draws) for draws in self.draws])
            kept = best_tries(f_scores, for_each_split=for_each_split)
            return float(f_scores[np.arange(len(kept)), kept].mean())

        return np.array([experiment() for _ in range(_EXPERIMENTS)])


def _random_f_scores(video: RatedVideo, dataset: str, key: str) -> list[float]:
    random = np.random.default_rng(list(key.encode()))
    return [
        f_of_scores(video, random.random(len(video.picks)), dataset) for _ in range(_DRAWS_A_VIDEO)
    ]


def luck_cells(experiments: Array) -> dict[str, Cell]:
    low, high = np.percentile(experiments, _MIDDLE_95)
    return {"F random": float(experiments.mean()), "95% of runs": f"{low:.1f} to {high:.1f}"}


def luck_table(luck: Luck, tries: int, own_f: float) -> Table:
    """Random scores with one try and with `tries`, beside a mean F-score of `own_f`."""
    protocols = {"one try": (1, False)}
    for for_each_split in (False, True) if tries > 1 else ():
        name = f"INVALID: the best of {tries:,}, {how_kept(for_each_split=for_each_split)}"
        protocols[name] = (tries, for_each_split)
    rows: list[dict[str, Cell]] = []
    for name, (count, for_each_split) in protocols.items():
        experiments = luck.best_of(count, for_each_split=for_each_split)
        reaching = float(np.mean(experiments >= own_f))
        rows.append({"kept": name, **luck_cells(experiments), "share as good": reaching})
    notes = [
        f"share as good: how many of {_EXPERIMENTS} runs reach the given scores' F of {own_f:.1f}.",
        "Random tries are independent. Tries that resemble each other, as epochs do, gain less.",
    ]
    return Table(f"Random scores on the same {counted(len(luck.draws), 'split')}", rows, notes)
