"""What the training loops share."""

import math

import torch


def set_rate(optimizer: torch.optim.Optimizer, rate: float) -> None:
    for group in optimizer.param_groups:
        group["lr"] = rate


def warm_cosine(done: float, warm_up: float = 0.1) -> float:
    """The share of the peak learning rate to use when `done` of the training is over."""
    if done < warm_up:
        return done / warm_up
    return (1 + math.cos(math.pi * (done - warm_up) / (1 - warm_up))) / 2
