"""The loss on labels, which both training recipes use."""

from collections.abc import Sequence

import torch
from torch import Tensor

from cutdown.training.action.historical_lstm import Reading

_STEP_LOSS_WEIGHT = 0.5
"""Shared among every classifier, at every step."""


def label_loss(readings: Sequence[Reading], targets: Tensor) -> Tensor:
    """Cross-entropy of the last state, and at every step of every reading, which gives ε its
    meaning. `targets` has the chance of each class, for the first windows of the batch."""
    every_step = torch.stack(
        [logits for own in readings for logits in (own.response_logits, own.state_logits)]
    )
    # With the batch last, the softmax is taken over many windows at once, which is quicker.
    log_chances = every_step[:, : len(targets)].permute(0, 2, 3, 1).contiguous().log_softmax(dim=2)
    losses = -(log_chances * targets.T).sum(dim=2).mean(dim=-1)  # classifiers × steps
    return losses[-1, -1] + _STEP_LOSS_WEIGHT * losses.mean()
