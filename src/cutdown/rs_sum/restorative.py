"""RS-SUM's restorative score (Algorithm 1): how well a few frames restore all the others.

The encoder has no position encoding, so every masked frame of a segment gives it the same input
and gets the same output. One masked slot that attention counts many times is therefore exact,
and the encoder sees 20 slots in place of 128.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, sigmoid
from cutdown.core.threads import map_threads
from cutdown.models.runtime import Model
from cutdown.rs_sum.splits import segments

PAPER_ROUNDS = 30
MASKED_SHARE = 0.85
"""σ: the share of a segment that each round hides."""
MASKED = -1
"""What a slot holds in place of a frame's position, when it is masked."""

_FRAMES_AT_ONCE = 32
"""So few frames' features stay in the processor's cache while every round is compared with them."""
_LEAST_NORM_PRODUCT = 1e-9


class SegmentRounds(NamedTuple):
    """One segment's, with a row for each round."""

    visible_frames: Array
    losses: Array


def restorative_rounds(
    model: Model, features: Array, rounds: int, masked_share: float = MASKED_SHARE, seed: int = 0
) -> list[SegmentRounds]:
    """The first half of Algorithm 1: mask each segment again and again, and restore it.

    Args:
        model: A reconstructor that was trained on features of this kind.
        features: One row for each frame.
        rounds: How many times each segment is masked anew.
        masked_share: The share of a segment that each round hides.
        seed: The same seed gives the same masks.
    """

    def restore(trial: tuple[Array, Array]) -> SegmentRounds:
        segment, visible = trial
        losses = restoration_losses(model, features[segment].astype(np.float32), visible)
        return SegmentRounds(segment[visible], losses)

    trials = draw_trials(len(features), model.card["segment_length"], rounds, masked_share, seed)
    return list(map_threads(restore, trials))


def restorative_scores(rounds: Sequence[SegmentRounds]) -> Array:
    """The second half: each frame's mean of sigmoid(−loss), over the rounds that show it."""
    frames = np.concatenate([visible.ravel() for visible, _ in rounds])
    scores = np.concatenate(
        [sigmoid(-losses).repeat(visible.shape[1]) for visible, losses in rounds]
    )
    importance: Array = np.bincount(frames, scores) / np.bincount(frames)  # I / C
    return importance


def draw_trials(
    count: int, length: int, rounds: int, masked_share: float, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Each segment, and the positions in it that each round leaves visible.

    Rounds take frames in turn from shuffled orders, so each frame is visible about equally often,
    and at least once.
    """
    random = np.random.default_rng(seed)
    for segment in segments(count, length):
        shown = max(1, round(len(segment) * (1 - masked_share)))
        rounds_per_order = math.ceil(len(segment) / shown)
        order_count = math.ceil(rounds / rounds_per_order)
        orders = [random.permutation(len(segment)) for _ in range(order_count)]
        visible = np.concatenate([np.resize(order, (rounds_per_order, shown)) for order in orders])
        yield segment, visible[: max(rounds, rounds_per_order)]


def restoration_losses(model: Model, frames: Array, visible: Array) -> Array:
    """Eq. 1, averaged over the frames, for each row of `visible`."""
    return np.asarray(losses_by_frame(model, frames, visible).mean(axis=1))


def losses_by_frame(model: Model, frames: Array, visible: Array) -> Array:
    """Eq. 1, L_cos + L_L1, for each row of `visible` and each frame.

    Training has the plain form, `reconstructor.restoration_loss`. This one needs no PyTorch, and
    never lays a restoration out frame by frame.
    """
    rounds, shown = visible.shape
    slots = np.column_stack([visible, np.full(rounds, MASKED)])
    counts = np.ones(slots.shape, np.float32)
    counts[:, -1] = len(frames) - shown
    (restored,) = model.run(frames=frames, slots=slots, counts=counts)

    slot_of = np.full((rounds, len(frames)), shown)  # which slot restores each frame
    np.put_along_axis(slot_of, visible, np.arange(shown), axis=1)
    ones = np.ones(frames.shape[1], np.float32)  # a product with it is the quickest sum
    restored_norms = np.take_along_axis(np.sqrt(np.vecdot(restored, restored)), slot_of, axis=1)
    restored_sums = np.take_along_axis(restored @ ones, slot_of, axis=1)
    products, maxima = _products_and_maxima(frames, visible, restored)

    frame_norms = np.sqrt(np.vecdot(frames, frames))
    cosine_losses = 1 - products / (restored_norms * frame_norms + _LEAST_NORM_PRODUCT)
    # |a − b| = 2 max(a, b) − a − b, which takes one pass over the features.
    l1_losses = (2 * maxima - restored_sums - frames @ ones) / len(ones)
    return np.asarray(cosine_losses + l1_losses)


def _products_and_maxima(frames: Array, visible: Array, restored: Array) -> tuple[Array, Array]:
    """Σ a·b and Σ max(a, b), for each round and each frame a with its restoration b."""
    of_visible, of_masked = restored[:, :-1], restored[:, -1]
    ones = np.ones(frames.shape[1], np.float32)

    # First as if every frame were masked.
    products = of_masked @ frames.T
    maxima = np.empty_like(products)
    scratch = np.empty((_FRAMES_AT_ONCE, len(ones)), np.float32)
    for first in range(0, len(frames), _FRAMES_AT_ONCE):
        block = slice(first, first + _FRAMES_AT_ONCE)
        originals = frames[block]
        for row, restoration in enumerate(of_masked):
            larger = np.maximum(originals, restoration, out=scratch[: len(originals)])
            maxima[row, block] = larger @ ones

    for row, positions in enumerate(visible):
        originals = frames[positions]
        products[row, positions] = np.vecdot(originals, of_visible[row])
        maxima[row, positions] = np.maximum(originals, of_visible[row], out=originals) @ ones
    return products, maxima
