"""RS-SUM's restorative score (Algorithm 1): how well a few frames restore all the others.

The encoder has no position encoding, so every masked frame of a segment gives it the same input
and gets the same output. One masked slot that attention counts many times is therefore exact,
and the encoder sees 20 slots in place of 128.
"""

from collections.abc import Iterator

import numpy as np

from cutdown.arrays import Array, sigmoid
from cutdown.models.runtime import Model
from cutdown.rs_sum.splits import segments
from cutdown.threads import map_threads

PAPER_ROUNDS = 30
ROUNDS = 14
"""Two whole deals, in which every frame is seen twice; the paper's 30 draws miss some."""
MASKED_SHARE = 0.85
MASKED = -1


def restorative_scores(
    model: Model,
    features: Array,
    *,
    rounds: int = ROUNDS,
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
    own, fills = restored[:, :-1], restored[:, -1]
    ones = np.ones(frames.shape[1], np.float32)
    products, lengths = fills @ frames.T, np.sqrt(np.vecdot(restored, restored))
    # |a − b| = 2 max(a, b) − a − b takes one pass over the features, and they stay in cache.
    larger, maxima = np.empty((32, len(ones)), np.float32), np.empty_like(products)
    for first in range(0, len(frames), len(larger)):
        some = frames[first : first + len(larger)]
        for row, fill in enumerate(fills):
            maxima[row, first : first + len(some)] = (
                np.maximum(some, fill, out=larger[: len(some)]) @ ones
            )
    for row, seen in enumerate(visible):
        originals = frames[seen]
        products[row, seen] = np.vecdot(originals, own[row])
        maxima[row, seen] = np.maximum(originals, own[row], out=originals) @ ones
    slot_of = np.full(products.shape, shown)
    np.put_along_axis(slot_of, visible, np.arange(shown), axis=1)
    lengths, sums = (np.take_along_axis(v, slot_of, axis=1) for v in (lengths, restored @ ones))
    cosines = products / (lengths * np.sqrt(np.vecdot(frames, frames)) + 1e-9)
    distances = (2 * maxima - sums - frames @ ones) / len(ones)
    return np.asarray((1 - cosines + distances).mean(axis=1))
