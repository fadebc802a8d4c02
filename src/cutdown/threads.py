"""Keeping the cores busy. FFmpeg, ONNX Runtime and LiteRT all release the interpreter's lock."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_share = threading.local()


def cores() -> int:
    """The cores that this thread may use: all, unless it is one worker among several."""
    if limit := getattr(_share, "cores", 0):
        return int(limit)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def limit_cores(count: int) -> None:
    _share.cores = max(1, count)


@contextmanager
def pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    """Workers that split this thread's cores, and drop their queue on an error or Ctrl-C."""
    executor = ThreadPoolExecutor(workers, initializer=limit_cores, initargs=(cores() // workers,))
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def map_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    items = list(items)
    if min(len(items), cores()) < 2:
        yield from map(work, items)
        return
    with pool(min(len(items), cores())) as executor:
        yield from executor.map(work, items)


def ahead(items: Generator[Item, None, None], depth: int) -> Generator[Item, None, None]:
    """Run a generator in its own thread, up to `depth` items ahead of its consumer."""
    done: Any = object()
    try:
        with pool(1) as executor:
            waiting = deque(executor.submit(next, items, done) for _ in range(depth))
            while (item := waiting.popleft().result()) is not done:
                waiting.append(executor.submit(next, items, done))
                yield item
    finally:
        items.close()
