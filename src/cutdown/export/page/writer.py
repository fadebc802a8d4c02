"""The page: one HTML file for watching and editing a cut, with no server and no network.

It may be passed on, so it knows its sources by their file names alone. See seal.py.
"""

import os
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from cutdown.arrays import spread
from cutdown.cut import Cut
from cutdown.errors import CutdownError
from cutdown.export.page.contents import Json, SummaryPart, describe_sources, describe_summary
from cutdown.export.page.markup import assemble
from cutdown.export.page.seal import seal
from cutdown.export.playlist import Piece, Sources, resolve
from cutdown.export.stills import stills
from cutdown.files import absolute, relative_to

Item = TypeVar("Item")

# The browser makes the rest, and the filmstrip, from the sources. These show without them.
_MOST_STILLS = 300
_STILL_BOX = (256, 256)


def page(
    cut: Cut, pieces: list[Piece], sources: Sources, path: Path, rendered: Path | None = None
) -> str:
    """The page that will be called `path`. `rendered` is the cut's video, which lies beside it."""
    folder = absolute(path).parent
    places = {source: absolute(source) for source in cut.source_paths()}
    keys = _bare_names(places, folder)
    described = describe_sources(cut, sources, keys)
    data: Json = {
        "identity": f"{cut.checksum()} {path.name}",
        "cut": _without_folders(cut, keys, folder),
        # A reason can name a folder.
        "sources": [source | {"problem": None} for source in described],
        "seals": seal({keys[name]: place for name, place in places.items()}, cut.unknown, path),
        "clipStills": _clip_stills(cut, pieces, sources, keys),
    }
    if rendered:
        parts = (
            SummaryPart(keys[p.clip.source], p.start, p.end, p.offset, p.clip.speed) for p in pieces
        )
        data["summary"] = describe_summary(f"./{quote(os.fsencode(rendered.name))}", parts)
    return assemble(cut, path.stem, data)


def _bare_names(places: dict[Path, Path], folder: Path) -> dict[Path, str]:
    """A file name for each source. Of namesakes, the one in the page's folder keeps its own."""
    names: dict[Path, str] = {}
    taken = set()
    for place in sorted(dict.fromkeys(places.values()), key=lambda place: place.parent != folder):
        name, number = place.name, 1
        while name.casefold() in taken:
            number += 1
            name = f"{place.stem} ({number}){place.suffix}"
        taken.add(name.casefold())
        names[place] = name
    return {source: names[place] for source, place in places.items()}


def _without_folders(cut: Cut, keys: dict[Path, str], folder: Path) -> dict[str, Any]:
    """The cut as its file holds it, but for the sources' folders and its unknown fields."""
    key_of = {relative_to(absolute(source), folder): key for source, key in keys.items()}
    data = replace(cut, unknown={}).to_dict(folder)
    for entries in data.values():
        if isinstance(entries, list):
            for entry in entries:
                entry["source"] = key_of[entry["source"]]
    return data


def _clip_stills(
    cut: Cut, pieces: list[Piece], sources: Sources, keys: dict[Path, str]
) -> list[Json]:
    shown = _some(pieces, _MOST_STILLS)
    for candidate in _some(cut.candidates, _MOST_STILLS - len(shown)):
        with suppress(CutdownError):  # the source of one that is not in the cut may have gone
            shown += resolve([candidate], sources)
    shown = [piece for piece in shown if piece.video.source.has_picture]
    return [
        _still(keys[piece.clip.source], (piece.start + piece.end) / 2, jpeg)
        for piece, jpeg in zip(shown, stills(shown, _STILL_BOX), strict=True)
        if jpeg
    ]


def _some(items: list[Item], most: int) -> list[Item]:
    return [items[at] for at in spread(len(items), most)]


def _still(source: str, seconds: float, jpeg: bytes) -> Json:
    return {"source": source, "seconds": seconds, "jpeg": b64encode(jpeg).decode()}
