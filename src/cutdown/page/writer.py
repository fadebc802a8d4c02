"""The page: one HTML file for watching and editing a cut, with no server and no network.

It may be passed on, so it knows its sources by their file names alone. See encryption.py.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from cutdown.core.cut import Cut
from cutdown.core.files import absolute, relative_to
from cutdown.export.playlist import Piece, Rendering, Sources
from cutdown.export.writers import WRITTEN_MEDIA_SUFFIXES
from cutdown.page.contents import Json, SummaryPart, describe_sources, describe_summary
from cutdown.page.encryption import encrypt_secrets
from cutdown.page.heading import url_beside
from cutdown.page.markup import assemble
from cutdown.page.photo_copies import photo_copies
from cutdown.page.pictures import clip_stills, stroke_stills, unused_photo_stills
from cutdown.video.own_outputs import is_rendered_from

# Each is opened to read its tag, so in a folder of footage only the newest are tried.
_MOST_VIDEOS_TRIED = 30


def write_page(rendering: Rendering, draft: Path) -> None:
    rendered = _rendered_beside(rendering.path, rendering.cut)
    html = page(rendering.cut, rendering.pieces, rendering.sources, rendering.path, rendered)
    draft.write_bytes(html.encode())


def _rendered_beside(path: Path, cut: Cut) -> Path | None:
    """The video of this very cut in the page's folder, whatever it is called."""
    stems = [own.stem for own in (path, cut.file) if own]
    named = [path.with_name(stem + suffix) for stem in stems for suffix in WRITTEN_MEDIA_SUFFIXES]
    sources = {absolute(source) for source in cut.source_paths()}
    others = [
        own
        for own in absolute(path).parent.glob("[!.]*")
        if own.suffix.lower() in WRITTEN_MEDIA_SUFFIXES and own not in sources and own.is_file()
    ]
    others.sort(key=lambda own: own.stat().st_mtime, reverse=True)
    tried = [*named, *others[:_MOST_VIDEOS_TRIED]]
    return next((own for own in tried if is_rendered_from(own, cut)), None)


def page(
    cut: Cut, pieces: list[Piece], sources: Sources, path: Path, rendered: Path | None = None
) -> str:
    """The page that will be called `path`. `rendered` is the cut's video, which lies beside it."""
    folder = absolute(path).parent
    named = [*cut.source_paths(), *(track.source for track in cut.finishing.tracks)]
    places = {source: absolute(source) for source in named}
    keys = _bare_names(places, folder)
    place_by_key = {keys[source]: place for source, place in places.items()}
    described = describe_sources(cut, sources, keys, with_lengths=True)
    data: Json = {
        "identity": f"{cut.checksum()} {path.name}",
        "cut": _without_folders(cut, keys, folder),
        # A reason can name a folder.
        "sources": [source | {"problem": None} for source in described],
        "encrypted": encrypt_secrets(place_by_key, cut.unknown, path),
        "clipStills": [
            *clip_stills(cut, pieces, sources, keys),
            *unused_photo_stills(cut, sources, keys),
        ],
        "photoCopies": photo_copies(pieces, keys),
        "eventStills": stroke_stills(cut, sources, keys),
    }
    if rendered:
        parts = (
            SummaryPart(keys[p.clip.source], p.start, p.end, p.offset, p.clip.speed) for p in pieces
        )
        data["summary"] = describe_summary(url_beside(rendered), parts)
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
    entries = [entry for part in data.values() if isinstance(part, list) for entry in part]
    if cut.finishing.music:
        entries.append(data["finishing"]["music"])
    for entry in entries:
        entry["source"] = key_of[entry["source"]]
    return data
