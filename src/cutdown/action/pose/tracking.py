"""Follows one player, or the near and the far one, through a video's shots."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from cutdown.action.pose import settings
from cutdown.action.pose.blazepose import Region
from cutdown.action.pose.crops import Cropper
from cutdown.action.pose.follower import Block, Follower, Pose
from cutdown.action.pose.partners import Partners
from cutdown.action.pose.roles import Player, is_part_of
from cutdown.action.pose.search import Look
from cutdown.core.arrays import Array
from cutdown.core.threads import ahead, cores
from cutdown.measure.shots.from_frames import is_sparse_cut
from cutdown.video.picture import fit, to_grey
from cutdown.video.reader import Frame
from cutdown.video.source import Source

_BLOCKS_AHEAD = 3


def look_at(frame: Frame, source: Source) -> Look:
    width, height = fit(source.size, settings.TRACKER.grey_box_pixels)
    even_width = width - width % 2
    grey = to_grey(frame.picture, source, (max(8, even_width), max(8, height)))
    return Look(frame.seconds, Cropper(frame.picture, source), grey)


def follow(
    looks: Iterable[Look], size: tuple[int, int], player: Player, *, partners: bool = False
) -> Iterator[Pose]:
    """The far player is the one behind the near player, so "far" gives poses of both."""
    if player != "far":
        for followed in _follow_first(looks, size, player, partners and player == "near"):
            yield from followed.poses + followed.partners
        return
    blocks = _follow_first(looks, size, "near", partners)
    far = Follower(size, "far", shot=0)
    # The near player is followed through the next blocks meanwhile, on another core.
    with closing(ahead(blocks, _BLOCKS_AHEAD) if cores() > 1 else blocks) as nears:
        for near in nears:
            yield from near.poses + near.partners
            if near.shot != far.shot:
                far = Follower(size, "far", near.shot)
            if near.last_seen:
                yield from _apart(far.follow(near.block, near.last_seen), near.poses)


class _Followed(NamedTuple):
    block: Block
    shot: int
    poses: list[Pose]
    partners: list[Pose]
    last_seen: Region | None


def _follow_first(
    looks: Iterable[Look], size: tuple[int, int], player: Player, with_partners: bool
) -> Generator[_Followed, None, None]:
    """For a role that does not depend on where anyone else is."""
    follower, partners = Follower(size, player, shot=0), Partners(shot=0)
    for block, new_shot in _blocks(looks):
        if new_shot:
            follower = Follower(size, player, follower.shot + 1)
            partners = Partners(follower.shot)
        poses = follower.follow(block, follower.lately_active(block[0].seconds))
        if partners.are_in_view:
            follower.look_round(block)
        beside = partners.follow(block, poses, follower.sought) if with_partners else []
        yield _Followed(block, follower.shot, poses, beside, follower.state.last_seen)


def _apart(far: list[Pose], near: list[Pose]) -> list[Pose]:
    """Without the frames in which the far player's crop has slipped onto the near player."""
    fronts = {seen.seconds: seen.body.region for seen in near}
    return [
        seen
        for seen in far
        if seen.seconds not in fronts or not is_part_of(seen.body.region, fronts[seen.seconds])
    ]


def _blocks(looks: Iterable[Look]) -> Iterator[tuple[Block, bool]]:
    """Short runs of frames from one shot, and whether each opens its shot."""
    block: Block = []
    opens_shot, previous_change = True, math.inf
    for look in looks:
        is_cut = False
        if block:
            change = _change(block[-1].grey, look.grey)
            is_late = look.seconds - block[-1].seconds > settings.TRACKER.longest_gap_seconds
            is_cut = is_late or is_sparse_cut(change, previous_change)
            previous_change = math.inf if is_cut else change
        if is_cut or len(block) == settings.TRACKER.block_frames:
            yield block, opens_shot
            block, opens_shot = [], is_cut
        block.append(look)
    if block:
        yield block, opens_shot


def _change(earlier: Array, later: Array) -> float:
    """The mean difference in grey levels. Every fourth pixel each way is enough to tell."""
    return float(np.abs(later[::4, ::4].astype(np.int16) - earlier[::4, ::4]).mean())
