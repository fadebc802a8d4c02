"""Photos: each is one moment, worth what its picture is, or how well it matches a subject."""

from collections.abc import Sequence

from cutdown.core.timespec import Span
from cutdown.editor.moment import Moment, Policy
from cutdown.measure.analysis import Analysis
from cutdown.measure.subjects import embed_subjects, is_everyday, read_subjects
from cutdown.photos.settings import PHOTOS
from cutdown.summary.finders.about.match import Match, beyond_chance
from cutdown.summary.finders.request import Request, seconds_of

STILL = Policy(replaceable=True, divisible=False)


def find(photos: Sequence[Analysis], request: Request) -> list[Moment]:
    if request.budget_seconds is None:
        photos = [photo for photo in photos if photo.looks.light[0] >= PHOTOS.least_light]
    return [_moment(photo) for photo in photos]


def search(photos: Sequence[Analysis], request: Request) -> list[Moment]:
    """Each photo is an occasion of its own, and needs the margin that begins a match in video."""
    options, settings = request.options, request.settings.picture_search
    queries = embed_subjects(options.about, cache=photos[0].cache)
    lenience = settings.lenience.at(options.sensitivity)
    seen = [read_subjects(photo) for photo in photos]
    found: list[Moment] = []
    for label, query in zip(options.about, queries, strict=True):
        everyday = is_everyday(query)
        margins = [float(subjects.margins(query)[0]) + lenience for subjects in seen]
        matches = [
            Match(
                photo.path,
                *_whole_and_core(photo),
                worth=min(1, margin / settings.full_worth_margin),
                policy=STILL,
                label=label,
                margin=margin,
                is_everyday=everyday,
            )
            for photo, margin in zip(photos, margins, strict=True)
            if margin >= settings.least_margin
        ]
        found += beyond_chance(matches, seconds_of(photos), options.sensitivity, settings)
    return found


def _moment(photo: Analysis) -> Moment:
    appeal = float(photo.looks.appeal[0])
    fineness = min(1, max(photo.video.source.size) / PHOTOS.full_side_pixels)
    worth = PHOTOS.least_worth + PHOTOS.worth_share * appeal * fineness
    return Moment(photo.path, *_whole_and_core(photo), worth, STILL, appeal=appeal)


def _whole_and_core(photo: Analysis) -> tuple[Span, Span]:
    seconds = photo.duration_seconds
    return (0.0, seconds), (0.0, min(seconds, PHOTOS.least_seconds))
