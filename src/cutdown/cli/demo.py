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
    """Make a video of several scenes, and summarize it."""
    from cutdown.demo import make_demo_video

    video = folder / "cutdown-demo.mp4"
    if not video.exists():
        make_demo_video(video)
        o.say(f"Made {video}: six scenes, a black stretch and a repeat.")
    report(cutdown.process("summarize", video, length="14s", force=force), as_json)
