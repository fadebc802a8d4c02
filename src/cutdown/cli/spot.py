"""`cutdown spot`."""

from typing import Annotated

from typer import Option

import cutdown
from cutdown.action.options import Players
from cutdown.cli import options as o
from cutdown.cli.outcomes import report


def spot(
    videos: o.Videos,
    model: o.ActionModel = None,
    only: Annotated[list[str] | None, Option(metavar="LABEL", help="Keep only this label.")] = None,
    left_handed: Annotated[
        bool, Option("--left-handed", help="The player is left-handed; of both, the near one.")
    ] = False,
    player: Annotated[Players, Option(help="Whom to follow.")] = "near",
    rallies: Annotated[bool, Option("--rallies", help="Keep whole exchanges.")] = False,
    length: Annotated[str | None, Option(help="Fit the best into a share or a time.")] = None,
    slow: Annotated[bool, Option("--slow", help="Replay each action at half speed.")] = False,
    join: Annotated[bool, Option("--join", help="One reel of all, in the order filmed.")] = False,
    burn_labels: o.BurnLabels = False,
    output: o.Output = None,
    out_dir: o.OutDir = None,
    no_video: o.NoVideo = False,
    height: o.Height = None,
    aspect: o.Aspect = None,
    crop: o.Crop = False,
    music: o.Music = None,
    title: o.Title = None,
    keep_location: o.KeepLocation = False,
    jobs: o.Jobs = None,
    ray: o.Ray = None,
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Find, name and count every action in a long video, and cut their reel."""
    outcomes = cutdown.process(
        "spot",
        videos,
        model=model,
        only=only or (),
        left_handed=left_handed,
        player=player,
        rallies=rallies,
        length=length,
        slow=slow,
        join=join,
        burn_labels=burn_labels,
        output=output,
        out_dir=out_dir,
        video=not no_video,
        height=height,
        aspect=aspect,
        crop=crop,
        music=music,
        title=title,
        keep_location=keep_location,
        jobs=jobs,
        ray=ray,
        device=device,
        cache=not no_cache,
        force=force,
    )
    report(outcomes, as_json)
