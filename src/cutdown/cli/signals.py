"""Ending on Ctrl-C or on SIGTERM: drafts are removed, and nothing is printed."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SIGNAL_STATUS = 128
"""Shells report death by a signal as this plus its number."""


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Within the block a signal unwinds the work. After it, a signal simply ends the process."""
    received: list[int] = []

    def unwind(number: int, frame: FrameType | None) -> None:
        received.append(number)
        raise KeyboardInterrupt

    # A shell has its background jobs ignore Ctrl-C, and that must hold.
    heard = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    try:
        for number in heard:
            signal.signal(number, unwind)
        yield
    except BaseException as error:
        # An import that is interrupted may raise an error of its own in place of ours.
        ended_well = isinstance(error, SystemExit) and not error.code
        if received and not ended_well:
            sys.exit(_SIGNAL_STATUS + received[0])
        raise
    finally:
        for number in heard:
            signal.signal(number, signal.SIG_DFL)
