"""RS-SUM's restorative score (Algorithm 1): how well a few frames restore all the others.

The encoder has no position encoding, so every masked frame of a segment gives it the same input
and gets the same output. One masked slot that attention counts many times is therefore exact,
and the encoder sees 20 slots in place of 128.
"""

from collections.abc import Iterator

import numpy as np

from cutdown.arrays import Array, sigmoid, unit_rows
from cutdown.features.runtime import Model
from cutdown.summary.splits import segments
from cutdown.threads import map_threads

PAPER_ROUNDS = 30
MASKED_SHARE = 0.85
MASKED = -1


def restorative_scores(
    model: Model,
    features: Array,
    *,
    rounds: int = PAPER_ROUNDS,
    masked_share: float = MASKED_SHARE,
    seed: int = 0,
) -> Array:
    def score(trial: tuple[Array, Array]) -> tuple[Array, Array]:
        segment, visible = trial
        losses = restoration_losses(model, features[segment].astype(np.float32), visible)
        return segment[visible].ravel(), np.repeat(sigmoid(-losses), visible.shape[1])

    trials = draw_trials(len(features), model.card["segment_length"], rounds, masked_share, seed)
    frames, scores = map(np.concatenate, zip(*map_threads(score, trials), strict=True))
    importance: Array = np.bincount(frames, scores) / np.bincount(frames)  # I / C
    return importance


def draw_trials(
    count: int, length: int, rounds: int, masked_share: float, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Each segment, and the positions in it that each round leaves visible.

    Frames are dealt from shuffled decks, so each is visible about equally often, and at least once.
    """
    random = np.random.default_rng(seed)
    for segment in segments(count, length):
        size = len(segment)
        shown = max(1, round(size * (1 - masked_share)))
        hands = -(-size // shown)
        decks = [random.permutation(size) for _ in range(-(-rounds // hands))]
        dealt = np.concatenate([np.resize(deck, (hands, shown)) for deck in decks])
        yield segment, dealt[: max(rounds, hands)]


def restoration_losses(model: Model, frames: Array, visible: Array) -> Array:
    """Eq. 1's two losses, summed and averaged over the frames, for each row of `visible`."""
    rounds, shown = visible.shape
    slots = np.column_stack([visible, np.full(rounds, MASKED)])
    counts = np.ones(slots.shape, np.float32)
    counts[:, -1] = len(frames) - shown
    (restored,) = model.run(frames=frames, slots=slots, counts=counts)
    fills, directions = restored[:, -1], unit_rows(frames)
    cosines = unit_rows(fills) @ directions.T
    distances = np.empty_like(cosines)
    # |a − b| = 2 max(a, b) − a − b takes one pass over the features, and they stay in cache.
    larger, ones = np.empty_like(frames), np.ones(frames.shape[1], np.float32)
    sums = frames @ ones
    for row, (fill, seen, own) in enumerate(zip(fills, visible, restored[:, :-1], strict=True)):
        distances[row] = 2 * (np.maximum(frames, fill, out=larger) @ ones) - sums - fill @ ones
        distances[row, seen] = np.abs(frames[seen] - own) @ ones
        norms = np.sqrt(np.vecdot(own, own)) + 1e-9
        cosines[row, seen] = np.vecdot(directions[seen], own) / norms
    losses: Array = (1 - cosines + distances / frames.shape[1]).mean(axis=1)
    return losses
