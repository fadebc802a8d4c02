"""Holds one role, such as the near player, through one shot, a block of frames at a time.

    NewShot, Lost ── a search finds someone ──► Held
    NewShot       ── it finds no one ─────────► Lost
    Held          ── their trace breaks off ──► Lost, and the rest of the block is searched
    Held          ── a review finds a rival ──► Held, in a new take

While a player is held, each frame costs one run of the landmark model. A search looks at one
frame, and its winner is traced both ways from there.
"""

import math
from typing import NamedTuple

from cutdown.action.pose import settings
from cutdown.action.pose.blazepose import Body, Region
from cutdown.action.pose.roles import Player, is_behind
from cutdown.action.pose.search import Look, Search
from cutdown.action.pose.tracing import Trace, both_ways, reaches_end, trace

Block = list[Look]


class Pose(NamedTuple):
    seconds: float
    player: Player
    shot: int
    take: int
    """Counts the people who have had this role in this shot: joints of two takes do not connect."""
    body: Body
    is_partner: bool = False
    """Whether it is someone else who plays at the near end. Their takes are counted apart."""


class Sought(NamedTuple):
    """A search, and the place in its block of the frame that it looked at."""

    search: Search
    at: int


class NewShot(NamedTuple):
    """The shot has just begun, so no one has been looked for."""

    last_seen: None = None


class Held(NamedTuple):
    """The player was in sight at the end of the last block."""

    body: Body
    review_due_seconds: float
    """When they are next compared with everyone else."""

    @property
    def last_seen(self) -> Region:
        return self.body.region


class Lost(NamedTuple):
    """The player was out of sight at the end of the last block."""

    last_seen: Region | None
    missed: Block
    """That block's frames since they were seen."""
    empty_blocks: int
    """How many blocks in a row have not shown them at all."""


State = NewShot | Held | Lost
Step = tuple[State, list[Pose]]


class _Outcome(NamedTuple):
    """Of a search."""

    winner: Trace
    """Empty if there is no one, or no one better than the player who is held."""
    review_due_seconds: float


class Follower:
    def __init__(self, size: tuple[int, int], player: Player, shot: int) -> None:
        self._size, self._player, self.shot = size, player, shot
        self.state: State = NewShot()
        self.sought: Sought | None = None
        """The latest block's search, if it needed one."""
        self._take = 0
        self._active_seconds = -math.inf

    def lately_active(self, seconds: float) -> Region | None:
        """Where the player was last, if they have lately moved as a player does."""
        is_recent = seconds - self._active_seconds < settings.TRACKER.memory_seconds
        return self.state.last_seen if is_recent else None

    def follow(self, block: Block, near: Region | None) -> list[Pose]:
        """`near` is where the near player is, or was a moment ago."""
        self.sought = None
        match self.state:
            case NewShot():
                self.state, poses = self._at_new_shot(block, near)
            case Held() as held:
                self.state, poses = self._while_held(held, block, near)
            case Lost() as lost:
                self.state, poses = self._while_lost(lost, block, near)
        return poses

    def look_round(self, block: Block) -> None:
        """Leave a search of this block in `sought`, without choosing anyone."""
        if not self.sought:
            self._search_at(block, len(block) // 2, None)

    def _at_new_shot(self, block: Block, near: Region | None) -> Step:
        winner, review_due_seconds = self._search(block, near)
        if not winner:
            return Lost(None, block, empty_blocks=1), []
        self._take += 1
        return _state_after(block, winner, review_due_seconds), self._poses(block, winner)

    def _while_held(self, held: Held, block: Block, near: Region | None) -> Step:
        if self._player == "far" and near and not is_behind(held.body.region, near):
            return self._while_lost(Lost(None, [], 0), block, near)  # this is not the far player

        found = trace(block, range(len(block)), held.body)
        if not reaches_end(block, found):
            poses = self._poses(block, found)
            last = found[max(found)] if found else held.body
            first_missed = max(found, default=-1) + 1
            state, later = self._while_lost(Lost(last.region, [], 0), block, near, first_missed)
            return state, poses + later

        review_due_seconds = held.review_due_seconds
        if block[0].seconds >= review_due_seconds:
            rival, review_due_seconds = self._review(block, near, found)
            if rival:  # someone who is replaced keeps no frame of the block
                self._take += 1
                found = rival
        return _state_after(block, found, review_due_seconds), self._poses(block, found)

    def _while_lost(self, lost: Lost, block: Block, near: Region | None, first: int = 0) -> Step:
        """The player was still seen in the block's frames before `first`."""
        rules = settings.TRACKER
        still_lost = Lost(lost.last_seen, block[first:], 0 if first else lost.empty_blocks + 1)
        is_long_gone = self._player == "far" and lost.empty_blocks >= rules.eager_far_blocks
        if is_long_gone and lost.empty_blocks % 2:
            return still_lost, []
        winner, review_due_seconds = self._search(block, near, lost.last_seen, first)
        if not winner:
            return still_lost, []

        earliest = winner[min(winner)]
        if not lost.last_seen or lost.last_seen.distance(earliest.region) > rules.same_take_sides:
            self._take += 1
        poses = self._poses(block, winner)
        if min(winner) < rules.look_back_frames:
            backwards = range(len(lost.missed))[::-1]
            poses = self._poses(lost.missed, trace(lost.missed, backwards, earliest)) + poses
        return _state_after(block, winner, review_due_seconds), poses

    def _search(
        self, block: Block, near: Region | None, last_seen: Region | None = None, first: int = 0
    ) -> _Outcome:
        """Look for anyone who suits the role, from frame `first` on."""
        middle = (first + len(block)) // 2
        retry = middle + settings.TRACKER.far_retry_frames
        has_retry = self._player == "far" and retry < len(block)
        for at in (middle, retry) if has_retry else (middle,):
            search = self._search_at(block, at, near)
            if body := search.best(last_seen, is_new_shot=isinstance(self.state, NewShot)):
                winner = both_ways(block, at, body, first)
                return _Outcome(winner, self._schedule_review(body, search, block))
        return _Outcome({}, block[0].seconds)

    def _review(self, block: Block, near: Region | None, found: Trace) -> _Outcome:
        """Look for someone who suits the role clearly better than the player who was `found`."""
        at = min(found, key=lambda at: abs(at - len(block) // 2))
        search = self._search_at(block, at, near)
        rival = search.better_than(found[at])
        winner = both_ways(block, at, rival, first=0) if rival else {}
        return _Outcome(winner, self._schedule_review(rival or found[at], search, block))

    def _search_at(self, block: Block, at: int, near: Region | None) -> Search:
        reach = settings.TRACKER.movement_frames
        beside = {max(0, at - reach), min(len(block) - 1, at + reach)} - {at}
        others = [block[place] for place in beside]
        self.sought = Sought(Search(block[at], others, self._size, self._player, near), at)
        return self.sought.search

    def _schedule_review(self, body: Body, search: Search, block: Block) -> float:
        """Note whether the chosen person is active, and say when their next review is due."""
        rules, seconds = settings.TRACKER, block[0].seconds
        if search.activity(body.region) < rules.idle_activity:
            return seconds
        self._active_seconds = seconds
        if self._player == "far":
            return seconds + rules.far_review_seconds
        may_be_far = body.region.side < rules.may_be_far_heights * self._size[1]
        return seconds if may_be_far else seconds + rules.review_seconds

    def _poses(self, block: Block, found: Trace) -> list[Pose]:
        return [
            Pose(block[at].seconds, self._player, self.shot, self._take, found[at])
            for at in sorted(found)
        ]


def _state_after(block: Block, found: Trace, review_due_seconds: float) -> Held | Lost:
    last = max(found)
    if reaches_end(block, found):
        return Held(found[last], review_due_seconds)
    return Lost(found[last].region, block[last + 1 :], empty_blocks=0)
