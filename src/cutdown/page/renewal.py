"""Keeps the pages beside a video true to it, when the video is rendered again.

A browser may not read a file on disk, so a page cannot tell a reordered video from its own.
"""

import logging
from pathlib import Path

from cutdown.core.errors import CutdownError
from cutdown.core.guard import Guard
from cutdown.export.playlist import Rendering
from cutdown.page.heading import VIDEO_TAG, read_heading, url_beside
from cutdown.page.writer import page

log = logging.getLogger(__name__)


def renew_pages(rendering: Rendering, *, has_replaced: bool) -> None:
    """Write the video's own page anew, and stop any other from playing it as another cut's."""
    video = rendering.path
    own = video.with_suffix(".html")
    others = set(video.parent.glob("*.html")) - {own} if has_replaced else set()
    guard = Guard(rendering.cut.input_paths(), force=True)
    signature = rendering.cut.signature()
    try:
        if _is_outdated(own, rendering, has_replaced):
            markup = page(rendering.cut, rendering.pieces, rendering.sources, own, video)
            guard.write_bytes(own, markup.encode())
            log.info("Renewed %s", own)
        for other in others:
            heading = read_heading(other)
            if (
                heading
                and heading.video_url == url_beside(video)
                and heading.signature != signature
            ):
                guard.write_bytes(other, VIDEO_TAG.sub(b"", other.read_bytes(), count=1))
    except (CutdownError, OSError) as error:
        log.warning("A page beside %s may show an earlier cut: %s", video, error)


def _is_outdated(own: Path, rendering: Rendering, has_replaced: bool) -> bool:
    heading, cut = read_heading(own), rendering.cut
    if heading is None or own.is_symlink():
        return False
    if heading.signature == cut.signature():
        return heading.video_url is None
    if heading.video_url is not None:
        return heading.video_url == url_beside(rendering.path)
    is_of_this_file = cut.file is not None and cut.file.stem == own.stem
    return has_replaced or is_of_this_file
