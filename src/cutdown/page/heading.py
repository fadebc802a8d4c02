"""What the head of a saved page says: which cut it shows, and which video it plays."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from cutdown.core.cut import OUTPUT_TAG

_HEAD_BYTES = 4096
_SIGNATURE = re.compile(rf'name="generator" content="{OUTPUT_TAG}(\w+)"'.encode())
VIDEO_TAG = re.compile(rb'<meta name="summary" content="([^"]*)">')
"""A page that has lost this plays no rendered video."""


class Heading(NamedTuple):
    signature: str
    video_url: str | None


def read_heading(page: Path) -> Heading | None:
    """None if it is no page of Cutdown's."""
    with suppress(OSError):
        if page.is_file():
            with page.open("rb") as file:
                head = file.read(_HEAD_BYTES)
            if signature := _SIGNATURE.search(head):
                video = VIDEO_TAG.search(head)
                return Heading(signature[1].decode(), video[1].decode("latin-1") if video else None)
    return None


def url_beside(video: Path) -> str:
    return f"./{quote(os.fsencode(video.name))}"
