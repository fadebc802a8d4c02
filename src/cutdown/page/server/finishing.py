"""What the Finish tab asks of the server, and the music and photos that the player needs."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from cutdown.core.cut import Cut
from cutdown.core.errors import Cancelled, CutdownError
from cutdown.core.finishing import MOST_TITLE_CHARACTERS
from cutdown.core.guard import Guard
from cutdown.page.contents import Json
from cutdown.page.server.background import Background
from cutdown.page.server.converted_music import ConvertedMusic
from cutdown.page.server.document import Document
from cutdown.page.server.media import media_response
from cutdown.page.server.titles import why_undrawable
from cutdown.page.server.uploads import receive_music
from cutdown.video.photo.files import photo_jpeg

# Enough for a crop of a photo to look sharp in a large window.
_PHOTO_BOX = (2048, 2048)


class _FinishRequest(BaseModel, extra="forbid"):
    cut: dict[str, Any]
    music: str | None = None
    """The page's name for a track to fit the clips to."""


class _Title(BaseModel):
    title: str = Field(max_length=MOST_TITLE_CHARACTERS)


class FinishingRoutes:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._background = Background(document.folder)
        self._converted = ConvertedMusic()
        self._untried_copies: set[Path] = set()
        """Uploads that have not been read as music yet."""

    def table(self) -> list[Route]:
        return [
            Route("/finishing", self.start, methods=["POST"]),
            Route("/finishing", self.status),
            Route("/finishing", self.cancel, methods=["DELETE"]),
            Route("/title-fault", self.check_title, methods=["POST"]),
            Route("/music", self.keep_music, methods=["POST"]),
            Route("/music", self.music),
            Route("/converted-music", self.converted_music),
            Route("/photo", self.photo),
        ]

    def close(self) -> None:
        self._background.close()
        self._converted.close()

    async def start(self, request: Request) -> Response:
        order = _FinishRequest.model_validate(await request.json())
        task = self._background.start(lambda: self._finish(order))
        return JSONResponse(await run_in_threadpool(task.status))

    def status(self, request: Request) -> Response:
        return JSONResponse(self._background.status())

    def cancel(self, request: Request) -> Response:
        self._background.cancel()
        return JSONResponse({})

    async def check_title(self, request: Request) -> Response:
        title = _Title.model_validate(await request.json()).title
        return JSONResponse({"fault": await run_in_threadpool(why_undrawable, title)})

    async def keep_music(self, request: Request) -> Response:
        there_before = set(self._document.folder.iterdir())
        path = await receive_music(request, self._document.folder)
        if path not in there_before:
            self._untried_copies.add(path)
        return JSONResponse({"source": self._document.admit_music(path)})

    def music(self, request: Request) -> Response:
        return media_response(self._document.music(_key(request)).source)

    def converted_music(self, request: Request) -> Response:
        converted = self._converted.of(self._document.music(_key(request)))
        return FileResponse(converted, media_type="audio/flac")

    def photo(self, request: Request) -> Response:
        source = self._document.video(_key(request)).source
        source.check_unchanged()
        return Response(photo_jpeg(source.path, _PHOTO_BOX), media_type="image/jpeg")

    def _finish(self, order: _FinishRequest) -> Json:
        cut = self._document.parse(order.cut)
        if order.music is None:
            finished = cut.finished()
        else:
            finished = self._set_to(cut, self._document.music(order.music).source.path)
        return {"cut": finished.to_dict(self._document.folder)}

    def _set_to(self, cut: Cut, music: Path) -> Cut:
        """A copy that was just made of a track that will not do is not left lying about."""
        is_new_copy = music in self._untried_copies
        try:
            Cut([]).finished(music=music)  # with no clips, only the track can be at fault
        except Cancelled:
            raise
        except CutdownError as error:
            if is_new_copy:
                Guard(cut.input_paths(), force=False).remove(music)
            raise CutdownError(str(error).replace(f"`music` {music}", music.name)) from error
        self._untried_copies.discard(music)
        return cut.finished(music=music)


def _key(request: Request) -> str:
    return request.query_params.get("source", "")
