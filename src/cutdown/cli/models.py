"""`cutdown models`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context

import cutdown
from cutdown.cli import options as o
from cutdown.cli.printing import print_json, say


def models(context: Context, as_json: o.AsJson = False) -> None:
    """List the models that are installed, or add one offline."""
    if context.invoked_subcommand:
        return
    if as_json:
        print_json(cutdown.list_models().rows)
    else:
        print(cutdown.list_models())


def add(file: Annotated[Path, Argument(metavar="FILE_OR_FOLDER", show_default=False)]) -> None:
    """Install a model's files that were fetched by hand, for a machine with no network."""
    say(f"Installed {cutdown.add_model(file)}")
