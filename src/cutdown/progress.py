"""Progress reports. They show only while a command has put bars on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_bars: "Progress | None" = None


@contextmanager
def shown() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import Progress

    global _bars
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as _bars:
        try:
            yield
        finally:
            _bars = None


@contextmanager
def stage(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances this stage's bar by some of `total`."""
    if (bars := _bars) is None:
        yield lambda amount: None
        return
    task = bars.add_task(description, total=total)
    try:
        yield lambda amount: bars.advance(task, amount)
    finally:
        bars.remove_task(task)
