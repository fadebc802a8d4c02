"""`Cut.render`: one output in the format that its suffix names, a folder of clips, or both."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from cutdown.core.clashes import refuse_clashes
from cutdown.core.cut import Cut
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import PathLike, as_path
from cutdown.core.guard import Guard
from cutdown.export.absent import stand_ins
from cutdown.export.chapters import warn_of_lost_chapters
from cutdown.export.options import RenderOptions
from cutdown.export.playlist import Rendering, Sources, resolve, with_handles
from cutdown.export.transcript import warn_of_missing_words
from cutdown.export.whole import whole_pieces
from cutdown.export.writers import (
    WRITTEN_MEDIA_SUFFIXES,
    Writer,
    linked_pictures,
    write,
    writer_for,
)

log = logging.getLogger(__name__)


def render_cut(
    cut: Cut,
    output: PathLike | None,
    clips: PathLike | None,
    options: RenderOptions,
    *,
    force: bool,
    whole: bool = False,
) -> list[Path]:
    """The arguments are those of `Cut.render`. Returns the output, its pictures, and the clips."""
    if output is None and clips is None:
        raise UsageError("name a file with `output`, or a folder with `clips`")
    path = None if output is None else as_path(output)
    takes_handles = path is not None and writer_for(path).takes_handles
    if whole and clips is not None:
        refuse_clashes({"whole": whole, "clips": clips})
    if path is not None:
        if clips is None:
            chosen = options.chosen | ({"whole": whole} if whole else {})
            refuse_clashes(chosen | {"output": path.suffix.lower()})
        options = replace(options, aspect=options.aspect or cut.aspect)
    cut.check()
    if whole and not (cut.transcript or cut.chapters):
        raise CutdownError(f"{path}: `whole` is for talk, and the cut has no words or chapters")
    guard = Guard(cut.input_paths(), force=force)
    guard.check(path)
    sources = Sources(cut)
    if path is not None and clips is None and not _needs_sources(writer_for(path), cut):
        sources.update(stand_ins(cut))
    pieces = whole_pieces(cut, sources) if whole else resolve(cut.clips, sources)
    longer = with_handles(pieces, options.handle_seconds)
    folder = None
    if clips is not None:
        from cutdown.export.clip_folder import ClipFolder

        folder = ClipFolder(as_path(clips), cut, longer, guard)

    written = []
    if path is not None:
        rendering = Rendering(
            cut, longer if takes_handles else pieces, sources, path, options, whole
        )
        written += _write_output(rendering, guard)
    if folder is not None:
        written += folder.write(options)
        if path is None and (cut.finishing.music or cut.finishing.title):
            log.info("The clips have no music or title, as those belong to the whole film.")
    return written


def _needs_sources(writer: Writer, cut: Cut) -> bool:
    return not writer.is_text or bool(writer.pictures and cut.slides)


def _write_output(rendering: Rendering, guard: Guard) -> list[Path]:
    """Write it, renew any page that plays it, and warn of what it lacks."""
    path = rendering.path
    has_replaced = path.exists()
    written = _write_with_pictures(rendering, guard)
    may_have_page = has_replaced or path.with_suffix(".html").exists()
    if may_have_page and path.suffix.lower() in WRITTEN_MEDIA_SUFFIXES:
        resolve_name("cutdown.page.renewal:renew_pages")(rendering, has_replaced=has_replaced)
    warn_of_lost_chapters(rendering.cut, rendering.sources)
    if writer_for(path).has_speech:
        warn_of_missing_words(rendering)
    return written


def _write_with_pictures(rendering: Rendering, guard: Guard) -> list[Path]:
    """A picture that is there already, from an earlier render, needs no `force`."""
    pictures = linked_pictures(rendering)
    for path, content in pictures.items():
        with suppress(OSError):
            if path.is_file() and path.read_bytes() == content:
                guard.allow(path)
    guard.check(*pictures)
    with guard.write(rendering.path) as draft:
        write(rendering, draft)
        for path, content in pictures.items():
            guard.write_bytes(path, content)
    return [rendering.path, *pictures]
