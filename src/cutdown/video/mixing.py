"""Several sound tracks of a video, played together."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import numpy as np

from cutdown.core.arrays import Array
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader
from cutdown.video.source import SoundTrack


@contextmanager
def open_tracks(video: Video, tracks: Sequence[SoundTrack]) -> Iterator[list[SoundReader]]:
    with ExitStack() as opened:
        yield [opened.enter_context(SoundReader(video, track)) for track in tracks]


def read_together(
    readers: Sequence[SoundReader], start_seconds: float, count: int, rate: int, layout: str
) -> Iterator[Array]:
    """As `SoundReader.read`, for the sum of one or more tracks."""
    first, *others = (reader.read(start_seconds, count, rate, layout) for reader in readers)
    for other in others:
        first = (block + more for block, more in in_step(first, other))
    return first


def in_step(blocks: Iterator[Array], others: Iterator[Array]) -> Iterator[tuple[Array, Array]]:
    """Each block with as many samples of the others, which come in blocks of other lengths."""
    waiting = None
    for block in blocks:
        length = block.shape[1]
        waiting = block[:, :0] if waiting is None else waiting
        while waiting.shape[1] < length:
            waiting = np.hstack([waiting, next(others)])
        yield block, waiting[:, :length]
        waiting = waiting[:, length:]
