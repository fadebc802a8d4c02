"""The loss on labels, which both training recipes use."""

from collections.abc import Sequence

import torch
from torch import Tensor

from cutdown.training.action.historical_lstm import Reading

_STEP_LOSS_WEIGHT = 0.25


def label_loss(readings: Sequence[Reading], targets: Tensor) -> Tensor:
    """Cross-entropy of the last state, and at every step of every reading, which gives ε its
    meaning. `targets` has the chance of each class, for the first windows of the batch."""

    def cross_entropy(logits: Tensor) -> Tensor:
        log_chances = logits[: len(targets)].log_softmax(dim=-1)
        return -(log_chances * targets[:, None]).sum(dim=-1).mean()

    every_step = [
        cross_entropy(logits)
        for reading in readings
        for logits in (reading.response_logits, reading.state_logits)
    ]
    last = cross_entropy(readings[-1].state_logits[:, -1:])
    return last + _STEP_LOSS_WEIGHT * torch.stack(every_step).sum()
