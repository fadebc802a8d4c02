"""Which hand a player uses. A forehand is much like a left-hander's backhand, so it matters."""

import numpy as np

from cutdown.action import settings
from cutdown.action.pose.viterbi import cheapest_path
from cutdown.core.arrays import Array

RIGHT, LEFT = 0, 1


def for_one_action(logits: Array, left_handed: bool) -> Array:
    """From labels × hands to labels, where nothing else is known of the player."""
    if logits.shape[1] == 1:
        return logits[:, 0]
    if left_handed:
        return logits[:, LEFT]
    as_left = logits[:, LEFT] - settings.HANDS.right_handed
    return np.asarray(np.logaddexp(logits[:, RIGHT], as_left))


def for_one_player(seconds: Array, tracks: Array, logits: Array, left_handed: bool) -> Array:
    """From all of one player's actions × labels × hands, in order of time, to actions × labels.

    After a cut, or in a drill, the role may be someone else's. So the actions of one track, which
    share a value in `tracks`, can together overrule the hand of the whole video.
    """
    if logits.shape[2] == 1 or left_handed:
        return logits[..., -1]
    rules, rows = settings.HANDS, np.arange(len(logits))
    usual = infer_hands(seconds, np.logaddexp.reduce(logits, axis=1))
    as_usual, as_other = logits[rows, :, usual], logits[rows, :, 1 - usual]
    evidence = np.logaddexp.reduce(as_other, axis=1) - np.logaddexp.reduce(as_usual, axis=1)
    evidence = evidence.clip(-rules.most_evidence, rules.most_evidence)
    numbers = np.unique(tracks, return_inverse=True)[1]
    from_the_rest = np.bincount(numbers, evidence)[numbers] - evidence
    other_odds = from_the_rest - rules.stranger_price
    return np.asarray(np.logaddexp(as_usual, as_other + other_odds[:, None]))


def infer_hands(seconds: Array, logits: Array) -> Array:
    """`RIGHT` or `LEFT` for each action, from the logits of actions × hands."""
    rules = settings.HANDS
    prices = np.zeros((len(seconds), 2))
    for_right = logits[:, RIGHT] - logits[:, LEFT]
    prices[:, LEFT] = for_right.clip(-rules.most_evidence, rules.most_evidence)
    prices[0, LEFT] += rules.right_handed
    can_change = np.diff(seconds) > rules.least_change_seconds
    change_prices = np.where(can_change, rules.change_price, np.inf)
    changes = np.zeros((len(seconds) - 1, 2, 2))
    changes[:, RIGHT, LEFT] = changes[:, LEFT, RIGHT] = change_prices
    return cheapest_path(prices, changes)
