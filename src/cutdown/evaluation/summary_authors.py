"""The frame scores of the RS-SUM authors' code (mehryar72/RS-SUM), which differ from Algorithm 1.

That code hides only 0.15 of a segment, and takes the loss L over the hidden frames alone. Each
visible frame is credited with L, and with a reward R for how diverse and representative the visible
frames are (Zhou et al., AAAI 2018). It then grades 13 mixtures of the two, raw and min-max scaled.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, sigmoid, unit_rows
from cutdown.models.runtime import Model
from cutdown.rs_sum.restorative import draw_trials, losses_by_frame

HIDDEN_SHARE = 0.15
_ROUNDS = 100
_REWARD_WEIGHTS = [tenths / 10 for tenths in range(1, 11)]
_FAR_FRAMES = 20
"""Frames further apart than this count as wholly different."""
_LEAST_RANGE = 1e-12


class Credits(NamedTuple):
    """For each frame, the means over the rounds that left it visible."""

    losses: Array
    rewards: Array
    algorithm_1: Array
    """The paper's score, from the same rounds."""


Variant = Callable[[Credits], Array]


def authors_credits(model: Model, features: Array, seed: int) -> Credits:
    """At their code's default share."""
    length = model.card["segment_length"]
    # Algorithm 1 deals out the few frames that are shown; here the few are those that are hidden.
    dealt = draw_trials(len(features), length, _ROUNDS, 1 - HIDDEN_SHARE, seed)
    trials = ((segment, _others(hidden, len(segment))) for segment, hidden in dealt)
    return _credits(model, features, trials)


def credits_at(model: Model, features: Array, masked_share: float, rounds: int) -> Credits:
    """From the masks that Algorithm 1 draws."""
    length = model.card["segment_length"]
    return _credits(model, features, draw_trials(len(features), length, rounds, masked_share, 0))


def _others(positions: Array, count: int) -> Array:
    return np.array([np.setdiff1d(np.arange(count), row) for row in positions])


def _credits(model: Model, features: Array, trials: Iterable[tuple[Array, Array]]) -> Credits:
    sums, counts = np.zeros((len(features), len(Credits._fields))), np.zeros(len(features))
    for segment, visible in trials:
        frames = features[segment].astype(np.float32)
        is_visible = np.zeros((len(visible), len(segment)), bool)
        np.put_along_axis(is_visible, visible, True, axis=1)
        losses = losses_by_frame(model, frames, visible)
        of_hidden = losses.sum(axis=1, where=~is_visible) / max(1, len(segment) - visible.shape[1])
        rounds = [of_hidden, _rewards(frames, is_visible), sigmoid(-losses.mean(axis=1))]
        sums[segment] += is_visible.T @ np.column_stack(rounds)
        counts[segment] += is_visible.sum(axis=0)
    return Credits(*sums.T / np.maximum(counts, 1))


def _rewards(frames: Array, is_visible: Array) -> Array:
    """For each round, the mean of the diversity and the representativeness of what is visible."""
    unit, positions = unit_rows(frames), np.arange(len(frames))
    unlikeness = 1 - unit @ unit.T
    is_far = np.abs(positions[:, None] - positions) > _FAR_FRAMES
    pair_sums = np.vecdot(is_visible @ np.where(is_far, 1, unlikeness), is_visible)
    shown = is_visible.sum(axis=1)
    diversity = pair_sums / np.maximum(shown * (shown - 1), 1)
    to_visible = np.where(is_visible[:, None], 2 * unlikeness, np.inf)  # squared distances
    representativeness = np.exp(-to_visible.min(axis=2).mean(axis=1))
    return np.asarray((diversity + representativeness) / 2)


def _min_max(values: Array) -> Array:
    return np.asarray((values - values.min()) / max(np.ptp(values), _LEAST_RANGE))


def _mixture(weight: float, credits: Credits) -> Array:
    return np.asarray(sigmoid(-credits.losses) + weight * credits.rewards)


def _scaled_mixture(weight: float, credits: Credits) -> Array:
    """Their code adds R once more after the scaling."""
    return np.asarray(_min_max(_mixture(weight, credits)) + weight * _min_max(credits.rewards))


_UNMIXED: dict[str, Variant] = {
    "sigmoid(-L)": partial(_mixture, 0),
    "sigmoid(-L), min-max": partial(_scaled_mixture, 0),
    "L": lambda credits: credits.losses,
    "R": lambda credits: credits.rewards,
}
VARIANTS = _UNMIXED | {
    "sigmoid(-L) + R/2": partial(_mixture, 0.5),
    "sigmoid(-L) + R/2, min-max": partial(_scaled_mixture, 0.5),
}
"""The main ones."""


def every_variant() -> dict[str, Variant]:
    """All 26 whose F-scores their `compute_fscores.py` prints."""
    variants = _UNMIXED | {
        "L, min-max": lambda credits: _min_max(credits.losses),
        "R, min-max": lambda credits: _min_max(credits.rewards),
    }
    for weight in _REWARD_WEIGHTS:
        variants[f"sigmoid(-L) + {weight} R"] = partial(_mixture, weight)
        variants[f"sigmoid(-L) + {weight} R, min-max"] = partial(_scaled_mixture, weight)
    return variants
