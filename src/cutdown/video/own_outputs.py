"""Telling the files that Cutdown wrote from footage, by the tag inside them."""

import re
from contextlib import suppress
from pathlib import Path

from cutdown.core.cut import OUTPUT_TAG, Cut
from cutdown.core.errors import CutdownError
from cutdown.core.files import check_input
from cutdown.video.source import open_container

_WRITTEN_SUFFIXES = (".mp4", ".mov", ".mkv", ".m4a", ".mp3", ".wav")
_JPEG_HEAD_BYTES = 64
_CLIP_TAG = f"{OUTPUT_TAG}clip "
_TAG = re.compile(rf"{OUTPUT_TAG}(clip )?[0-9a-f]{{8,}}\b.*")


def read_tag(path: Path) -> str | None:
    """The comment that Cutdown leaves in its video and sound files, if this is one."""
    if path.suffix.lower() not in _WRITTEN_SUFFIXES:
        return None
    with suppress(CutdownError):
        check_input(path)
        with open_container(path, skip_frame="all") as container:
            tags = {name.lower(): value for name, value in container.metadata.items()}
        if _TAG.fullmatch(tags.get("comment", "")):
            return tags["comment"]
    return None


def is_own_output(path: Path) -> bool:
    return read_tag(path) is not None


def is_rendered_from(path: Path, cut: Cut) -> bool:
    """Whether it shows this very cut, whatever its options were."""
    return cut.signature() in (read_tag(path) or "")


def is_clip(path: Path) -> bool:
    """Whether it is one of the files of `render --clips`."""
    return (read_tag(path) or "").startswith(_CLIP_TAG)


def is_own_picture(path: Path) -> bool:
    """Whether it is a JPEG with Cutdown's comment at its head, as a storyboard is."""
    with suppress(CutdownError, OSError):
        check_input(path)
        with path.open("rb") as file:
            return OUTPUT_TAG.encode() in file.read(_JPEG_HEAD_BYTES)
    return False
