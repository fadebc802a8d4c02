"""What a file is, where it is not a video that can be read."""

import io
from contextlib import suppress
from pathlib import Path

import av

from cutdown.video.source import PHOTO, is_known_format

PHOTO_SUFFIXES = (".heic", ".heif", ".hif", ".jpeg", ".jpg", ".png")
"""Of the photos that can be shown."""
PLAYLIST = "playlist"
FRAGMENT = "stream fragment"

_HEAD_BYTES = 1 << 20
_PLAYLIST_OPENINGS = (b"#EXTM3U", b"ffconcat")
# By the type of an MP4's first box, and by the brand that follows it (ISO/IEC 14496-12, 23008-12).
_FRAGMENT_BOXES = (b"styp", b"moof", b"sidx")
_PHOTO_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftypavif", b"ftypcrx ")
_PHOTO_OPENINGS = {"jpeg": b"\xff\xd8\xff", "png": b"\x89PNG\r\n\x1a\n"}
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftypheim", b"ftypheis", b"ftypmif1", b"ftypmsf1")
_REFUSALS = {
    PHOTO: "is a photo, not a video file",
    PLAYLIST: "is not a video file, but a playlist; give the folder of its files, with `join`",
    FRAGMENT: (
        "is a fragment of a stream, and has no header of its own; put the stream's init file and "
        "then its fragments into one file, end to end"
    ),
}


def kind_by_opening(path: Path) -> str | None:
    """`PHOTO`, `PLAYLIST` or `FRAGMENT`, if its first bytes say so."""
    opening = _head(path, 12)
    if opening[4:] in _PHOTO_BRANDS:
        return PHOTO
    if opening[4:8] in _FRAGMENT_BOXES:
        return FRAGMENT
    return PLAYLIST if opening.startswith(_PLAYLIST_OPENINGS) else None


def photo_format(path: Path) -> str | None:
    """By its first bytes: "jpeg", "png" or "heic". Exports often give one the other's suffix."""
    opening = _head(path, 12) if path.is_file() else b""  # a pipe would never answer
    if opening[4:] in _HEIC_BRANDS:
        return "heic"
    return next((name for name, own in _PHOTO_OPENINGS.items() if opening.startswith(own)), None)


def has_photo_suffix(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def is_readable_photo(path: Path) -> bool:
    """By its suffix and by its first bytes."""
    return has_photo_suffix(path) and photo_format(path) is not None


def refusal(path: Path) -> str | None:
    """Why a file is not read, in words that follow its name; None if that cannot be told."""
    if kind := kind_by_opening(path):
        return _REFUSALS[kind]
    # FFmpeg sees only a copy of the head, and may open nothing else.
    head = io.BytesIO(_head(path, _HEAD_BYTES))
    settings = {"protocol_whitelist": "none", "codec_whitelist": "none"}
    with suppress(av.FFmpegError, OSError), av.open(head, "r", container_options=settings) as file:
        name = file.format.name.split(",")[0]
        if name.endswith("_pipe") or name == "apng":  # FFmpeg's readers of still pictures
            return _REFUSALS[PHOTO]
        if not is_known_format(name):
            return f"is not a video file that Cutdown reads: its format is {file.format.long_name}"
    return None


def _head(path: Path, count: int) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(count)
    return b""
