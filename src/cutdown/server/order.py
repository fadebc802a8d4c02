"""The order of a film that is chosen again: of its files, and of the user's clips in it. Pure."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from cutdown.core.cut import Clip, Cut

_Place = tuple[float, float]
"""Where a clip goes in the film: by the rank of a source, and then by a time in it."""
_Placed = tuple[_Place, Clip]
_OPENING: _Place = (-math.inf, 0)
_CLOSING: _Place = (math.inf, 0)


def is_replay(clip: Clip) -> bool:
    return clip.speed < 1


def source_ranks(chosen: Cut, earlier: Cut) -> dict[Path, int]:
    """Files keep the order that they had, though photos bring another clock to date them by."""
    playing = _joined((clip.source for clip in chosen.clips), _listed(chosen))
    order = _joined(_joined(_listed(earlier), playing), earlier.source_paths())
    return {path: rank for rank, path in enumerate(order)}


def in_order(own: list[Clip], new: list[Clip], chosen: Cut, earlier: Cut) -> list[Clip]:
    """The user's `own` clips of the earlier cut, among the `new` ones of the chosen cut."""
    ranks = source_ranks(chosen, earlier)
    placed = [*_places_of_own(own, earlier.clips, ranks), *_places_of_new(new, ranks)]
    return [clip for _, clip in sorted(placed, key=lambda entry: entry[0])]


def _listed(cut: Cut) -> list[Path]:
    return [info.source for info in cut.sources]


def _joined(settled: Iterable[Path], others: Iterable[Path]) -> list[Path]:
    """The settled files in their order. Any other follows the one that it follows in `others`."""
    order = dict.fromkeys(settled)
    followers: dict[Path | None, list[Path]] = defaultdict(list)
    leader = None
    for path in others:
        if path in order:
            leader = path
        else:
            followers[leader].append(path)
    return [*followers[None], *(each for path in order for each in (path, *followers[path]))]


def _places_of_new(clips: list[Clip], ranks: Mapping[Path, int]) -> Iterator[_Placed]:
    """In the order filmed, with each replay after the clip that it follows."""
    place = _OPENING
    for clip in clips:
        if not is_replay(clip) or place[0] != ranks[clip.source]:
            place = ranks[clip.source], clip.start_seconds
        yield place, clip


def _places_of_own(
    own: list[Clip], earlier: list[Clip], ranks: Mapping[Path, int]
) -> list[_Placed]:
    """A clip that was moved still opens the film, closes it, or follows what it followed.

    The page marks such a clip. One that a person wrote is known by being out of the order filmed.
    """
    own_ids = set(map(id, own))
    limits = _next_chosen_places(earlier, own_ids, ranks)
    placed: list[_Placed] = []
    moved: list[Clip] = []  # since the last clip that was in its place
    reached = _OPENING  # the end of that clip
    for clip, limit in zip(earlier, limits, strict=True):
        rank, is_own = ranks[clip.source], id(clip) in own_ids
        middle = rank, (clip.start_seconds + clip.end_seconds) / 2
        # A replay goes wherever the clip before it goes.
        is_in_place = not moved if is_replay(clip) else reached <= middle <= limit
        if is_own and (clip.unknown.get("moved") or not is_in_place):
            moved.append(clip)
        elif is_replay(clip):
            if is_own:
                placed.append((reached, clip))
        else:
            placed += [(reached, each) for each in moved]
            if is_own:
                placed.append((max(reached, (rank, clip.start_seconds)), clip))
            moved, reached = [], max(reached, (rank, clip.end_seconds))
    last_place = _OPENING if reached == _OPENING else _CLOSING
    return placed + [(last_place, clip) for clip in moved]


def _next_chosen_places(
    clips: list[Clip], own_ids: set[int], ranks: Mapping[Path, int]
) -> list[_Place]:
    """For each clip, the place of the first after it that Cutdown chose, replays aside."""
    places, following = [], _CLOSING
    for clip in reversed(clips):
        places.append(following)
        if id(clip) not in own_ids and not is_replay(clip):
            following = ranks[clip.source], clip.start_seconds
    return places[::-1]
