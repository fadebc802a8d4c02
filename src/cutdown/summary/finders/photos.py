"""Photos: each is one moment, worth what its picture is."""

import math
from collections.abc import Sequence

from cutdown.editor.moment import Moment, Policy
from cutdown.measure.analysis import Analysis
from cutdown.measure.subjects import embed_subjects, is_everyday, read_subjects
from cutdown.photos.settings import PHOTOS
from cutdown.summary.finders.about.match import Match, beyond_chance
from cutdown.summary.finders.request import Request, seconds_of

STILL = Policy(replaceable=True, divisible=False)


def find(recordings: Sequence[Analysis], request: Request) -> list[Moment]:
    if request.options.about:
        return _matches(recordings, request)
    if request.budget_seconds is None:
        recordings = [photo for photo in recordings if photo.looks.light[0] >= PHOTOS.least_light]
    return [_moment(photo) for photo in recordings]


def usual_seconds(photos: Sequence[Analysis]) -> float:
    """What they add to the default length. A share would show 1 of 6 photos, and 300 of 2,000."""
    if not photos:
        return 0.0
    count = min(
        len(photos), round(PHOTOS.shown_per_root * math.sqrt(len(photos))), PHOTOS.most_shown
    )
    return count * seconds_of(photos) / len(photos)


def _moment(photo: Analysis) -> Moment:
    seconds, appeal = photo.duration_seconds, float(photo.looks.appeal[0])
    core = 0.0, min(seconds, PHOTOS.least_seconds)
    fineness = min(1, max(photo.video.source.size) / PHOTOS.full_side_pixels)
    worth = PHOTOS.least_worth + PHOTOS.worth_share * appeal * fineness
    return Moment(photo.path, (0.0, seconds), core, worth, STILL, appeal=appeal)


def _matches(photos: Sequence[Analysis], request: Request) -> list[Moment]:
    """Each photo is an occasion of its own, and needs the margin that begins a match in video."""
    options, settings = request.options, request.settings.picture_search
    queries = embed_subjects(options.about, cache=photos[0].cache)
    seen = [read_subjects(photo) for photo in photos]
    found: list[Moment] = []
    for label, query in zip(options.about, queries, strict=True):
        matches, everyday = [], is_everyday(query)
        for photo, subjects in zip(photos, seen, strict=True):
            margin = float(subjects.margins(query)[0]) + settings.lenience.at(options.sensitivity)
            if margin >= settings.least_margin:
                own, worth = _moment(photo), min(1, margin / settings.full_worth_margin)
                match = Match(
                    own.source, own.whole, own.core, worth, STILL, label,
                    margin=margin, is_everyday=everyday,
                )  # fmt: skip
                matches.append(match)
        found += beyond_chance(matches, seconds_of(photos), options.sensitivity, settings)
    return found
