"""What lets a saved model learn more without forgetting: its weights, and a sketch of each label.

A sketch is the mean of a label's training windows and their main directions of variation.
Windows drawn from it are rehearsed beside the new clips, in place of the old ones.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch

from cutdown.arrays import Array
from cutdown.training.action.augment import Sampler
from cutdown.training.action.network import ActionNetwork

_DIRECTIONS = 16
_DRAWS = 256


@dataclass(frozen=True)
class Memory:
    network: ActionNetwork
    window_seconds: float | None
    sketches: Array
    """(Labels × hands, then no action) × (the mean, then the directions) × steps × features."""

    @classmethod
    def of(
        cls,
        network: ActionNetwork,
        window_seconds: float | None,
        sampler: Sampler,
        answers: Array,
        base: "Memory | None",
        random: np.random.Generator,
    ) -> "Memory":
        sketches, hands = [], 1 + network.shape.has_pose
        for label in [*range(network.shape.classes), -1]:
            own = np.flatnonzero(answers == label // hands)
            windows = (
                [sampler.actions(random.choice(own, _DRAWS), np.full(_DRAWS, label % hands))]
                if len(own)
                else []
            )
            windows += [sampler.others(_DRAWS)] if label < 0 else []
            if base and label < len(base.sketches) - 1:
                windows.append(base._recalled(np.full(_DRAWS, label), random))
            sketches.append(_sketch(np.concatenate(windows)))
        return cls(network, window_seconds, np.array(sketches, np.float32))

    def grown(self, classes: int) -> ActionNetwork:
        """A copy with room for more labels. A shortcut cannot be rehearsed, so it is dropped."""
        network = ActionNetwork(replace(self.network.shape, classes=classes, shortcut=False))
        known = self.network.state_dict()
        for name, fresh in network.state_dict().items():
            fresh[: len(known[name])] = known[name]
        return network

    def mixed_in(
        self, actions: Array, answers: Array, others: Array, random: np.random.Generator
    ) -> tuple[Array, Array, Array]:
        labels = random.integers(len(self.sketches) - 1, size=len(actions))
        order = random.permutation(2 * len(actions))
        return (
            np.concatenate([actions, self._recalled(labels, random)])[order],
            np.concatenate([answers, labels])[order],
            np.concatenate([others, self._recalled(np.full(len(others), -1), random)]),
        )

    def _recalled(self, labels: Array, random: np.random.Generator) -> Array:
        amounts = random.standard_normal((len(labels), 1 + _DIRECTIONS), np.float32)
        amounts[:, 0] = 1
        return np.asarray(np.einsum("nk,nktf->ntf", amounts, self.sketches[labels]))


def _sketch(windows: Array) -> Array:
    mean = windows.mean(axis=0)
    centred = torch.from_numpy(windows - mean).flatten(1)
    _, sizes, axes = torch.svd_lowrank(centred, _DIRECTIONS, niter=3)
    directions = (axes * sizes / len(windows) ** 0.5).T.reshape(-1, *mean.shape)
    return np.concatenate([mean[None], directions.numpy()])
