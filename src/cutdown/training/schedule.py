"""What the training loops share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import torch


def set_rate(optimizer: torch.optim.Optimizer, rate: float) -> None:
    for group in optimizer.param_groups:
        group["lr"] = rate


@contextmanager
def one_thread() -> Iterator[None]:
    """For small recurrent steps, which gain little from more, and crawl if a core is busy."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def warm_cosine(done: float, warm_up: float = 0.1) -> float:
    """The share of the peak learning rate to use when `done` of the training is over."""
    if done < warm_up:
        return done / warm_up
    return (1 + math.cos(math.pi * (done - warm_up) / (1 - warm_up))) / 2
