"""The finder for `about`: only the moments that show or say a subject."""

import logging
from collections.abc import Sequence

import numpy as np

from cutdown.measure.analysis import Analysis
from cutdown.measure.speech.slides import is_camera_still
from cutdown.summary.finders import talk
from cutdown.summary.finders.about.match import Sighting, beyond_chance
from cutdown.summary.finders.about.pictures import find_sightings
from cutdown.summary.finders.about.speech import find_mentions
from cutdown.summary.finders.request import Request
from cutdown.summary.moment import Moment
from cutdown.summary.options import SummaryOptions

log = logging.getLogger(__name__)

_CACHE_VERSION = 1


def find(analysis: Analysis, request: Request) -> list[Moment]:
    """What may match in one video. `convincing` then judges that beside all the others'."""
    moments: list[Moment] = []
    if _searches_speech(analysis, request.options):
        moments += find_mentions(analysis, request)
    if _searches_pictures(analysis, request.options):
        moments += find_sightings(analysis, request)
    return moments


def convincing(
    moments: Sequence[Moment], analyses: Sequence[Analysis], options: SummaryOptions
) -> list[Moment]:
    """Without chance likenesses, of which long footage has more. Says what was not found."""
    footage_seconds = sum(analysis.duration_seconds for analysis in analyses)
    kept = []
    for subject in options.about:
        own = [moment for moment in moments if moment.label == subject]
        sightings = [moment for moment in own if isinstance(moment, Sighting)]
        found = [moment for moment in own if not isinstance(moment, Sighting)]
        found += beyond_chance(sightings, footage_seconds)
        if not found:
            log.info("%s", _not_found(subject, analyses, options))
        kept += found
    return kept


def _searches_speech(analysis: Analysis, options: SummaryOptions) -> bool:
    """A word in passing does not make a holiday's moment, so speech counts only in talk."""
    if not analysis.video.source.has_picture or options.footage == "talk" or options.subtitles:
        return True
    return options.footage == "auto" and talk.is_talk(analysis, options)


def _searches_pictures(analysis: Analysis, options: SummaryOptions) -> bool:
    """Everywhere but in talk before a still camera, which is not worth a large download."""
    if not analysis.video.source.has_picture or options.footage == "talk":
        return False
    if options.footage != "auto" or not talk.is_talk(analysis, options):
        return True
    key = ("still camera", _CACHE_VERSION)
    return not analysis.stored(key, lambda: {"still": np.array(is_camera_still(analysis.video))})[
        "still"
    ]


def _not_found(subject: str, analyses: Sequence[Analysis], options: SummaryOptions) -> str:
    where = analyses[0].path.name if len(analyses) == 1 else f"the {len(analyses)} videos"
    message = f"Found nothing about {subject!r} in {where}."
    if not any(_searches_pictures(analysis, options) for analysis in analyses):
        if any(analysis.video.source.has_picture for analysis in analyses):
            return f'{message} Only speech was searched; `footage="edited"` searches the pictures.'
    elif not any(_searches_speech(analysis, options) for analysis in analyses):
        if any(analysis.video.source.sounds for analysis in analyses):
            return f'{message} Only pictures were searched; `footage="talk"` searches the speech.'
    return message
