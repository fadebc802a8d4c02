"""A trained model at work: it slides windows along a track, and names what it sees in them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutdown.action.body import mirrored, network_inputs
from cutdown.action.tracks import STEPS, Senses, Track, window_times
from cutdown.arrays import Array
from cutdown.files import PathLike
from cutdown.models.runtime import SHIPPED, Device, load_model

WINDOW_SHARE = 0.8
"""A window's span, as a share of the training clips' length."""
_RIGHT_HANDED_ODDS = 2.2
"""The natural logarithm of nine to one."""
_SLOWDOWNS = (1, 2, 4, 8)
_WINDOWS_AT_ONCE = 128


class Scan(NamedTuple):
    """One row for each window."""

    centres: Array
    span: float
    labels: Array
    """Logits of labels × hands: right and left with pose, else one."""
    presence: Array
    """The logit that an action peaks at the window's centre."""


@dataclass(frozen=True)
class Recognizer:
    network: Callable[[Array], Array]
    """From windows × steps × features to the logits of labels × hands, then of presence."""
    labels: list[str]
    senses: Senses
    window_seconds: float | None
    """How much of a long track it sees at once. None if it can only name whole clips."""
    temperature: float = 1.0

    def scan(self, track: Track, centres: Array, span: float, left_handed: bool) -> Scan:
        outputs = []
        for some in np.array_split(centres, -(-len(centres) // _WINDOWS_AT_ONCE)):
            windows = track.at(window_times(some, span))
            windows = mirrored(windows) if left_handed and self.senses.pose else windows
            outputs.append(self.network(network_inputs(windows, self.senses.pose)))
        logits = np.concatenate(outputs)
        labels = logits[:, :-1].reshape(len(logits), len(self.labels), -1)
        return Scan(centres, span, labels, logits[:, -1])

    def slide(self, track: Track, left_handed: bool) -> Iterator[Scan]:
        """Along the whole track at normal speed, then as if it were slowed 2, 4 and 8 times."""
        assert self.window_seconds
        for slowdown in _SLOWDOWNS:
            span = self.window_seconds * slowdown
            if slowdown == 1 or span < 1.4 * track.duration:
                centres = np.arange(track.seconds[0], track.seconds[-1] + 1e-6, span / STEPS)
                yield self.scan(track, centres, span, left_handed)

    def clip_logits(self, track: Track, left_handed: bool = False) -> Array:
        """The windows' votes, each weighted by how surely the action peaks there."""
        if self.window_seconds is None:
            whole = self.scan(track, np.array([track.middle]), track.duration, left_handed)
            return np.asarray(either_hand(whole.labels)[0])
        scans = list(self.slide(track, left_handed))
        if not 0.7 < track.duration * WINDOW_SHARE / self.window_seconds < 1.4:
            centres = np.linspace(track.seconds[0], track.seconds[-1], STEPS)
            scans.append(self.scan(track, centres, WINDOW_SHARE * track.duration, left_handed))
        presence = np.concatenate([scan.presence for scan in scans])
        weights = softmax(-np.logaddexp(0, -presence))
        votes = np.tensordot(weights, np.concatenate([scan.labels for scan in scans]), 1)
        return np.asarray(either_hand(votes[None])[0])

    def confidences(self, logits: Array) -> Array:
        return softmax(logits / self.temperature)


def either_hand(actions: Array) -> Array:
    """From one player's actions × labels × hands to actions × labels.

    A forehand is much like a left-hander's backhand, so each action's reading takes in what the
    others say about the player's hand.
    """
    if actions.shape[2] == 1:
        return actions[..., 0]
    by_hand = np.logaddexp.reduce(actions, axis=1)
    evidence = np.clip(by_hand[:, 0] - by_hand[:, 1], -2, 2)
    odds = _RIGHT_HANDED_ODDS + evidence.sum() - evidence
    priors = -np.logaddexp(0, np.column_stack([-odds, odds]))
    return np.asarray(np.logaddexp.reduce(actions + priors[:, None], axis=2))


def load_recognizer(model: PathLike | None, device: Device = "cpu") -> Recognizer:
    loaded = load_model(model or SHIPPED / "tennis.onnx", "recognizer", device)
    card = loaded.card
    return Recognizer(
        lambda inputs: loaded.run(windows=inputs)[0],
        card["labels"],
        Senses.named(card["features"]),
        card["window_seconds"],
        card["temperature"],
    )


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
