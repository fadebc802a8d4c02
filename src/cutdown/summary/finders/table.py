"""The table of finders. To add one, write its `find` and give it a row here."""

from collections.abc import Callable
from typing import NamedTuple, get_args

from cutdown.measure.analysis import Analysis
from cutdown.summary.finders import about, events, handheld, highlights, rs_sum, talk
from cutdown.summary.finders.request import Request
from cutdown.summary.moment import Moment
from cutdown.summary.options import Footage, SummaryOptions


class Finder(NamedTuple):
    name: str
    find: Callable[[Analysis, Request], list[Moment]]
    asked_for: Callable[[SummaryOptions], object] = lambda options: False
    """Whether an option calls for it. `footage` calls for the finder of that name."""
    suits: Callable[[Analysis, SummaryOptions], bool] = lambda analysis, options: False
    """Whether a video is its kind of footage."""
    needs_picture: bool = True
    coverage_share: float = 1.0
    """How much of the method's weight on covering the video applies to its highlights."""

    @property
    def footage(self) -> str | None:
        """None for a finder that treats all kinds of footage alike."""
        return self.name if self.name in get_args(Footage) else None


FINDERS = (
    Finder("about", about.find, asked_for=lambda options: options.about, needs_picture=False),
    Finder("rs-sum", rs_sum.find, asked_for=lambda options: options.method == "rs-sum"),
    Finder(
        "talk",
        talk.find,
        suits=lambda analysis, options: (
            not analysis.video.source.has_picture or talk.is_talk(analysis, options)
        ),
        needs_picture=False,
    ),
    Finder(
        "fixed",
        events.find,
        asked_for=lambda options: options.region and options.footage == "auto",
        suits=lambda analysis, options: events.is_fixed(analysis),
    ),
    Finder(
        "handheld",
        handheld.find,
        suits=lambda analysis, options: handheld.is_handheld(analysis),
        coverage_share=handheld.COVERAGE_SHARE,
    ),
    Finder("edited", highlights.find, suits=lambda analysis, options: True),
)


def finder_for(analysis: Analysis, options: SummaryOptions) -> Finder:
    """The first that the options ask for, or else the first that suits the video."""
    asked = (row for row in FINDERS if row.asked_for(options) or row.name == options.footage)
    finder = next(asked, None) or next(row for row in FINDERS if row.suits(analysis, options))
    if finder.needs_picture:
        analysis.video.source.require_picture()
    return finder
