"""What the training loops share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.optim.lr_scheduler import LambdaLR

_WARM_UP_SHARE = 0.1


@contextmanager
def one_thread() -> Iterator[None]:
    """For small recurrent steps, which gain little from more, and crawl if a core is busy."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def warm_cosine(done: float) -> float:
    """The share of the peak learning rate to use when `done` of the training is over."""
    if done < _WARM_UP_SHARE:
        return done / _WARM_UP_SHARE
    return (1 + math.cos(math.pi * (done - _WARM_UP_SHARE) / (1 - _WARM_UP_SHARE))) / 2


def warm_cosine_schedule(
    optimizer: torch.optim.Optimizer, steps: int, steps_done: int = 0
) -> LambdaLR:
    """A linear rise to the optimizer's learning rate, then a cosine fall to zero.

    Each step takes the rate at its middle, so that neither the first nor the last is wasted.
    """
    return LambdaLR(optimizer, lambda step: warm_cosine((steps_done + step + 0.5) / steps))
