"""From the cues, one map of how much each place in a picture matters. Pure."""

from dataclasses import dataclass

import numpy as np

from cutdown.core.arrays import Array
from cutdown.measure.subject_cues import GRID, PLACES, Cues


@dataclass(frozen=True)
class InterestSettings:
    # What each cue counts for, where it is seen clearly.
    faces: float = 2.0
    heads: float = 0.5
    heads_first: float = 1.5
    """In place of `heads`, where the frame is lower than a person who stands."""
    figures: float = 1.0
    vehicles: float = 0.3
    boldness: float = 1.0
    """So that a boat, a flower or a flame is framed too, though no network knows it."""
    movement: float = 0.5
    watched_movement: float = 2.0
    """Before a camera that keeps still, what moves is the visitor, and is no trick of parallax."""
    still_camera_share: float = 0.002
    """Of the picture's side. Such a camera moves less than this between two sightings."""
    clear_share: float = 0.004
    """A cue that covers this share of the picture counts half."""
    clear_head_share: float = 0.001
    contrast: float = 2.0
    """Cues are raised to this power, so that a faint haze does not outweigh a small sure thing."""
    moving_gain: float = 3.0
    """A figure counts so many times more again where it moves."""
    centre_spread: float = 0.3
    """Of the picture's side. People keep what they are filming near the middle."""


INTEREST = InterestSettings()


def interest_of(cues: Cues, *, is_fixed: bool = False, heads_first: bool = False) -> Array:
    """A map for each picture. Its sum is near 0 where nothing is seen, and 1 or more if much is.

    Args:
        cues: Of some pictures.
        is_fixed: Whether they are from a fixed camera, which nobody aims.
        heads_first: Whether there may be no room for the whole of a person who stands.
    """
    moving = cues.movement * (1 - cues.writing)  # a clock is no visitor
    maps = (cues.faces, cues.people, cues.heads, cues.animals, cues.vehicles, cues.boldness, moving)
    faces, people, heads, animals, vehicles, boldness, movement = np.power(maps, INTEREST.contrast)
    centred = 1.0 if is_fixed else _centre_weights()
    lively = centred * (1 + INTEREST.moving_gain * moving)
    figures = people + animals + INTEREST.vehicles * vehicles
    is_watched = is_fixed | (cues.camera < INTEREST.still_camera_share)
    head_worth = INTEREST.heads_first if heads_first else INTEREST.heads
    movement_worth = np.where(is_watched, INTEREST.watched_movement, INTEREST.movement)
    return np.asarray(
        INTEREST.faces * _as_shares(faces * lively, INTEREST.clear_share)
        + head_worth * _as_shares(heads * lively, INTEREST.clear_head_share)
        + INTEREST.figures * _as_shares(figures * lively, INTEREST.clear_share)
        + INTEREST.boldness * _as_shares(boldness * centred, INTEREST.clear_share)
        + movement_worth * _as_shares(movement * centred, INTEREST.clear_share)
    )


def _as_shares(maps: Array, clear_share: float) -> Array:
    return np.asarray(maps / (maps.sum(axis=(1, 2), keepdims=True) + clear_share * GRID**2))


def _centre_weights() -> Array:
    weights = np.exp(-0.5 * np.square((PLACES - 0.5) / INTEREST.centre_spread))
    return np.outer(weights, weights)
