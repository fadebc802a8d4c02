"""What `summarize` and `spot` write: the video, the cut file and the page."""

import logging
import os
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from cutdown.core.cut import Cut
from cutdown.core.guard import Guard
from cutdown.core.threads import pool
from cutdown.export.options import RenderOptions
from cutdown.export.playlist import Rendering, Sources, resolve
from cutdown.export.writers import (
    WRITTEN_MEDIA_SUFFIXES,
    WRITTEN_VIDEO_SUFFIXES,
    check_suffix,
    write,
)
from cutdown.page.heading import read_heading
from cutdown.page.writer import page
from cutdown.video.own_outputs import is_rendered_from

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Results:
    """Where the three files go. The cut file and the page follow the video's stem."""

    video: Path
    with_video: bool = True
    is_named: bool = True
    """Whether the user chose the name."""

    def __post_init__(self) -> None:
        check_suffix(self.video, WRITTEN_MEDIA_SUFFIXES)

    @property
    def cut(self) -> Path:
        return self.video.with_suffix(".json")

    @property
    def page(self) -> Path:
        return self.video.with_suffix(".html")

    @property
    def paths(self) -> list[Path]:
        documents = [self.cut, self.page]
        return [self.video, *documents] if self.with_video else documents

    def renamed(self, word: str) -> "Results":
        """With another word in the place of "summary" in `trip.summary.mp4`."""
        base = Path(self.video.stem).stem
        return replace(self, video=self.video.with_stem(f"{base}.{word}"))

    def suited_to(self, cut: Cut) -> "Results":
        """A source that is named like a video, such as a .webm, may turn out to hold only sound."""
        is_sound = bool(cut.sources) and all(info.width == 0 for info in cut.sources)
        if is_sound and not self.is_named and self.video.suffix in WRITTEN_VIDEO_SUFFIXES:
            return replace(self, video=self.video.with_suffix(".m4a"))
        return self


def write_results(cut: Cut, results: Results, options: RenderOptions, guard: Guard) -> list[Path]:
    """Write all three before any takes its name. The cut file, last, marks a finished job."""
    results = results.suited_to(cut)
    sources = Sources(cut)
    pieces = resolve(cut.clips, sources)
    video = results.video if results.with_video and pieces else None
    with ExitStack() as drafts:
        cut_draft = drafts.enter_context(guard.write(results.cut))
        cut_draft.write_bytes(cut.to_json(results.cut.parent).encode())
        page_draft = drafts.enter_context(guard.write(results.page))
        with pool(1) as beside:  # copying a video leaves a core free
            markup = beside.submit(page, cut, pieces, sources, results.page, video)
            if video:
                video_draft = drafts.enter_context(guard.write(video))
                write(Rendering(cut, pieces, sources, video, options), video_draft)
            page_draft.write_bytes(markup.result().encode())
        _keep_edits(results.cut, guard)
    is_left_over = (
        not video and os.path.lexists(results.video) and not guard.is_input(results.video)
    )
    if is_left_over and not is_rendered_from(results.video, cut):
        log.warning("%s is kept, though it does not match the new cut.", results.video)
    return [path for path in (video, results.cut, results.page) if path]


def write_from_cut(cut: Cut, results: Results, options: RenderOptions, guard: Guard) -> list[Path]:
    """Write what a cut file lacks: its video if that is missing, and a page that matches it."""
    results = results.suited_to(cut)
    sources = Sources(cut)
    pieces = resolve(cut.clips, sources)
    written = []
    if results.with_video and pieces and not os.path.lexists(results.video):
        with guard.write(results.video) as draft:
            write(Rendering(cut, pieces, sources, results.video, options), draft)
        written.append(results.video)
    if os.path.lexists(results.page) and page_signature(results.page) is None:
        log.warning("%s is kept, though it may not match the cut.", results.page)
        return written
    guard.allow(results.page)
    video = results.video if is_rendered_from(results.video, cut) else None
    guard.write_bytes(results.page, page(cut, pieces, sources, results.page, video).encode())
    return [*written, results.page]


def page_signature(path: Path) -> str | None:
    """The signature of the cut that a page was made from. None if it is no page of Cutdown's."""
    heading = read_heading(path)
    return heading.signature if heading else None


def _keep_edits(cut_file: Path, guard: Guard) -> None:
    """Only a cut that is known to be untouched can be made again, so any other file is copied."""
    if cut_file.is_file():
        earlier = Cut.load_if_valid(cut_file)
        if not (earlier and earlier.is_untouched):
            copy = guard.keep_copy(cut_file)
            log.warning("%s may hold edits, so it is kept as %s", cut_file, copy.name)
