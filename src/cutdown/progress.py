"""Progress reports. They show only while a command has put bars on a terminal."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_wanted = False
_bars: "Progress | None" = None
_changing = threading.Lock()


def show_bars() -> None:
    global _wanted
    _wanted = True


@contextmanager
def stage(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances this stage's bar by some of `total`."""
    if not _wanted:
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    global _bars
    with _changing:
        bars = _bars = _bars or Progress(
            console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        task = bars.add_task(escape(description), total=total)
        bars.start()
    try:
        yield lambda amount: bars.advance(task, amount)
    finally:
        with _changing:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()
                _bars = None
