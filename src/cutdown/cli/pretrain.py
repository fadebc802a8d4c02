"""`cutdown features` and `cutdown pretrain`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import cutdown
from cutdown.cli import options as o
from cutdown.cli.printing import print_json, say


def features(
    videos: o.Videos,
    output: Annotated[Path, Option("-o", "--output", help="The .h5 file.")],
    backbone: o.Backbone = "mobilenet",
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
) -> None:
    """Write the field's standard feature file for your own videos."""
    cutdown.extract_features(
        videos, output, backbone=backbone, device=device, cache=not no_cache, force=force
    )
    say(f"Wrote {output}. It has no labels: its gtscore is all zeros.")


def pretrain(
    videos: Annotated[
        list[Path],
        Argument(metavar="VIDEOS...", help="Videos, or .h5 features.", show_default=False),
    ],
    output: o.ModelOutput,
    preset: Annotated[
        Literal["small", "paper", "authors"], Option(help="The network's size and training.")
    ] = "small",
    epochs: o.Epochs = None,
    backbone: o.Backbone = "mobilenet",
    seed: o.Seed = 0,
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Train RS-SUM on unlabelled footage. Run it again to resume."""
    result = cutdown.pretrain(
        videos,
        output,
        preset=preset,
        epochs=epochs,
        backbone=backbone,
        seed=seed,
        device=device,
        cache=not no_cache,
        force=force,
    )
    if as_json:
        print_json(asdict(result))
    say(f"Wrote {output}: {result.videos} videos, final loss {result.losses[-1]:.3f}")
