"""What the page can choose, and how that joins the options that a cut was made with."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from inspect import signature
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from cutdown.action.options import SpotOptions
from cutdown.core.cut import Cut
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import checksum, short_hash
from cutdown.core.spanset import SpanSet
from cutdown.photos.settings import PHOTOS
from cutdown.summary.options import Footage, SummaryOptions
from cutdown.summary.spans import parse_file_spans, parts_of
from cutdown.video.recordings import Place

log = logging.getLogger(__name__)

Options = SummaryOptions | SpotOptions
Keywords = dict[str, Any]

NOT_CHOICES = ("music", "title", "crop", "aspect", "keep", "skip")
"""These are not passed on to a new choice, as the cut's finishing and its `Decisions` hold them."""
_SAYING_WHAT_STAYS = ("about", "max_pause", "drop_fillers")
"""With one of these, the length is "auto" unless one is given."""


class Choices(BaseModel, extra="forbid"):
    """What is left out stays as the cut was made. None is the command's default."""

    kind: Footage | Literal["tennis"] = "auto"
    length: str | None = None
    about: list[str] | None = None
    region: tuple[int, int, int, int] | None = None
    max_pause: str | None = None
    photos: bool | None = None


def options_for(choices: Choices, cut: Cut | None = None) -> Options:
    """The new choices, and those earlier options that go with them. A note names any other."""
    asked = choices.model_dump(exclude_unset=True)
    was_reel = cut is not None and is_a_reel(cut)
    kind = asked.pop("kind", None)
    is_reel = kind == "tennis" if kind else was_reel
    if kind and not is_reel:
        asked["footage"] = kind
    parse = SpotOptions.parse if is_reel else SummaryOptions.parse
    known = signature(parse).parameters
    keywords = {name: value for name, value in asked.items() if value}
    if unknown := [name for name in keywords if name not in known]:
        raise UsageError(f"`{unknown[0]}` cannot be used with tennis strokes")
    options = parse(**keywords)
    earlier: Keywords = {}
    if cut:
        # Only the length means the same to a summary and to a reel.
        earlier = _recorded(cut) if is_reel == was_reel else _recorded_length(cut)
        if is_reel and earlier.get("length") == "auto":
            del earlier["length"]  # a reel keeps all by default
    for name, value in earlier.items():
        if name in known and name not in asked:
            try:
                options = parse(**keywords, **{name: value})
            except UsageError as error:
                log.info("`%s` is set aside, since %s.", name, error)
            else:
                keywords[name] = value
    return options


def is_a_reel(cut: Cut) -> bool:
    return cut.made_by.command == "spot" if cut.made_by else bool(cut.events)


def _recorded(cut: Cut) -> Keywords:
    """The options in `made_by`, as they would be typed."""
    recorded = cut.made_by.options if cut.made_by else {}
    passed_over = (*NOT_CHOICES, "length")
    keywords = {name: value for name, value in recorded.items() if name not in passed_over}
    if is_a_reel(cut):
        keywords.pop("model", None)  # its events are in the cut
    for name in ("model", "subtitles"):
        if isinstance(keywords.get(name), dict):
            keywords[name] = _recorded_file(name, keywords[name], cut)
    return _recorded_length(cut) | keywords


def _recorded_length(cut: Cut) -> Keywords:
    """Empty where it is the default."""
    recorded = cut.made_by.options if cut.made_by else {}
    length = recorded.get("length", {})
    if length is None:
        return {} if any(name in recorded for name in _SAYING_WHAT_STAYS) else {"length": "auto"}
    if length and isinstance(length, dict):
        share = length.get("share")
        length = f"{100 * share:.10g}%" if share else f"{length.get('seconds')}s"
    return {"length": length} if length else {}


def _recorded_file(option: str, record: Mapping[str, Any], cut: Cut) -> Path:
    """A cut names no folder. Subtitles may have been corrected since, but a model must match."""
    name = Path(str(record.get("name"))).name
    beside = [*([cut.file] if cut.file else []), *cut.source_paths()]
    for folder in dict.fromkeys(path.parent for path in beside):
        path = folder / name
        if path.is_file() and (option != "model" or checksum(path).startswith(record["sha256"])):
            return path
    raise CutdownError(f"{name}: this cut was made with it; put it beside the cut to choose again")


def recorded_spans(cut: Cut, option: Literal["keep", "skip"]) -> dict[Path, SpanSet]:
    """What the command was told to keep, or to skip, on each file's own clock."""
    durations = {info.source: info.duration_seconds or 0 for info in cut.sources}
    durations |= {seam.source: seam.seconds for seam in cut.seams}
    places = {path: Place(path, 0.0, seconds) for path, seconds in durations.items()}
    found: dict[Path, SpanSet] = defaultdict(SpanSet)
    for entry in cut.made_by.options.get(option, ()) if cut.made_by else ():
        with suppress(UsageError):  # its file is no longer among the sources
            (typed,) = parse_file_spans(_as_typed(entry, durations), option)
            for path, (start, end) in parts_of(typed, durations, places, option):
                is_kept_photo = option == "keep" and typed.is_whole_file
                found[path].add((start, PHOTOS.shown_seconds if is_kept_photo else end))
    return found


def _as_typed(recorded: str, files: Iterable[Path]) -> str:
    """A file that was typed with its folder is recorded by its name, and a digest of the whole."""
    name, at, rest = recorded.rpartition("@")
    span, _, typed_digest = rest.partition(" in ")
    for path in [path for path in files if typed_digest and path.name == name]:
        endings = (str(Path(*path.parts[first:])) for first in range(len(path.parts)))
        if typed_digest in (short_hash(json.dumps(ending).encode()) for ending in endings):
            name = str(path)
    return name if span.endswith("inf") else f"{name}{at}{span}"
