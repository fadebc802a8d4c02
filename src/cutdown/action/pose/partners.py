"""Follows the others who play at the near end: a partner in doubles, or the rest of a drill.

Which of them hits is only known once the strokes are found, so all are followed. They are first
noticed by the near player's own searches, so singles cost next to nothing.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from cutdown.action.pose import settings
from cutdown.action.pose.blazepose import Body
from cutdown.action.pose.facing import towards_camera
from cutdown.action.pose.follower import Block, Pose, Sought
from cutdown.action.pose.roles import is_at_other_end, is_behind
from cutdown.action.pose.tracing import Trace, both_ways, reaches_end, trace


class _Partner(NamedTuple):
    take: int
    body: Body
    """At the end of the last block."""
    active_seconds: float
    """When they were last seen to move as a player does."""


class Partners:
    """Those of one shot."""

    def __init__(self, shot: int) -> None:
        self._shot, self._takes = shot, count()
        self._held: list[_Partner] = []
        self._previous: Block = []

    @property
    def are_in_view(self) -> bool:
        return bool(self._held)

    def follow(self, block: Block, near: list[Pose], sought: Sought | None) -> list[Pose]:
        """`near` has the near player's poses, and `sought` is this block's search, if any."""
        places = {look.seconds: at for at, look in enumerate(block)}
        player = {places[pose.seconds]: pose.body for pose in near if pose.seconds in places}
        traces = [(each, trace(block, range(len(block)), each.body)) for each in self._held]
        poses = []
        if sought and sought.at in player:
            known = [own[sought.at] for _, own in traces if sought.at in own]
            for body in _newcomers(sought, player, known):
                partner = _Partner(next(self._takes), body, block[0].seconds)
                own = both_ways(block, sought.at, body, first=0)
                traces.append((partner, own))
                poses += self._before(partner, own)

        self._held, self._previous, others = [], block, [player]
        for partner, own in traces:
            if not own or _is_opponent(own, player):
                continue
            poses += self._poses(block, partner, own)
            active_seconds = (
                block[0].seconds if sought and _is_active(sought, own) else partner.active_seconds
            )
            is_idle = block[0].seconds - active_seconds > settings.PARTNERS.longest_idle_seconds
            if reaches_end(block, own) and not is_idle and not _ends_on_any(own, others):
                self._held.append(_Partner(partner.take, own[max(own)], active_seconds))
                others.append(own)
        return poses

    def _before(self, partner: _Partner, own: Trace) -> list[Pose]:
        """A newcomer may have begun their swing in the block before."""
        if 0 not in own:
            return []
        backwards = range(len(self._previous))[::-1]
        return self._poses(self._previous, partner, trace(self._previous, backwards, own[0]))

    def _poses(self, block: Block, partner: _Partner, own: Trace) -> list[Pose]:
        return [
            Pose(block[at].seconds, "near", self._shot, partner.take, own[at], is_partner=True)
            for at in sorted(own)
        ]


def _newcomers(sought: Sought, player: Trace, known: list[Body]) -> list[Body]:
    room = settings.PARTNERS.most - len(known)
    if room <= 0:
        return []
    beside = sought.search.beside(player[sought.at], [body.region for body in known])
    return [body for body in beside if not _is_opponent({sought.at: body}, player)][:room]


def _is_active(sought: Sought, own: Trace) -> bool:
    if sought.at not in own:
        return False
    return sought.search.activity(own[sought.at].region) >= settings.TRACKER.idle_activity


def _is_opponent(other: Trace, player: Trace) -> bool:
    """Across a small court an opponent is not much further off, but still faces the player."""
    if not (shared := other.keys() & player.keys()):
        return False
    theirs, own = other[max(shared)].region, player[max(shared)].region
    face_each_other = _facing(other) > 0 > _facing(player)
    return is_at_other_end(theirs, own) or (is_behind(theirs, own) and face_each_other)


def _facing(found: Trace) -> float:
    return float(towards_camera(np.array([body.joints for body in found.values()])).mean())


def _ends_on_any(own: Trace, others: list[Trace]) -> bool:
    """Whether it has come to follow someone who is followed already."""
    last = max(own)
    distances = (own[last].region.distance(other[last].region) for other in others if last in other)
    return any(distance < settings.PARTNERS.same_person_sides for distance in distances)
