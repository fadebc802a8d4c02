"""Gives a rough cut its music, its title and its crop, for every command that can."""

from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from cutdown.core.clashes import changed, find_clash, refuse_clashes
from cutdown.core.cut import Cut
from cutdown.core.errors import CutdownError
from cutdown.core.files import PathLike, absolute, as_path
from cutdown.core.finishing import parse_title
from cutdown.core.guard import Guard
from cutdown.export.options import RenderOptions
from cutdown.export.playlist import Sources, resolve
from cutdown.export.shape import footage_size


@dataclass(frozen=True)
class FinishOptions:
    """What is asked for. Whatever is not stays as the cut has it."""

    music: Path | None = None
    title: str | None = None
    crop: bool = False

    @classmethod
    def parse(cls, music: PathLike | None, title: str | None, crop: bool) -> "FinishOptions":
        return cls(None if music is None else absolute(music), parse_title(title), bool(crop))

    @property
    def chosen(self) -> dict[str, object]:
        return changed(self, FinishOptions())

    def check(self) -> None:
        """Refuse now what would fail only when the work is done."""
        if self.title:
            from cutdown.export.fonts import missing_characters
            from cutdown.export.lettering import why_unreadable

            if fault := why_unreadable(self.title):
                raise CutdownError(f"`title` cannot be drawn: {fault}")
            if symbols := missing_characters(self.title):
                raise CutdownError(
                    f"`title` has {symbols!r}, which no font here draws; leave it out"
                )
        if self.music:
            from cutdown.finish.music.track import read_track

            read_track(self.music)


def finished(cut: Cut, options: FinishOptions, aspect: str | None) -> Cut:
    """A copy, in that shape if one is given. The crop comes last, as music moves clips' ends."""
    options.check()
    cut.check()
    cut = _reshaped(deepcopy(cut), aspect)
    cut.finishing.title = options.title or cut.finishing.title
    cut.finishing.crop |= options.crop
    if options.music:
        cut = _with_music(cut, options.music)
    if cut.finishing.crop and cut.clips:
        from cutdown.finish.crop import with_focus

        cut = with_focus(cut, _shape_of(cut))
    return cut


def finished_for_render(
    cut: Cut,
    options: FinishOptions,
    aspect: str | None,
    output: PathLike | None,
    clips: PathLike | None,
    *,
    whole: bool,
) -> Cut:
    """As `finished`, but a subject is looked for only if the output will show it."""
    given: dict[str, object] = {"whole": whole} if whole else {}
    if output is not None and options.music:  # the music that it replaces is an input too
        Guard(cut.input_paths(), force=True).check(as_path(output))
    if output is not None and clips is None:  # a folder of clips takes every option
        given["output"] = as_path(output).suffix.lower()
    refuse_clashes(options.chosen | given)
    shows_crop = cut.finishing.crop and not find_clash(given | {"crop": True})
    return finished(cut, options, aspect) if options.chosen or shows_crop else cut


def _with_music(cut: Cut, path: Path) -> Cut:
    from cutdown.finish.music import with_music
    from cutdown.finish.music.track import read_track
    from cutdown.summary.leeway import leeway_of_cut

    resolve(cut.clips, Sources(cut))  # which names a source that has moved or changed
    return with_music(cut, read_track(path), leeway_of_cut(cut))


def _reshaped(cut: Cut, aspect: str | None) -> Cut:
    """A crop is made for one shape, so another needs a new one."""
    before, after = (RenderOptions(aspect=own).aspect_ratio for own in (cut.aspect, aspect))
    if after and after != before and cut.finishing.crop:
        for clip in cut.clips:
            clip.focus = None
    cut.aspect = aspect or cut.aspect
    return cut


def _shape_of(cut: Cut) -> Fraction:
    if asked := RenderOptions(aspect=cut.aspect).aspect_ratio:
        return asked
    pieces = resolve(cut.clips, Sources(cut))
    for piece in pieces:
        if not piece.video.source.has_picture:
            raise CutdownError(f"{piece.video.source.path}: has no picture to `crop`")
    return Fraction(*footage_size(cut, pieces))
