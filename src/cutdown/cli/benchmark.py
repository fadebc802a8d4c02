"""`cutdown benchmark`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

import cutdown
from cutdown.cli import options as o
from cutdown.cli.printing import print_json
from cutdown.evaluation.benchmark import BENCHMARKS

_NAMES_HELP = "; ".join(f"{name}: {row.measures}" for name, row in BENCHMARKS.items()) + "."


def benchmark(
    context: Context,
    name: Annotated[str, Argument(help=_NAMES_HELP, show_default=False)],
    data: Annotated[Path, Argument(help="The dataset's folder or file.", show_default=False)],
    methods: Annotated[list[str] | None, Option("--method", help="Run only this row.")] = None,
    folds: Annotated[int | None, Option(help="Run only the first folds.")] = None,
    epochs: o.Epochs = None,
    splits: Annotated[
        Path | None, Option(help="Your splits: JSON, YAML, or HMDB51's lists.")
    ] = None,
    ablation: Annotated[
        bool, Option("--ablation", help="Add the rows behind the defaults.")
    ] = False,
    seeds: Annotated[
        int | None, Option(help="Summaries: runs of each random method.  [default: 3]")
    ] = None,
    preset: Annotated[
        Literal["small", "paper", "authors"] | None, Option(help="Summaries: rs-sum's recipe.")
    ] = None,
    model: Annotated[
        Path | None, Option(help="Summaries: this reconstructor, not one a fold.")
    ] = None,
    sweep: Annotated[bool, Option("--sweep", help="Summaries: try each masked share σ.")] = False,
    scores: Annotated[Path | None, Option(help="Summaries: grade these frame scores.")] = None,
    tries: Annotated[
        int | None, Option(help="Summaries: set --scores beside the best of so many random tries.")
    ] = None,
    pick_on_test: Annotated[
        bool,
        Option("--pick-on-test", help="Summaries: RS-SUM, chosen on test data."),
    ] = False,
    save_scores: Annotated[
        Path | None, Option(help="Summaries: write auto's frame scores.")
    ] = None,
    save_splits: Annotated[Path | None, Option(help="Summaries: write the splits used.")] = None,
    features: o.Features = None,
    device: o.Device = "auto",
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Measure the methods on a dataset, beside the trivial baselines."""
    given: dict[str, Any] = {
        option: value
        for option, value in context.params.items()
        if option not in ("name", "data", "as_json") and _was_given(value)
    }
    if device == "auto":  # every benchmark's own default, and some run no network
        del given["device"]
    tables = cutdown.benchmark(name, data, **given)
    if as_json:
        print_json([asdict(table) for table in tables])
    else:
        print(*tables, sep="\n\n")


def _was_given(value: object) -> bool:
    """Options that were left out are not passed on, since each benchmark takes only its own."""
    return value is not None and value is not False and value != ()
