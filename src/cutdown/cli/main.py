"""The `cutdown` command: its sub-commands, and how errors, signals and progress reach the user."""

import io
import logging
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

from typer import Exit, Option, Typer

from cutdown.cli import actions, benchmark, demo, models, pretrain, render, spot, summarize
from cutdown.cli.options import say
from cutdown.errors import CutdownError, UsageError, cause
from cutdown.progress import reporting

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    summarize.summarize,
    spot.spot,
    actions.classify,
    render.render,
    actions.train,
    pretrain.features,
    pretrain.pretrain,
    benchmark.benchmark,
    demo.demo,
):
    app.command()(command)
_models = Typer(callback=models.models, invoke_without_command=True, rich_markup_mode=None)
_models.command()(models.add)
app.add_typer(_models, name="models")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cutdown {version('cutdown')}")
        raise Exit


@app.callback()
def _cutdown(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn long video into the part worth watching."""


class _ToStderr(logging.Handler):
    """Finds stderr anew each time, since progress bars replace it."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    # Cutdown runs its own threads; NumPy's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log = logging.getLogger("cutdown")
    log.handlers, log.propagate = [_ToStderr()], False
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that drafts are removed
    try:
        with _bars_on_a_terminal():
            app(_with_ray_address(sys.argv[1:]), prog_name="cutdown")
    except CutdownError as error:
        say(f"cutdown: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"cutdown: {error.filename or 'system'}: {cause(error)}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


@contextmanager
def _bars_on_a_terminal() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from cutdown.cli.bars import Bars

    with closing(Bars()) as bars, reporting(bars):
        yield


def _with_ray_address(arguments: list[str]) -> list[str]:
    """`--ray` may stand alone, which Typer cannot express."""
    if "--ray" in arguments:
        at = arguments.index("--ray") + 1
        if not re.fullmatch(r"auto|local|\S+:\d+", "".join(arguments[at : at + 1])):
            return [*arguments[:at], "local", *arguments[at:]]
    return arguments
