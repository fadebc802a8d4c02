"""Serves the page that shows a first cut being made, and then the editor of that cut."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route, Router

from cutdown.core.errors import UsageError
from cutdown.core.files import PathLike, absolute
from cutdown.export.playlist import plain
from cutdown.page.contents import Json
from cutdown.page.markup import start_page
from cutdown.page.server.background import Background, forgo_downloads, messages_so_far
from cutdown.page.server.document import Document
from cutdown.page.server.local_server import LocalServer
from cutdown.page.server.routes import Routes, describe_cut
from cutdown.server.choices import Choices
from cutdown.server.project import Project
from cutdown.video.collection import as_paths


class _ChoiceRequest(BaseModel, extra="forbid"):
    choices: Choices
    cut: dict[str, Any] | None = None
    """The cut as the page has it, if there is one yet."""
    is_rehearsal: bool = False
    """The answer is not wanted. The footage is only to be made ready for a choice."""


class EditServer:
    """It listens from the moment that it is made, and begins on footage once it runs.

    Args:
        given: A cut file; or the files, folders and patterns of some footage.
        port: The port on 127.0.0.1, or 0 for any that is free.
        sources: A folder in which to look for sources that have moved.
    """

    def __init__(
        self, given: PathLike | Iterable[PathLike], port: int = 0, sources: Path | None = None
    ) -> None:
        paths = as_paths(given)
        self.project = Project(paths, sources)
        self._background = Background(absolute(paths[0]).parent)
        self._arrival: Json = {"messages": []}
        self._editor: Routes | None = None
        self._first_choices = Choices()
        self._router = Router(
            [
                Route("/", self._start_page),
                Route("/arrival", lambda request: JSONResponse(self._arrival)),
                Route("/choice", self._status),
                Route("/choice", self._choose, methods=["POST"]),
                Route("/choice", self._cancel, methods=["DELETE"]),
            ]
        )
        if self.project.document:
            self._open_editor(self.project.document)
        self._server = LocalServer(self._router, port)
        self.url = self._server.url

    def run(self) -> None:
        """Answer requests until `stop`, or Ctrl-C."""
        try:
            if not self._editor:
                self._background.start(self._begin)
            self._server.run()
        finally:
            self._background.close()
            if self._editor:
                self._editor.close()

    def stop(self) -> None:
        self._server.stop()

    def _open_editor(self, document: Document) -> None:
        self._editor = Routes(document, self.project.photo_count)
        # The first route that matches answers, so "/" is the editor from now on.
        self._router.routes = [*self._editor.table(), *self._router.routes]

    def _start_page(self, request: Request) -> Response:
        choices = self._first_choices.model_dump(exclude_unset=True)
        return HTMLResponse(start_page(self.project.name, choices))

    def _status(self, request: Request) -> Response:
        status = self._background.status()
        if not self._editor:
            status |= self.project.describe()
        return JSONResponse(status)

    async def _choose(self, request: Request) -> Response:
        order = _ChoiceRequest.model_validate(await request.json())
        if order.cut is None:
            self._first_choices = order.choices
            self._background.start(self._begin)
        elif not order.is_rehearsal:
            self._background.start(partial(self._choose_again, order.cut, order.choices))
        elif not self._background.is_busy:
            self._background.start(partial(self._rehearse, order.cut, order.choices))
        return await run_in_threadpool(self._status, request)

    def _cancel(self, request: Request) -> Response:
        self._background.cancel()
        return self._status(request)

    def _begin(self) -> Json:
        if self._editor:  # an earlier task, or another tab, came first
            return {}
        document, is_new = self.project.begin(self._first_choices)
        name = plain(document.path.name)
        self._arrival = {"cutName": name, "isNew": is_new, "messages": messages_so_far()}
        self._open_editor(document)
        return {}

    def _rehearse(self, data: object, choices: Choices) -> Json:
        forgo_downloads()
        self._choose_again(data, choices)
        return {}

    def _choose_again(self, data: object, choices: Choices) -> Json:
        document = self.project.document
        if not document:
            raise UsageError("There is no cut yet")
        return describe_cut(self.project.choose_again(document, data, choices), document)
