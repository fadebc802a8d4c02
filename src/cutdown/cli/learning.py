"""The commands that train, apply, measure and install models."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Exit, Option

import cutdown
from cutdown.cli import options as o

Features = Annotated[
    Literal["pose", "appearance", "both"] | None,
    Option(help="What the model sees.  [default: pose if the clips show people]"),
]


def classify(
    clips: Annotated[list[Path], Argument(metavar="CLIP...", show_default=False)],
    model: o.ActionModel = None,
    left_handed: o.LeftHanded = False,
    player: o.Player = "near",
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    as_json: o.Json = False,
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
        o.print_json(
            [
                {"source": p.source, "label": p.label, "confidence": p.confidence}
                for p in predictions
            ]
        )
    for each in predictions:
        if each.label is None:
            o.say(each.error or f"{each.source}: no player found")
        elif not as_json:
            print(f"{each.source}\t{each.label}\t{each.confidence:.2f}")
    if any(each.error for each in predictions):
        raise Exit(1)


def train(
    clips: Annotated[
        Path, Argument(help="Class folders, or a CSV of path,label[,group].", show_default=False)
    ],
    output: o.ModelOutput,
    features: Features = None,
    base: Annotated[str | None, Option("--from", help="Extend a model: tennis, or a file.")] = None,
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
    as_json: o.Json = False,
) -> None:
    """Train a Historical LSTM on labelled clips."""
    trained = cutdown.train(
        clips, output, features=features, base=base, background=background or (), preset=preset,
        backbone=backbone, epochs=epochs, left_handed=left_handed, seed=seed, device=device,
        cache=not no_cache, force=force,
    )  # fmt: skip
    if as_json:
        o.print_json(asdict(trained))
    else:
        print(trained.report)
    o.say(
        f"Wrote {' and '.join(map(str, filter(None, (trained.model, trained.confusion_picture))))}"
    )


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
    o.say(f"Wrote {output}")


def pretrain(
    videos: Annotated[
        list[Path],
        Argument(metavar="VIDEOS...", help="Videos, or .h5 features.", show_default=False),
    ],
    output: o.ModelOutput,
    preset: Annotated[Literal["small", "paper"], Option()] = "small",
    epochs: o.Epochs = None,
    backbone: o.Backbone = "mobilenet",
    seed: o.Seed = 0,
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Train RS-SUM on unlabelled footage. Run it again to resume."""
    result = cutdown.pretrain(
        videos, output, preset=preset, epochs=epochs, backbone=backbone, seed=seed, device=device,
        cache=not no_cache, force=force,
    )  # fmt: skip
    if as_json:
        o.print_json(asdict(result))
    o.say(f"Wrote {output}: {result.videos} videos, final loss {result.losses[-1]:.3f}")


def benchmark(
    context: Context,
    name: Annotated[
        Literal["tvsum", "summe", "thetis", "hmdb51", "clips"], Argument(show_default=False)
    ],
    data: Annotated[Path, Argument(show_default=False)],
    methods: Annotated[list[str] | None, Option("--method", help="Run only this row.")] = None,
    folds: Annotated[int | None, Option(help="Run only the first folds.")] = None,
    epochs: o.Epochs = None,
    splits: Annotated[Path | None, Option(help="Your splits: JSON, or HMDB51's lists.")] = None,
    ablation: Annotated[
        bool, Option("--ablation", help="Add the rows behind the defaults.")
    ] = False,
    seeds: Annotated[
        int | None, Option(help="Summaries: runs of each random method.  [default: 3]")
    ] = None,
    preset: Annotated[
        Literal["small", "paper"] | None, Option(help="Summaries: rs-sum's recipe.")
    ] = None,
    model: Annotated[
        Path | None, Option(help="Summaries: this reconstructor, not one a fold.")
    ] = None,
    sweep: Annotated[bool, Option("--sweep", help="Summaries: try each masked share σ.")] = False,
    scores: Annotated[Path | None, Option(help="Summaries: grade these frame scores.")] = None,
    save_scores: Annotated[
        Path | None, Option(help="Summaries: write auto's frame scores.")
    ] = None,
    save_splits: Annotated[Path | None, Option(help="Summaries: write the splits used.")] = None,
    features: Features = None,
    device: o.Device = "auto",
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Measure the methods on a dataset, beside the trivial baselines."""
    given: dict[str, Any] = {
        option: value
        for option, value in context.params.items()
        if option not in ("name", "data", "as_json")
        and value is not None
        and value is not False
        and value != ()
    }
    tables = cutdown.benchmark(name, data, **given)
    if as_json:
        o.print_json([asdict(table) for table in tables])
    else:
        print(*tables, sep="\n\n")


def models(context: Context, as_json: o.Json = False) -> None:
    """List the models that are installed, or add one offline."""
    if context.invoked_subcommand:
        return
    if as_json:
        o.print_json(cutdown.list_models().rows)
    else:
        print(cutdown.list_models())


def add(file: Annotated[Path, Argument(show_default=False)]) -> None:
    """Install a backbone's .safetensors, or the pose models (.task, wheel or folder)."""
    o.say(f"Installed {cutdown.add_model(file)}")
