"""`cutdown demo`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import cutdown
from cutdown.cli import options as o
from cutdown.cli.outcomes import report


def demo(
    folder: Annotated[Path, Argument(help="Where to write.")] = Path(),
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Make three kinds of footage, and summarize each."""
    from cutdown.demo import FILMS

    for film in FILMS:
        video = folder / film.name
        if not video.exists():
            film.write(video)
            o.say(f"Made {video}: {film.description}.")
        outcomes = cutdown.process("summarize", video, length=film.length, force=force)
        report(outcomes, as_json and film is FILMS[0])  # one document, so that it can be parsed
