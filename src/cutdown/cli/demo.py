"""`cutdown demo`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import cutdown
from cutdown.cli import options as o
from cutdown.cli.outcomes import report
from cutdown.cli.printing import say


def demo(
    folder: Annotated[Path, Argument(help="Where to write.")] = Path(),
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Make three kinds of footage, and summarize each."""
    from cutdown.demo import MADE_UP_VIDEOS

    for made_up in MADE_UP_VIDEOS:
        video = folder / made_up.name
        if not video.exists():
            made_up.write(video)
            say(f"Made {video}: {made_up.description}.")
        outcomes = cutdown.process("summarize", video, length=made_up.length, force=force)
        # Only one document is printed, so that it can be parsed.
        report(outcomes, as_json and made_up is MADE_UP_VIDEOS[0])
