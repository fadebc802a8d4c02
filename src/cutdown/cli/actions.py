"""`cutdown classify` and `cutdown train`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import cutdown
from cutdown.cli import options as o
from cutdown.cli.printing import print_json, say


def classify(
    clips: Annotated[list[Path], Argument(metavar="CLIP...", show_default=False)],
    model: o.ActionModel = None,
    left_handed: o.LeftHanded = False,
    player: o.Player = "near",
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    as_json: o.AsJson = False,
) -> None:
    """Name the action in each clip."""
    predictions = cutdown.classify(
        clips,
        model=model,
        left_handed=left_handed,
        player=player,
        device=device,
        cache=not no_cache,
    )
    if as_json:
        print_json(
            [
                {"source": p.source, "label": p.label, "confidence": p.confidence}
                for p in predictions
            ]
        )
    for each in predictions:
        if each.label is None:
            say(each.error or f"{each.source}: no player found")
        elif not as_json:
            print(f"{each.source}\t{each.label}\t{each.confidence:.2f}")
    if any(each.error for each in predictions):
        raise Exit(1)


def train(
    clips: Annotated[
        Path,
        Argument(
            help="Class folders, a CSV of path,label[,group], or a corrected cut.",
            show_default=False,
        ),
    ],
    output: o.ModelOutput,
    features: o.Features = None,
    base: Annotated[str | None, Option("--from", help="Extend a model: tennis, or a file.")] = None,
    marked: Annotated[
        Path | None, Option(help="A CSV that marks each action in continuous footage.")
    ] = None,
    background: Annotated[
        list[Path] | None, Option(help="Footage with none of the actions, for spot.")
    ] = None,
    preset: Annotated[Literal["default", "paper"], Option()] = "default",
    backbone: Annotated[
        str | None, Option(help="For appearance: mobilenet, inception or a timm name.")
    ] = None,
    epochs: o.Epochs = None,
    left_handed: o.LeftHanded = False,
    seed: o.Seed = 0,
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Train a Historical LSTM on labelled clips."""
    trained = cutdown.train(
        clips,
        output,
        features=features,
        base=base,
        marked=marked,
        background=background or (),
        preset=preset,
        backbone=backbone,
        epochs=epochs,
        left_handed=left_handed,
        seed=seed,
        device=device,
        cache=not no_cache,
        force=force,
    )
    if as_json:
        print_json(asdict(trained))
    else:
        print(trained.report)
    written = [str(path) for path in (trained.model, trained.confusion_picture) if path]
    say(f"Wrote {' and '.join(written)}")
