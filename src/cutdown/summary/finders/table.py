"""The finders, and which of them a video gets."""

from collections.abc import Callable

from cutdown.measure.analysis import Analysis
from cutdown.summary.finders import events, handheld, highlights, rs_sum, talk
from cutdown.summary.finders.request import Request
from cutdown.summary.moment import Moment
from cutdown.summary.options import FootageKind, SummaryOptions

Finder = Callable[[Analysis, Request], list[Moment]]

FINDERS: dict[str, Finder] = {
    "handheld": handheld.find,
    "edited": highlights.find,
    "fixed": events.find,
    "talk": talk.find,
    "rs-sum": rs_sum.find,
}


def footage_kind(analysis: Analysis, options: SummaryOptions) -> FootageKind | None:
    """None where the kind makes no difference, as the same finder serves all."""
    if options.about:
        return None
    if not analysis.video.source.has_picture:
        if options.method == "rs-sum" or options.footage not in ("auto", "talk"):
            analysis.video.source.require_picture()
        return "talk"
    if options.method == "rs-sum":
        return None
    if options.footage != "auto":
        return options.footage
    if options.region:
        return "fixed"
    if talk.is_talk(analysis, options):
        return "talk"
    if events.is_fixed(analysis):
        return "fixed"
    return "handheld" if handheld.is_handheld(analysis) else "edited"


def finder_for(kind: FootageKind | None, options: SummaryOptions) -> Finder:
    return FINDERS["about" if options.about else kind or options.method]
