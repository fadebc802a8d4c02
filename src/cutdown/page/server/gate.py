"""Lets through only the requests of the page that this server handed out.

Any web site can make a browser send requests to a local port, and any user of the machine can
connect to one. So each request must carry the secret token, name this server as its host (which
defeats DNS rebinding), and come from no other origin.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"

# Browsers leave this out of a host and an origin. Other clients may not.
_DEFAULT_PORT = ":80"
_RESPONSE_HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Gate:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._prefix = f"/{token}/".encode()
        self._hosts = {
            f"{name}:{port}".removesuffix(_DEFAULT_PORT) for name in (LOOPBACK, "localhost")
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = PlainTextResponse("Open the whole address that “cutdown edit” printed.", 403)
        answer = self._app if self._admits(scope) else refusal
        await answer(scope, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "").removesuffix(_DEFAULT_PORT)
        # Browsers leave the origin out only when they read.
        reads = scope["method"] in ("GET", "HEAD")
        own_origin = f"http://{host}"
        origin = headers.get("origin", own_origin if reads else "").removesuffix(_DEFAULT_PORT)
        has_token = secrets.compare_digest(scope["raw_path"][: len(self._prefix)], self._prefix)
        return has_token and host in self._hosts and origin == own_origin
