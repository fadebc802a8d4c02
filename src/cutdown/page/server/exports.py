"""Renders for the page, one at a time and in the background, and only beside the cut."""

import logging
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from cutdown.core.cut import Clip, Cut
from cutdown.core.errors import UsageError, check_choice
from cutdown.core.guard import Guard
from cutdown.export.options import CaptionMode
from cutdown.export.playlist import plain
from cutdown.export.slide_pictures import slide_folder
from cutdown.export.writers import WRITERS, WRITTEN_SOUND_SUFFIXES, WRITTEN_VIDEO_SUFFIXES, Writer
from cutdown.page.contents import Json
from cutdown.page.server.background import Background
from cutdown.page.server.document import Conflict
from cutdown.page.server.titles import why_undrawable

log = logging.getLogger(__name__)

# These two name folders.
_CLIPS = "-clips"
_TRAINING_CLIPS = "-training"
_PICTURE_SUFFIXES = (*WRITTEN_VIDEO_SUFFIXES, ".jpg")
_NOT_IN_NAMES = set('<>:"/\\|?*') | set(map(chr, range(32)))


class Format(NamedTuple):
    ending: str
    description: str
    options: list[str]


class Order(BaseModel, extra="forbid"):
    """What the page asks for. The last five are `Cut.render`'s."""

    name: str
    ending: str
    replace: bool = False
    height: int | None = None
    aspect: str | None = None
    burn_labels: bool = False
    captions: CaptionMode = "track"
    handles: str = "0"


def formats(cut: Cut) -> list[Format]:
    """What this cut can be exported as, the likeliest first."""
    has_picture = not cut.sources or any(info.width != 0 for info in cut.sources)
    found = [
        Format(suffix, writer.description, _options(cut, writer, suffix))
        for writer in WRITERS
        for suffix in writer.suffixes
        if (has_picture or suffix not in _PICTURE_SUFFIXES)
        and (cut.events or "events" not in suffix)
        and (cut.transcript or suffix != ".txt")
    ]
    if not has_picture:
        found.sort(key=lambda entry: entry.ending not in WRITTEN_SOUND_SUFFIXES)
    clip_options = ["height", "handles"] if has_picture else ["handles"]
    found.append(Format(_CLIPS, "A folder with a file for each clip", clip_options))
    if cut.events:
        found.append(Format(_TRAINING_CLIPS, "A folder of training clips, one for each event", []))
    return found


def _options(cut: Cut, writer: Writer, suffix: str) -> list[str]:
    if suffix not in WRITTEN_VIDEO_SUFFIXES:
        return ["handles"] if writer.takes_handles else []
    options = ["aspect", "height", "burn_labels"]
    return [*options, "captions"] if cut.transcript else options


class Exporter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._background = Background(folder)
        self._starting = threading.Lock()

    def status(self) -> Json:
        return self._background.status()

    def start(self, cut: Cut, order: Order) -> None:
        check_choice("The format", order.ending, [entry.ending for entry in formats(cut)])
        output = self._place(order)
        if Guard(cut.input_paths(), force=False).is_input(output):
            raise UsageError(f"{output.name} is what this cut is made from. Choose another name.")
        title = cut.finishing.title if order.ending in WRITTEN_VIDEO_SUFFIXES else None
        if title and (fault := why_undrawable(title)):
            raise UsageError(f"{fault} Change it in the Finish tab.")
        with self._starting:
            if self._background.is_busy:
                raise UsageError("Another export is still running")
            if output.exists() and not order.replace:
                raise Conflict(f"{output.name} already exists.")
            self._background.start(partial(_render, cut, order, output))

    def cancel(self) -> None:
        """Stop the render, if there is one, and wait until it has cleared its drafts away."""
        self._background.close()

    def _place(self, order: Order) -> Path:
        name = order.name.strip()
        if not name or name.startswith(".") or _NOT_IN_NAMES.intersection(name):
            raise UsageError("Give a plain name, without a folder: exports go beside the cut.")
        # People type the suffix too.
        output = self._folder / (name.removesuffix(order.ending) + order.ending)
        places = (output, slide_folder(output)) if order.ending == ".md" else (output,)
        links = [path for own in places for path in (own, *own.glob("*")) if path.is_symlink()]
        if links:
            raise UsageError(f"{links[0].name} is a link to somewhere else. Choose another name.")
        return output


def _render(cut: Cut, order: Order, output: Path) -> Json:
    is_folder = order.ending in (_CLIPS, _TRAINING_CLIPS)
    if order.ending == _TRAINING_CLIPS:
        clips = [
            Clip(event.source, event.start_seconds, event.end_seconds, label=event.label)
            for event in cut.events
        ]
        cut = replace(cut, clips=clips)
    cut.render(
        None if is_folder else output,
        clips=output if is_folder else None,
        force=order.replace,
        **order.model_dump(exclude={"name", "ending", "replace"}),
    )
    log.info("Wrote %s", output)
    return {"path": plain(str(output))}
