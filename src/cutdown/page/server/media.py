"""Serves a media file as it is."""

from starlette.responses import FileResponse, Response

from cutdown.video.source import Source

# For each container that some browser plays, the name under which most of them do. A file's own
# name has no say, or a source could be taken for a page.
_MEDIA_SUBTYPES = {
    "mov": "mp4",
    "matroska": "webm",
    "ogg": "ogg",
    "mpegts": "mp2t",
    "mp3": "mpeg",
    "aac": "aac",
    "flac": "flac",
    "wav": "wav",
    "aiff": "aiff",
    "caf": "x-caf",
}


def media_response(source: Source) -> Response:
    """Older versions of Safari go by the stated type, where other browsers look at the content."""
    kind = "video" if source.has_picture else "audio"
    subtype = _MEDIA_SUBTYPES.get(source.container)
    media_type = f"{kind}/{subtype}" if subtype else "application/octet-stream"
    return FileResponse(source.path, media_type=media_type)
