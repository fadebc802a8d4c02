"""The table of finders. To add one, write its `find` and give it a row here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args

from cutdown.core.recall import recalled
from cutdown.core.timespec import Length
from cutdown.editor.edit import Selection
from cutdown.editor.loop import Editor
from cutdown.editor.moment import Moment
from cutdown.footage import kinds_of
from cutdown.measure.analysis import Analysis
from cutdown.measure.voice import read_voices, together
from cutdown.models.voice import FRAME_SECONDS
from cutdown.summary.finders import about, events, handheld, highlights, photos, rs_sum, talk
from cutdown.summary.finders.request import Request
from cutdown.summary.options import Footage, SummaryOptions
from cutdown.video.source import PHOTO

_STRAY_SECONDS = 2.0
"""Music or a shout may pass for speech for so long."""


class Finder(NamedTuple):
    name: str
    find: Callable[[Sequence[Analysis], Request], list[Moment]]
    asked_for: Callable[[SummaryOptions], object] = lambda options: False
    """Whether an option calls for it. `footage` calls for the finder of that name."""
    needs_picture: bool = True
    samples_alone: bool = False
    """If asked for, it samples each video as if no other were joined, so none is read twice."""
    compares_pictures: bool = False
    """Whether one of its moments repeats another that looks like it."""
    takes_all: Callable[[Sequence[Analysis], Request], bool] = lambda recordings, request: False
    """Whether all that it finds is kept, and only the other footage is held to a length."""
    may_fill: Callable[[Length], bool] = lambda length: True
    """Whether a length that holds all the footage keeps even what it did not find."""
    report: Callable[[Editor, Selection], None] = lambda editor, selection: None
    """Tells the user what the length has cost."""

    @property
    def footage(self) -> str | None:
        """None for a finder that treats all kinds of footage alike."""
        return self.name if self.name in (*get_args(Footage), PHOTO) else None


FINDERS = (
    Finder(
        "about",
        about.find,
        asked_for=lambda options: options.about,
        needs_picture=False,
        samples_alone=True,
        may_fill=lambda length: False,
        report=talk.report,
    ),
    Finder(
        "rs-sum",
        rs_sum.find,
        asked_for=lambda options: options.method == "rs-sum",
        compares_pictures=True,
    ),
    Finder("talk", talk.find, needs_picture=False, report=talk.report),
    Finder(
        "fixed",
        events.find,
        asked_for=lambda options: options.region and options.footage == "auto",
        takes_all=events.takes_all,
        may_fill=lambda length: length.share == 1,  # an empty scene is never padding
        report=events.report,
    ),
    Finder("handheld", handheld.find, compares_pictures=True),
    Finder("edited", highlights.find, compares_pictures=True),
)
_PHOTO_FINDER = Finder(PHOTO, photos.find, compares_pictures=True)
_PHOTO_SEARCH = Finder(PHOTO, photos.search, compares_pictures=True, may_fill=lambda length: False)


def finder_for_photos(options: SummaryOptions) -> Finder:
    """The rows above are for videos, whichever of them the options ask for."""
    return _PHOTO_SEARCH if options.about else _PHOTO_FINDER


def finder_asked_for(options: SummaryOptions) -> Finder | None:
    asked = (row for row in FINDERS if row.asked_for(options) or row.name == options.footage)
    return next(asked, None)


def finders_for(analyses: Mapping[Path, Analysis], options: SummaryOptions) -> dict[Path, Finder]:
    """Whoever asks for a tight edit of a whole recording takes it for talk, if anyone speaks."""
    talks = {}
    if options.is_tight and options.is_whole:
        talks = {path: each for path, each in analyses.items() if _has_speech(each)}
    others = {path: each for path, each in analyses.items() if path not in talks}
    finders = _usual_finders(talks, replace(options, footage="talk"))
    finders |= _usual_finders(others, options)
    return {path: finders[path] for path in analyses}


def _usual_finders(
    analyses: Mapping[Path, Analysis], options: SummaryOptions
) -> dict[Path, Finder]:
    """The one that the options ask for, or else the one for each recording's kind."""
    if finder := finder_asked_for(options):
        if finder.needs_picture:
            for analysis in analyses.values():
                analysis.video.source.require_picture()
        return dict.fromkeys(analyses, finder)
    by_name = {row.name: row for row in FINDERS}
    question = list(analyses.values()), options.listening
    kinds = recalled("kinds", question, lambda: kinds_of(*question))
    return {path: by_name[kind] for path, kind in kinds.items()}


def _has_speech(analysis: Analysis) -> bool:
    voices = read_voices(analysis.video, analysis.sound_tracks, cache=analysis.cache)
    return bool(together(list(voices.values())).speaking.sum() * FRAME_SECONDS > _STRAY_SECONDS)
