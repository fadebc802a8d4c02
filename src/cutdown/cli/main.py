"""The `cutdown` command: its sub-commands, and how errors, signals and progress reach the user."""

import io
import logging
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

from typer import Exit, Option, Typer

from cutdown.cli import actions, benchmark, demo, edit, models, pretrain, render, spot, summarize
from cutdown.cli.help import Commands, GroupedOptions
from cutdown.cli.printing import say
from cutdown.cli.signals import stopping_cleanly
from cutdown.core.errors import DEBUG_VARIABLE, CutdownError, UsageError, cause, unforeseen
from cutdown.core.memory import use_one_heap
from cutdown.core.progress import reporting

log = logging.getLogger("cutdown")

_RAY_ADDRESS = re.compile(r"auto|local|\S+:\d+")

app = Typer(
    cls=Commands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for maker in (summarize.summarize, spot.spot, render.render):
    app.command(cls=GroupedOptions)(maker)
for command in (
    actions.classify,
    edit.edit,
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
        say(self.format(record))


def main() -> None:
    # Cutdown runs its own threads; NumPy's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    use_one_heap()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    _log_to_stderr()
    arguments = sys.argv[1:]
    try:
        with stopping_cleanly(), _bars_on_a_terminal():
            app(_with_ray_address(arguments), prog_name="cutdown")
    except Exception as error:
        log.debug("The details:", exc_info=error)
        say(f"cutdown: {_one_line(error, arguments)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _log_to_stderr() -> None:
    log.handlers = [_ToStderr()]
    log.propagate = False
    is_debugging = os.environ.get(DEBUG_VARIABLE, "0") not in ("", "0")
    log.setLevel(logging.DEBUG if is_debugging else logging.INFO)
    # These errors cannot be caught, and Python would print their tracebacks.
    sys.unraisablehook = lambda lost: log.debug("Ignored:", exc_info=lost.exc_value)
    threading.excepthook = lambda lost: _log_thread_error(lost.exc_value)


def _log_thread_error(error: BaseException | None) -> None:
    if isinstance(error, Exception):
        log.debug("The details:", exc_info=error)
        log.error("cutdown: %s", unforeseen(error))


def _one_line(error: Exception, arguments: list[str]) -> str:
    if isinstance(error, CutdownError):
        return str(error)
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {cause(error).lower()}"
    # Nothing says which file was at fault, but the first one named is the command's subject.
    subject = next(filter(os.path.lexists, arguments[1:]), None)
    return f"{subject}: {unforeseen(error)}" if subject else unforeseen(error)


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
    if "--ray" not in arguments:
        return arguments
    after = arguments.index("--ray") + 1
    if after < len(arguments) and _RAY_ADDRESS.fullmatch(arguments[after]):
        return arguments
    return [*arguments[:after], "local", *arguments[after:]]
