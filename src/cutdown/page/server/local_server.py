"""The server's life: a loopback port, a secret address, and a clean stop."""

import secrets
import socket

import av
import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Router

from cutdown.core.errors import CutdownError, cause
from cutdown.export.playlist import plain
from cutdown.page.server.document import Conflict
from cutdown.page.server.gate import LOOPBACK, Gate

# A browser holds a source's connection open for as long as it is paused.
_GRACE_SECONDS = 1
_EXPECTED_ERRORS = (CutdownError, ValueError, OSError, av.FFmpegError)


class LocalServer:
    """It listens from the moment that it is made.

    Args:
        router: What it answers. Routes may be added while it runs.
        port: The port on 127.0.0.1, or 0 for any that is free.
    """

    def __init__(self, router: Router, port: int) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise CutdownError(f"`port` {port} cannot be used: {cause(error)}") from error
        port = self._socket.getsockname()[1]
        token = secrets.token_urlsafe()
        self.url = f"http://{LOOPBACK}:{port}/{token}/"
        app = Starlette(
            routes=[Mount(f"/{token}", router)],
            exception_handlers=dict.fromkeys((*_EXPECTED_ERRORS, Exception), _refuse),
        )
        config = uvicorn.Config(
            Gate(app, token, port),
            # The page shows each error; and a log of requests would hold the token.
            log_config=None,
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Answer requests until `stop`, or Ctrl-C."""
        try:
            self._server.run([self._socket])
        finally:
            self._socket.close()

    def stop(self) -> None:
        self._server.should_exit = True


def _refuse(request: Request, error: Exception) -> Response:
    """An error as one line, which the page shows."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return PlainTextResponse(plain(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"), 400)
    return PlainTextResponse(plain(cause(error)), 409 if isinstance(error, Conflict) else 400)
