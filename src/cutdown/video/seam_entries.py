"""What a cut records of the places where a recording goes on in another file."""

from collections.abc import Iterator
from itertools import pairwise

from cutdown.core.cut import Seam
from cutdown.video.edges import as_stored
from cutdown.video.opening import Video


def seams_of(video: Video) -> Iterator[Seam]:
    for part, following in pairwise(video.parts):
        seconds = as_stored(part.end_seconds - part.offset_seconds)
        yield Seam(part.video.source.path, seconds, following.video.source.fingerprint)
