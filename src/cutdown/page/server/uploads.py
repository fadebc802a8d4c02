"""Music that the user hands to the page. A browser tells no path, so a copy goes beside the cut."""

import filecmp
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import unused_name
from cutdown.core.guard import Guard
from cutdown.video.probing import probe

MOST_MEGABYTES = 500
_NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


async def receive_music(request: Request, folder: Path) -> Path:
    """Keep the request's body in `folder`, under the `name` in its query."""
    name = _NOT_IN_NAMES.sub("_", request.query_params.get("name", "")).strip(". ") or "music"
    stated_bytes = request.headers.get("content-length")
    if stated_bytes is None or int(stated_bytes) > MOST_MEGABYTES << 20:
        raise UsageError(f"{name}: music must be a file of at most {MOST_MEGABYTES} MB")
    with TemporaryDirectory() as scratch:
        received = Path(scratch, name)
        with received.open("wb") as file:
            async for block in request.stream():
                file.write(block)
        return await run_in_threadpool(_keep, received, folder)


def _keep(received: Path, folder: Path) -> Path:
    """A file that is there already is used if it is the same, and is never replaced."""
    try:
        has_sound = bool(probe(received).sounds)
    except CutdownError as error:
        raise CutdownError(str(error).replace(str(received), received.name)) from error
    if not has_sound:
        raise CutdownError(f"{received.name}: has no sound")
    place = folder / received.name
    for there in (path for path in folder.iterdir() if path.name.startswith(place.stem)):
        if there.is_file() and filecmp.cmp(there, received, shallow=False):
            return there
    if os.path.lexists(place):
        place = unused_name(place, "music")
    with Guard([], force=False).write(place) as draft:
        shutil.copyfile(received, draft)
    return place
