"""A photo as footage: one silent picture, shown at a steady rate so that the view can move."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.files import check_input
from cutdown.video.index import Index, bare_index
from cutdown.video.photo.files import read_header, read_picture
from cutdown.video.photo.sizes import within
from cutdown.video.probing import fingerprint
from cutdown.video.source import BT709, PHOTO, Colour, Source

MOST_SECONDS = 60
FRAME_RATE = 30

# Enough for a 4K film. Each is just under what 48 megapixels give at a half or an eighth.
_FRAME_BOX = (3840, 3840)
_ROUGH_FRAME_BOX = (960, 960)


def probe_photo(path: Path) -> Source:
    """Only its header is read. Its `stored_size` is that of the frames that a reader gives."""
    status, header = check_input(path), read_header(path)
    return Source(
        path=path,
        container=PHOTO,
        size_bytes=status.st_size,
        modified_ns=status.st_mtime_ns,
        fingerprint=fingerprint(path, status.st_size),
        tags=header.tags,
        origin_seconds=0.0,
        sounds=(),
        undecodable_sounds=(),
        subtitles=(),
        other_tracks=(),
        stream_index=0,
        codec=header.format,
        stored_size=within(header.size, _FRAME_BOX),
        size=header.size,
        colour=Colour(BT709, BT709, BT709, full_range=False, bits=8),
        stated_rate=Fraction(FRAME_RATE),
    )


@lru_cache
def photo_index(seconds: float = MOST_SECONDS) -> Index:
    """One serves every photo. It has no packets to copy."""
    count = round(seconds * FRAME_RATE)
    index = bare_index((np.arange(count) / FRAME_RATE).round(9), count / FRAME_RATE, 1 / FRAME_RATE)
    # So that nothing takes it for a slide, each frame counts as large as a packet can be.
    sizes = np.full(count, np.iinfo(np.int32).max)
    return replace(index, sizes=sizes, clean_starts=np.zeros(0, int))


def frame_pixels(source: Source, *, rough: bool) -> Array:
    source.check_unchanged()
    return np.array(read_picture(source.path, _ROUGH_FRAME_BOX if rough else _FRAME_BOX))
