"""From the cues, one map of how much each place in a picture matters. Pure."""

from dataclasses import dataclass

import numpy as np

from cutdown.core.arrays import Array
from cutdown.measure.subject_cues import PLACES, Cues


@dataclass(frozen=True)
class InterestSettings:
    # What each cue counts for, where it is seen clearly.
    faces: float = 1.0
    heads: float = 0.5
    figures: float = 1.0
    vehicles: float = 0.3
    movement: float = 0.5
    watched_movement: float = 2.0
    """Before a fixed camera, what moves is the visitor."""
    clear_share: float = 0.002
    """A cue that covers this share of the picture counts half."""
    contrast: float = 2.0
    """Cues are raised to this power, so that a faint haze does not outweigh a small sure thing."""
    moving_gain: float = 3.0
    """A figure counts so many times more again where it moves."""
    centre_spread: float = 0.35
    """Of the picture's side. People keep what they are filming near the middle."""


INTEREST = InterestSettings()


def interest_of(cues: Cues, *, is_fixed: bool = False) -> Array:
    """A map for each picture. Its sum is near 0 where nothing is seen, and 1 or more if much is."""
    faces, people, heads, animals, vehicles, _, movement = (own**INTEREST.contrast for own in cues)
    centred = 1.0 if is_fixed else _centre_weights()
    lively = centred * (1 + INTEREST.moving_gain * cues.movement)
    weighted = (
        (INTEREST.faces, faces * lively),
        (INTEREST.heads, heads * lively),
        (INTEREST.figures, (people + animals + INTEREST.vehicles * vehicles) * lively),
        (INTEREST.watched_movement if is_fixed else INTEREST.movement, movement * centred),
    )
    return np.asarray(sum(weight * _as_shares(maps) for weight, maps in weighted))


def _as_shares(maps: Array) -> Array:
    clear = INTEREST.clear_share * maps[0].size
    return np.asarray(maps / (maps.sum(axis=(1, 2), keepdims=True) + clear))


def _centre_weights() -> Array:
    weights = np.exp(-0.5 * np.square((PLACES - 0.5) / INTEREST.centre_spread))
    return np.outer(weights, weights)
