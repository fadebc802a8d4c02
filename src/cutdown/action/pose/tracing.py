"""Follows one body from frame to frame, with each crop framed by the joints found before it."""

from collections.abc import Sequence

from cutdown.action.pose import settings
from cutdown.action.pose.blazepose import Body, Region, find_joints
from cutdown.action.pose.crops import Cropper
from cutdown.action.pose.search import Look

Trace = dict[int, Body]
"""One person, by the places in a block of the frames that show them."""


def trace(block: Sequence[Look], order: Sequence[int], start: Body) -> Trace:
    """Follow a body through the frames at these places in the block, until it is lost."""
    found = {}
    last = guess = start.region
    misses = 0
    for at in order:
        if body := _find_near(block[at].frame, guess):
            found[at], misses = body, 0
            last, guess = body.region, _next_region(last, body.region, guess.side)
        else:
            misses += 1
        if misses > settings.TRACKER.most_misses:
            break
    return found


def both_ways(block: Sequence[Look], at: int, body: Body, first: int) -> Trace:
    """From a body at one place, back as far as `first`, and on to the block's end."""
    earlier = trace(block, range(first, at)[::-1], body)
    return earlier | {at: body} | trace(block, range(at + 1, len(block)), body)


def reaches_end(block: Sequence[Look], found: Trace) -> bool:
    return bool(found) and max(found) >= len(block) - 1 - settings.TRACKER.most_misses


def _next_region(before: Region, now: Region, usual_side: float) -> Region:
    rules = settings.TRACKER
    return Region(
        now.x + rules.momentum * (now.x - before.x),
        now.y + rules.momentum * (now.y - before.y),
        rules.size_inertia * usual_side + (1 - rules.size_inertia) * now.side,
        now.angle,
    )


def _find_near(frame: Cropper, guess: Region) -> Body | None:
    rules = settings.TRACKER

    def is_sound(body: Body) -> bool:
        growth = body.region.growth(guess)
        return body.presence >= rules.kept_presence and growth < rules.most_growth

    body = find_joints(frame, guess)
    if not is_sound(body):
        body = find_joints(frame, guess._replace(side=rules.retry_growth * guess.side, angle=0))
    elif body.region.distance(guess) > rules.off_centre_sides:
        body = find_joints(frame, body.region._replace(side=guess.side))
    return body if is_sound(body) else None
