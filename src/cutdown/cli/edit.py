"""`cutdown edit`."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cutdown.cli import options as o
from cutdown.cli.printing import say
from cutdown.core.report import counted


def edit(
    given: Annotated[
        list[Path],
        Argument(
            help="Files, folders or patterns, to be cut as one; or a cut file.",
            metavar="VIDEO...|FOLDER|CUT.json",
            show_default=False,
        ),
    ],
    port: Annotated[
        int,
        Option(help="The port on 127.0.0.1.  [default: any]", min=0, max=65535, show_default=False),
    ] = 0,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the address without opening it.")
    ] = False,
    sources: o.SourcesFolder = None,
) -> None:
    """Cut footage in the browser, or edit a cut there, and render it."""
    import webbrowser

    from cutdown.server.edit_server import EditServer

    server = EditServer(given, port, sources)
    subject = given[0] if len(given) == 1 else counted(len(given), "item")
    say(f"Editing {subject} at this address. Edits are saved as you make them; Ctrl-C stops.")
    print(server.url, flush=True)
    if not no_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
