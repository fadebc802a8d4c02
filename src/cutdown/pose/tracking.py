"""Follows one player through a video, a second at a time.

While the player is held, each frame costs one run of the landmark model. When they are lost, or
may be the wrong person, candidates come from the detector (large people) and from movement (small
ones), and the winner is followed both ways from there.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from cutdown.arrays import Array
from cutdown.pose.blazepose import ANKLES, Body, Region, detect_people, find_joints
from cutdown.pose.movement import moving_pixels, upright_blobs
from cutdown.video.picture import Cropper, fit, to_grey
from cutdown.video.reader import Frame
from cutdown.video.source import Source

Player = Literal["near", "far", "left", "right"]

BLOCK_FRAMES = 10
_KEEP_PRESENCE, _ACCEPT_PRESENCE = 0.35, 0.8
_REVIEW_SECONDS = 4.0
_LOYALTY = 1.5
"""How much better another person must seem before the camera's subject changes."""
_BUSY_SHARE = 0.08


class Look(NamedTuple):
    seconds: float
    frame: Cropper
    grey: Array


class Sighting(NamedTuple):
    seconds: float
    take: int
    """Changes at a camera cut or a change of person: joints of two takes do not connect."""
    joints: Array


def look_at(frame: Frame, source: Source) -> Look:
    width, height = fit(source.size, (256, 256))
    grey = to_grey(frame.picture, source, (max(8, width // 2 * 2), max(8, height)))
    return Look(frame.seconds, Cropper(frame.picture, source), grey)


class Tracker:
    def __init__(self, size: tuple[int, int], player: Player = "near") -> None:
        self._size, self._player = size, player
        self._held: Body | None = None
        self._last_seen: Region | None = None
        self._reviewed = -math.inf
        self._take = 0

    def follow(self, looks: Iterable[Look]) -> Iterator[Sighting]:
        for block, after_cut in _blocks(looks):
            if after_cut:
                self._held = self._last_seen = None
                self._take += 1
            yield from self._follow_block(block, after_cut)

    def _follow_block(self, block: list[Look], after_cut: bool) -> Iterator[Sighting]:
        bodies = self._trace(block, self._held) if self._held else []
        whole = len(bodies) == len(block)
        if not whole or block[0].seconds >= self._reviewed + _REVIEW_SECONDS:
            first = 0 if whole else len(bodies)
            middle = (first + len(block)) // 2
            rival = self._search(block, middle, bodies[middle] if whole else None, after_cut)
            if rival:
                yield from self._sightings(block, bodies[:first])
                known = bodies[first - 1].region if first else self._last_seen
                self._take += whole or known is None or known.distance(rival.region) > 0.6
                earlier = self._trace(block[first:middle][::-1], rival)[::-1]
                bodies = [*earlier, rival, *self._trace(block[middle + 1 :], rival)]
                block = block[middle - len(earlier) :]
        yield from self._sightings(block, bodies)
        self._held = bodies[-1] if len(bodies) == len(block) else None
        self._last_seen = bodies[-1].region if bodies else self._last_seen

    def _sightings(self, block: list[Look], bodies: list[Body]) -> Iterator[Sighting]:
        for look, body in zip(block, bodies, strict=False):
            yield Sighting(look.seconds, self._take, body.joints)

    def _trace(self, looks: list[Look], start: Body) -> list[Body]:
        """Follow a body from frame to frame until it is lost."""
        bodies: list[Body] = []
        last, side, drift = start.region, start.region.side, (0.0, 0.0)
        for look in looks:
            guess = Region(last.x + drift[0], last.y + drift[1], side, last.angle)
            body = find_joints(look.frame, guess)
            if body.presence < _KEEP_PRESENCE:
                body = find_joints(look.frame, guess._replace(side=side * 1.3, angle=0))
            elif body.region.distance(guess) > 0.15:
                body = find_joints(look.frame, body.region._replace(side=side))
            look.frame.release()
            if body.presence < _KEEP_PRESENCE:
                break
            bodies.append(body)
            drift = (0.6 * (body.region.x - last.x), 0.6 * (body.region.y - last.y))
            last, side = body.region, (side + body.region.side) / 2
        return bodies

    def _search(
        self, block: list[Look], at: int, held: Body | None, after_cut: bool
    ) -> Body | None:
        """The best person in one frame, unless that is the one already held."""
        look, (width, height) = block[at], self._size
        others = {max(0, at - 3), min(len(block) - 1, at + 3)} - {at}
        moving = moving_pixels(look.grey, [block[other].grey for other in others])
        scale = height / len(moving)
        regions = [
            Region(x * scale, y * scale, 1.6 * h * scale) for x, y, h in upright_blobs(moving, 4)
        ]
        if regions or after_cut:
            whole = Region(width / 2, height / 2, max(width, height))
            regions = detect_people(look.frame, whole) + regions
        best, bar = None, _LOYALTY * self._merit(held, moving) if held else 0.0
        seen = [held.region] if held else []
        for region in regions:
            if any(region.distance(other) < 0.22 for other in seen):
                continue
            body = _settle(look.frame, region)
            if body and not (held and body.region.distance(held.region) < 0.22):
                seen.append(body.region)
                if (merit := self._merit(body, moving)) > bar:
                    best, bar = body, merit
        look.frame.release()
        # An idle subject may be an onlooker, so look again soon.
        idle = (subject := best or held) is None or self._activity(subject, moving) < 0.3
        self._reviewed = block[0].seconds - (_REVIEW_SECONDS if idle else 0)
        return best

    def _activity(self, body: Body, moving: Array) -> float:
        x, y, side = np.array(body.region[:3]) * len(moving) / self._size[1]
        rows = slice(max(0, int(y - 0.35 * side)), max(1, int(y + 0.35 * side) + 1))
        columns = slice(max(0, int(x - 0.2 * side)), max(1, int(x + 0.2 * side) + 1))
        box = moving[rows, columns]
        return min(1.0, float(box.sum()) / max(1, box.size) / _BUSY_SHARE)

    def _merit(self, body: Body, moving: Array) -> float:
        width, height = self._size
        x, y, side, _ = body.region
        place = {
            "near": min(side / height, 1.3) * math.exp(min(y / height, 1)),
            "far": math.exp(-6 * y / height),
            "left": math.exp(-6 * x / width),
            "right": math.exp(6 * x / width),
        }[self._player]
        on_foot = 0.4 + 0.6 * float(body.joints[ANKLES, 5].max())
        return place * on_foot * (0.1 + self._activity(body, moving))


def _settle(frame: Cropper, region: Region) -> Body | None:
    """Let the landmark model centre its own square. It settles on a person, and on little else."""
    for _ in range(4):
        body = find_joints(frame, region)
        if body.presence < 0.15:
            break
        steady = body.region.distance(region) < 0.06 and 0.8 < body.region.side / region.side < 1.25
        if steady and body.presence > _ACCEPT_PRESENCE:
            return body
        region = body.region
    return None


def _blocks(looks: Iterable[Look]) -> Iterator[tuple[list[Look], bool]]:
    """Short runs of frames from one camera, and whether each follows a cut."""
    block: list[Look] = []
    after_cut, usual = True, 255.0
    for look in looks:
        cut = False
        if block:
            change = float(
                np.abs(look.grey[::3, ::3].astype(np.int16) - block[-1].grey[::3, ::3]).mean()
            )
            cut = change > max(22, 2.2 * usual) or look.seconds - block[-1].seconds > 1.1
            usual = 255 if cut else change
        if cut or len(block) == BLOCK_FRAMES:
            yield block, after_cut
            block, after_cut = [], cut
        block.append(look)
    if block:
        yield block, after_cut
