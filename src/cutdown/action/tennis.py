"""What is known of the game's labels: each groundstroke and volley has a side."""

from collections.abc import Sequence

import numpy as np

from cutdown.core.arrays import Array

SIDES = {"forehand_side": "forehand", "backhand_side": "backhand"}
"""The names of whole sides, for `only` and for marks, and how their strokes' labels begin."""


def knows_both_sides(labels: Sequence[str]) -> bool:
    """Whether a model is of a racket sport. A "serve" alone could be volleyball's."""
    return {label.casefold() for label in labels} >= set(SIDES.values())


def as_side(label: str) -> str:
    """A plain "forehand" or "backhand", from someone who told no more than the side."""
    return {stroke: side for side, stroke in SIDES.items()}.get(label.casefold(), label)


def at_net(labels: Sequence[str]) -> Array:
    """Which labels are strokes that are seldom played from the baseline."""
    return np.array([label.casefold().endswith(("volley", "smash")) for label in labels])


def on_side(side: str, labels: Sequence[str]) -> Array:
    """Which labels are strokes on a side, such as "forehand_side"."""
    return np.array([label.casefold().startswith(SIDES[side]) for label in labels])
