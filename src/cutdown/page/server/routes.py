"""What the page may ask of the server. Handlers that are not `async` run in worker threads."""

from itertools import accumulate
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from cutdown.core.cut import Cut
from cutdown.core.errors import CutdownError
from cutdown.export.writers import WRITTEN_MEDIA_SUFFIXES
from cutdown.page.contents import Json, SummaryPart, describe_sources, describe_summary, has_strokes
from cutdown.page.markup import assemble
from cutdown.page.server import previews
from cutdown.page.server.document import Document
from cutdown.page.server.exports import Exporter, Order, formats
from cutdown.page.server.finishing import FinishingRoutes
from cutdown.page.server.media import media_response
from cutdown.video.opening import open_video
from cutdown.video.own_outputs import is_rendered_from


class _Save(BaseModel):
    cut: dict[str, Any]
    version: str
    overwrite: bool = False


class _Span(BaseModel):
    source: str
    start: float = 0
    end: float = 0


class Routes:
    """`photo_count` is how many photos a new choice could draw on."""

    def __init__(self, document: Document, photo_count: int) -> None:
        self._document = document
        self._photo_count = photo_count
        self._exporter = Exporter(document.folder)
        self._finishing = FinishingRoutes(document)
        self._summary: Path | None = None

    def close(self) -> None:
        """Stop whatever is under way."""
        self._exporter.cancel()
        self._finishing.close()

    def table(self) -> list[Route]:
        return [
            Route("/", self.page),
            Route("/version", self.version),
            Route("/cut", self.save, methods=["PUT"]),
            Route("/source", self.source),
            Route("/summary", self.summary),
            Route("/preview", self.preview),
            Route("/still", self.still),
            Route("/export", self.export_status),
            Route("/export", self.start_export, methods=["POST"]),
            Route("/export", self.cancel_export, methods=["DELETE"]),
            *self._finishing.table(),
        ]

    def page(self, request: Request) -> Response:
        document = self._document
        cut, version = document.read()
        keys = document.keys
        data = describe_cut(cut, document)
        data["identity"] = str(document.path)
        data["server"] = {"version": version, "photoCount": self._photo_count}
        self._summary = _rendered_beside(document.path, cut)
        if self._summary:
            offsets = accumulate((clip.duration_seconds for clip in cut.clips), initial=0.0)
            parts = (
                SummaryPart(keys[c.source], c.start_seconds, c.end_seconds, offset, c.speed)
                for c, offset in zip(cut.clips, offsets, strict=False)
            )
            data["summary"] = describe_summary("summary", parts)
        return HTMLResponse(assemble(cut, document.path.stem, data))

    def version(self, request: Request) -> Response:
        _, version = self._document.read()
        return JSONResponse({"version": version})

    async def save(self, request: Request) -> Response:
        body = _Save.model_validate(await request.json())
        version = await run_in_threadpool(
            self._document.save, body.cut, body.version, overwrite=body.overwrite
        )
        return JSONResponse({"version": version})

    def source(self, request: Request) -> Response:
        video = self._document.video(_span(request).source)
        video.source.check_unchanged()
        return media_response(video.source)

    def summary(self, request: Request) -> Response:
        if not self._summary or not self._summary.is_file():
            raise CutdownError("This cut has no rendered video beside it")
        return media_response(open_video(self._summary).source)

    def preview(self, request: Request) -> Response:
        span = _span(request)
        video = self._document.video(span.source)
        return Response(previews.preview(video, span.start, span.end), media_type="video/mp4")

    def still(self, request: Request) -> Response:
        span = _span(request)
        video = self._document.video(span.source)
        return Response(previews.still(video, span.start, span.end), media_type="image/jpeg")

    def export_status(self, request: Request) -> Response:
        return JSONResponse(self._exporter.status())

    async def start_export(self, request: Request) -> Response:
        order = Order.model_validate(await request.json())
        cut, _ = await run_in_threadpool(self._document.read)
        await run_in_threadpool(self._exporter.start, cut, order)
        return await run_in_threadpool(self.export_status, request)

    def cancel_export(self, request: Request) -> Response:
        self._exporter.cancel()
        return self.export_status(request)


def describe_cut(cut: Cut, document: Document) -> Json:
    """As `DescribedCut` in scripts/types.d.ts."""
    return {
        "cut": cut.to_dict(document.folder),
        "sources": describe_sources(cut, document.sources, document.keys),
        "isTennis": has_strokes(cut),
        "formats": [entry._asdict() for entry in formats(cut)],
    }


def _span(request: Request) -> _Span:
    return _Span.model_validate(dict(request.query_params))


def _rendered_beside(cut_path: Path, cut: Cut) -> Path | None:
    """The video that was made from this very cut. It plays where a source has gone."""
    paths = (cut_path.with_suffix(suffix) for suffix in WRITTEN_MEDIA_SUFFIXES)
    return next((path for path in paths if is_rendered_from(path, cut)), None)
