"""Live Photos: a picture and a clip of a few seconds round it, in two files."""

import re
from collections.abc import Sequence
from pathlib import Path

from cutdown.photos.settings import PHOTOS
from cutdown.video.opening import Video
from cutdown.video.photo.exif import LIVE_PHOTO

# Exports call the clip IMG_0042_HEVC.MOV or IMG_0042.HEIC.MOV, and an edited picture IMG_E0042.
_ADDED_TO_NAME = re.compile(r"(_hevc|\.(heic|jpe?g))$|(?<=^img_)e")


def live_clips(photos: Sequence[Video], videos: Sequence[Video]) -> dict[Video, list[Video]]:
    """Each such clip with its pictures: by the identifier that they share, or else by name."""
    by_identifier: dict[str | None, list[Video]] = {}
    by_name: dict[tuple[Path, str], list[Video]] = {}
    for photo in photos:
        by_identifier.setdefault(_identifier(photo), []).append(photo)
        by_name.setdefault(_name(photo), []).append(photo)
    clips = {}
    for video in videos:
        identifier = _identifier(video)
        pictures = by_identifier.get(identifier, []) if identifier else []
        if not pictures and video.index.duration_seconds <= PHOTOS.live_clip_seconds:
            namesakes = by_name.get(_name(video), [])
            pictures = [photo for photo in namesakes if not (identifier and _identifier(photo))]
        if pictures:
            clips[video] = pictures
    return clips


def _identifier(file: Video) -> str | None:
    return file.source.tags.get(LIVE_PHOTO)


def _name(file: Video) -> tuple[Path, str]:
    path = file.source.path
    return path.parent, _ADDED_TO_NAME.sub("", path.stem.casefold())
