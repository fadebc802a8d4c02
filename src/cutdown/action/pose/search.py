"""Finds the person to follow in one frame: candidates, their merit, and the best of them.

Candidates come from the detector, which sees large people, and from movement, which shows small
ones. Merit is how well a person's place suits the role, times how much they move.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutdown.action.pose import settings
from cutdown.action.pose.blazepose import (
    ANKLES,
    VISIBILITY,
    Body,
    Region,
    detect_people,
    find_joints,
)
from cutdown.action.pose.crops import Cropper
from cutdown.action.pose.facing import towards_camera
from cutdown.action.pose.movement import moving_pixels, upright_blobs
from cutdown.action.pose.roles import (
    Player,
    is_at_other_end,
    is_behind,
    is_hidden_by,
    is_off_the_ground,
)
from cutdown.core.arrays import Array


class Look(NamedTuple):
    """One frame, ready to be cropped, with a small grey copy."""

    seconds: float
    frame: Cropper
    grey: Array


class Search:
    """One role's search in one frame. `others` are frames just before and after it."""

    def __init__(
        self,
        look: Look,
        others: Sequence[Look],
        size: tuple[int, int],
        player: Player,
        near: Region | None = None,
    ) -> None:
        """`near` is where the near player is, or was a moment ago."""
        self._look, self._others = look, others
        self._width, self._height = size
        self._player, self._near = player, near
        self._rules = settings.SEARCH
        self._settled: dict[Region, Body | None] = {}

    def best(self, last_seen: Region | None, *, is_new_shot: bool) -> Body | None:
        """The best person for the role, if anyone suits it."""
        regions = self._candidates(is_new_shot=is_new_shot)
        return self._best_of([last_seen, *regions] if last_seen else regions, bar=0, tried=[])

    def better_than(self, held: Body) -> Body | None:
        """Someone who suits the role clearly better than the one who is being followed."""
        bar = self._rules.loyalty * self._merit(held)
        return self._best_of(self._candidates(is_new_shot=False), bar, tried=[held.region])

    def beside(self, player: Body, known: list[Region]) -> list[Body]:
        """Those others, not yet `known`, who are on their feet, active, and nearly as near."""
        least_place = settings.PARTNERS.least_place_share * self._place(player.region)
        taken, found = [player.region, *known], []

        def may_play(region: Region) -> bool:
            return (
                self._is_new(region, taken)
                and self._place(region) >= least_place
                and self.activity(region) >= settings.TRACKER.idle_activity
            )

        for region in self._candidates(is_new_shot=False):
            if may_play(region) and (body := self._settle(region)) and may_play(body.region):
                taken.append(body.region)
                if _feet_seen(body) >= settings.PARTNERS.least_feet_visibility:
                    found.append(body)
        return found

    def activity(self, region: Region) -> float:
        """From 0 for someone who stands still to 1 for someone who runs or swings."""
        x, y, side = self._in_grey(region)
        half_height, half_width = self._half_box(side)
        rows = slice(max(0, int(y - half_height)), max(1, int(y + half_height) + 1))
        columns = slice(max(0, int(x - half_width)), max(1, int(x + half_width) + 1))
        box = self._moving[rows, columns]
        return min(1.0, float(box.sum()) / max(1, box.size) / self._rules.busy_share)

    @cached_property
    def _moving(self) -> Array:
        return moving_pixels(self._look.grey, [other.grey for other in self._others])

    def _best_of(self, regions: list[Region], bar: float, tried: list[Region]) -> Body | None:
        """The person of most merit above `bar`, who is none of those `tried`."""
        best = None
        for region in regions:
            is_hopeful = self._rules.hope * self._promise(region) > bar
            if is_hopeful and self._is_new(region, tried) and (body := self._settle(region)):
                if self._is_new(body.region, tried) and (merit := self._merit(body)) > bar:
                    best, bar = body, merit
                tried = [*tried, body.region]
        return best

    def _is_new(self, region: Region, tried: list[Region]) -> bool:
        return all(region.distance(other) >= self._rules.same_person_sides for other in tried)

    def _settle(self, region: Region) -> Body | None:
        if region not in self._settled:
            self._settled[region] = _settle(self._look.frame, region)
        return self._settled[region]

    def _candidates(self, *, is_new_shot: bool) -> list[Region]:
        if self._player != "far" and (self._blobs or is_new_shot):
            return self._detections + self._blobs
        return self._blobs

    @cached_property
    def _detections(self) -> list[Region]:
        whole = Region(self._width / 2, self._height / 2, max(self._width, self._height))
        return detect_people(self._look.frame, whole)

    @cached_property
    def _blobs(self) -> list[Region]:
        rules, scale = self._rules, self._height / len(self._moving)

        def region_of(x: float, y: float, height: float) -> Region:
            return Region(x * scale, y * scale, rules.sides_per_body_height * height * scale)

        if self._player == "far":
            blobs = upright_blobs(self._behind_near(), rules.far_blob_heights, rules.most_far_blobs)
        else:
            blobs = upright_blobs(self._moving, rules.blob_heights, rules.most_blobs)
        regions = [region_of(*blob) for blob in blobs]
        return sorted(regions, key=self._promise, reverse=True)[: rules.most_blobs]

    def _behind_near(self) -> Array:
        """The movement that is neither the near player's nor in front of them."""
        assert self._near
        x, y, side = self._in_grey(self._near)
        half_height, half_width = self._half_box(side)
        edges = (y + self._rules.knee_sides * side, y - half_height, x - half_width, x + half_width)
        knees, top, left, right = (max(0, int(edge)) for edge in edges)
        moving = self._moving.copy()
        moving[knees:] = 0
        moving[top:, left:right] = 0
        return moving

    def _in_grey(self, region: Region) -> Array:
        """Its x, y and side, in pixels of the grey copy."""
        return np.asarray(np.array(region[:3]) * len(self._moving) / self._height)

    def _half_box(self, side: float) -> tuple[float, float]:
        return self._rules.half_height_sides * side, self._rules.half_width_sides * side

    def _merit(self, body: Body) -> float:
        if self._player == "near" and self._near and self._is_opponent(body, self._near):
            return 0.0
        least = self._rules.unseen_feet_merit
        on_foot = least + (1 - least) * _feet_seen(body)
        return self._promise(body.region) * on_foot

    @staticmethod
    def _is_opponent(body: Body, near: Region) -> bool:
        return is_at_other_end(body.region, near) and bool(towards_camera(body.joints) > 0)

    def _promise(self, region: Region) -> float:
        """The merit that can be told without finding joints."""
        return self._place(region) * (self._rules.still_merit + self.activity(region))

    def _place(self, region: Region) -> float:
        rules = self._rules
        across, down = region.x / self._width, region.y / self._height
        if self._player == "left":
            return math.exp(-rules.side_preference * across)
        if self._player == "right":
            return math.exp(rules.side_preference * across)
        if self._player == "far":
            near, off_centre = self._near, abs(across - 0.5)
            if not near or not is_behind(region, near) or is_hidden_by(region, near):
                return 0.0
            if off_centre > rules.far_reach_widths:
                return 0.0
            return math.exp(-0.5 * (off_centre / rules.far_spread_widths) ** 2)
        if self._near and is_off_the_ground(region, self._near):
            return 0.0
        if down > 1:
            return rules.head_only_merit
        # The nearer someone is, the larger and the lower.
        size = min(region.side / self._height, rules.full_figure_heights)
        return size * math.exp(rules.low_preference * down)


def _feet_seen(body: Body) -> float:
    return float(body.joints[ANKLES, VISIBILITY].max())


def _settle(frame: Cropper, region: Region) -> Body | None:
    """Let the landmark model centre its own square. It settles on a person, and on little else."""
    rules = settings.SEARCH
    for _ in range(rules.settling_steps):
        body = find_joints(frame, region)
        if body.presence < rules.hopeless_presence:
            break
        is_steady = (
            body.region.distance(region) < rules.steady_shift_sides
            and body.region.growth(region) < rules.steady_growth
        )
        if is_steady and body.presence > rules.accepted_presence:
            return body
        region = body.region
    return None
