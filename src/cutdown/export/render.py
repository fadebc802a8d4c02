"""Writes a cut in the format that a file's suffix names."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from cutdown.cut import Cut
from cutdown.errors import CutdownError, UsageError
from cutdown.export import subtitles
from cutdown.export.options import RenderOptions
from cutdown.export.page.writer import page
from cutdown.export.playlist import Piece, Rendering, Sources, captions, plain, resolve
from cutdown.export.stills import storyboard
from cutdown.export.table import table
from cutdown.export.timelines import editors
from cutdown.export.timelines.timeline import Timeline, lay_out
from cutdown.export.video.movie import CONTAINERS, VideoOptions, write_movie
from cutdown.export.writers import SUFFIXES, check_suffix, write
from cutdown.files import PathLike, absolute, atomic, check_outputs

_TIMELINES: dict[str, Callable[[Timeline], str]] = {
    ".otio": editors.otio,
    ".fcpxml": editors.fcpxml,
    ".xml": editors.premiere_xml,
    ".edl": editors.edl,
}
_SUBTITLES = {".srt": subtitles.srt, ".vtt": subtitles.vtt}
_RESERVED_NAMES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def render_cut(
    cut: Cut,
    output: PathLike | None,
    clips: PathLike | None,
    options: RenderOptions | int | None,
    burn_labels: bool = False,
    keep_location: bool = False,
    *,
    force: bool,
) -> list[Path]:
    if not isinstance(options, RenderOptions):
        options = RenderOptions(options, burn_labels, keep_location)
    if output is None and clips is None:
        raise UsageError("name an output with -o, or a folder with --clips")
    outputs = [Path(output)] if output is not None else []
    for path in outputs:
        check_suffix(path, SUFFIXES)
    cut.check()
    sources = Sources(cut)
    pieces = resolve(cut.clips, sources)
    separate = _clip_files(Path(clips), pieces) if clips is not None else {}
    check_outputs([*outputs, *separate], sources=map(Path, cut.source_paths()), force=force)
    for path in outputs:
        with atomic(path) as draft:
            write(Rendering(cut, pieces, sources, path, options), draft)
    for path, piece in separate.items():
        with atomic(path) as draft:
            write_movie(draft, path, [piece], captions(cut, [piece]) * options.burn_labels, options)
    return [*outputs, *separate]


def result_paths(video: Path, *, with_video: bool) -> list[Path]:
    """What `summarize` and `spot` write: the video, the cut file and the page."""
    check_suffix(video, tuple(CONTAINERS))
    return [video] * with_video + [video.with_suffix(".json"), video.with_suffix(".html")]


def write_results(cut: Cut, video: Path, options: VideoOptions, *, with_video: bool) -> list[Path]:
    """Write all three before any takes its name. The cut file, last, marks a finished job."""
    sources = Sources(cut)
    pieces = resolve(cut.clips, sources)
    paths = result_paths(video, with_video=with_video and bool(pieces))
    *rendered, cut_path, page_path = paths
    with ExitStack() as drafts:
        drafts.enter_context(atomic(cut_path)).write_bytes(cut.to_json(video.parent).encode())
        html = page(cut, pieces, sources, page_path, video if rendered else None)
        drafts.enter_context(atomic(page_path)).write_bytes(html.encode())
        if rendered:
            write_movie(
                drafts.enter_context(atomic(video)), video, pieces, captions(cut, pieces), options
            )
        elif with_video:
            video.unlink(missing_ok=True)  # an earlier run's reel would contradict this cut
    return paths


def write_video(r: Rendering, draft: Path) -> None:
    write_movie(draft, r.path, r.pieces, captions(r.cut, r.pieces), r.options)


def write_page(r: Rendering, draft: Path) -> None:
    draft.write_bytes(page(r.cut, r.pieces, r.sources, r.path).encode())


def write_document(r: Rendering, draft: Path) -> None:
    content = _document(r.cut, r.pieces, r.sources, r.path)
    draft.write_bytes(content.encode() if isinstance(content, str) else content)


def _document(cut: Cut, pieces: list[Piece], sources: Sources, path: Path) -> str | bytes:
    suffix = path.suffix.lower()
    if suffix == ".html":
        return page(cut, pieces, sources, path)
    if suffix == ".csv":
        return table(pieces, absolute(path).parent)
    if suffix in _SUBTITLES:
        return _SUBTITLES[suffix](cut, pieces)
    if not pieces:
        raise CutdownError(f"{path}: the cut has no clips, so there is nothing to write")
    return (
        storyboard(pieces) if suffix == ".jpg" else _TIMELINES[suffix](lay_out(path.stem, pieces))
    )


def _clip_files(folder: Path, pieces: list[Piece]) -> dict[Path, Piece]:
    """Folders by label, as `cutdown train` reads them."""
    files = {}
    for number, piece in enumerate(pieces, 1):
        name = f"{_safe_name(piece.video.source.path.stem)}-{number:04d}.mp4"
        files[folder / _safe_name(piece.clip.label or "") / name] = replace(piece, offset=0.0)
    return files


def _safe_name(text: str) -> str:
    """One path component that is legal everywhere and cannot leave its folder."""
    name = re.sub(r'[<>:"/\\|?*]', "_", plain(text))[:60].strip(". ") or "unlabelled"
    return f"_{name}" if _RESERVED_NAMES.fullmatch(name) else name
