"""The page: one HTML file for watching and editing a cut, with no server and no network."""

import base64
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from cutdown.cut import Cut
from cutdown.errors import CutdownError
from cutdown.export.playlist import Piece, Sources, plain, resolve
from cutdown.export.stills import stills
from cutdown.export.templating import fill_template
from cutdown.files import absolute, relative_to


def page(
    cut: Cut, pieces: list[Piece], sources: Sources, path: Path, rendered: Path | None = None
) -> str:
    folder = absolute(path).parent
    shown = pieces + resolve(cut.candidates, sources, "candidate")
    described = {}
    for source in cut.source_paths():
        with suppress(CutdownError):  # one that no clip uses may have gone
            video = sources[source]
            described[relative_to(absolute(source), folder)] = {
                "name": plain(video.source.path.name),
                "url": _url(source, folder),
                "duration": video.index.duration_seconds,
                "frame": video.index.frame_seconds,
            }
    side = 320 if len(shown) <= 300 else 192
    data = {
        "cut": cut.to_dict(folder),
        "sources": list(described.items()),
        "stills": [base64.b64encode(jpeg).decode() for jpeg in stills(shown, (side, side))],
        "rendered": _url(rendered, folder) if rendered else None,
        "fileName": plain(f"{path.stem}.json"),
    }
    return fill_template("page.html", title=plain(path.stem), data=data)


def _url(path: Path, folder: Path) -> str:
    relative = relative_to(absolute(path), folder)
    return path.as_uri() if Path(relative).is_absolute() else f"./{quote(os.fsencode(relative))}"
