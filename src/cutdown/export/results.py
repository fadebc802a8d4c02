"""What `summarize` and `spot` write: the video, the cut file and the page."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from cutdown.cut import Cut
from cutdown.export.options import RenderOptions
from cutdown.export.page.writer import page
from cutdown.export.playlist import Rendering, Sources, resolve
from cutdown.export.writers import MEDIA_SUFFIXES, check_suffix, write
from cutdown.guard import Guard


@dataclass(frozen=True)
class Results:
    """Where the three files go. The cut file and the page follow the video's stem."""

    video: Path
    with_video: bool = True

    def __post_init__(self) -> None:
        check_suffix(self.video, MEDIA_SUFFIXES)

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


def write_results(cut: Cut, results: Results, options: RenderOptions, guard: Guard) -> list[Path]:
    """Write all three before any takes its name. The cut file, last, marks a finished job."""
    sources = Sources(cut)
    pieces = resolve(cut.clips, sources)
    video = results.video if results.with_video and pieces else None
    with ExitStack() as drafts:
        cut_draft = drafts.enter_context(guard.write(results.cut))
        cut_draft.write_bytes(cut.to_json(results.cut.parent).encode())
        page_draft = drafts.enter_context(guard.write(results.page))
        page_draft.write_bytes(page(cut, pieces, sources, results.page, video).encode())
        if video:
            video_draft = drafts.enter_context(guard.write(video))
            write(Rendering(cut, pieces, sources, video, options), video_draft)
    return [path for path in (video, results.cut, results.page) if path]
