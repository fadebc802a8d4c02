"""Names the parts of a finished film that a timeline's format cannot hold."""

import logging
from collections.abc import Collection
from typing import Literal, get_args

from cutdown.export.playlist import Rendering

log = logging.getLogger(__name__)

Part = Literal["title", "crop", "music", "levels"]
EVERYTHING = get_args(Part)


def warn_of_losses(rendering: Rendering, carried: Collection[Part]) -> None:
    finishing, pieces = rendering.cut.finishing, rendering.pieces
    focused = [piece.video.source for piece in pieces if piece.clip.focus]
    lost = []
    if finishing.title and "title" not in carried:
        lost.append("the title")
    if "crop" not in carried:
        if any(not source.is_photo for source in focused):
            lost.append("the crop")
        if any(source.is_photo for source in focused):
            lost.append("the photos' moves")
    if finishing.music and "music" not in carried:
        lost.append("the music")
    elif finishing.music and "levels" not in carried:
        lost.append("the music's level, dips and fade")
    if lost:
        log.warning("%s: this format cannot hold %s", rendering.path, ", or ".join(lost))
    if finishing.music and "music" in carried and rendering.options.handle_seconds:
        log.warning("%s: `handles` lengthen each clip, so its cuts miss the beats", rendering.path)
