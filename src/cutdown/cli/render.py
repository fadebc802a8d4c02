"""`cutdown render`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cutdown
from cutdown.cli import options as o


def render(
    cut: Annotated[Path, Argument(metavar="CUT.json", show_default=False)],
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            help=".mp4 .mov .mkv .html .jpg .otio .fcpxml .xml .edl .srt .vtt .csv",
        ),
    ] = None,
    clips: Annotated[
        Path | None, Option(metavar="DIR", help="One file a clip, in folders by label.")
    ] = None,
    height: o.Height = None,
    burn_labels: o.BurnLabels = False,
    keep_location: o.KeepLocation = False,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Turn a cut file into a video, page, storyboard, timeline, subtitles or table."""
    from cutdown.files import check_outputs

    check_outputs([output] if output else [], sources=[cut], force=True)
    written = cutdown.Cut.load(cut).render(
        output,
        clips=clips,
        height=height,
        burn_labels=burn_labels,
        keep_location=keep_location,
        force=force,
    )
    if as_json:
        o.print_json(written)
    named = [str(output)] * bool(output) + [
        f"{len(written) - bool(output)} clips in {clips}"
    ] * bool(clips)
    o.say(f"Wrote {' and '.join(named)}")
