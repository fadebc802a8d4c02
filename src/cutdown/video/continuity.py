"""Which files follow on from one another, by their clocks and by what they show.

Names only suggest an order to try. The surest evidence is used first, and each end of a file is
linked once.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, compress, pairwise
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, spread
from cutdown.core.threads import map_threads
from cutdown.video.clocks import Clock, Pair, clocks_of
from cutdown.video.glimpses import NOISE_LEVELS
from cutdown.video.joining import Segment
from cutdown.video.opening import Video
from cutdown.video.repeats import find_repeats
from cutdown.video.seams import Seams

# The files of up to this many cameras may take turns in a folder.
_MOST_CAMERAS, _MOST_DASHCAM_LENSES = 16, 4
# A clock tells only when the files were copied, if by it this share of them were made together
# with one that they continue.
_COPIED_SHARE = 0.25
# Where the pictures of two cameras fit about as well, the next file by name has this advantage.
_NEIGHBOUR_FACTOR = 2.0
# Sound leads the picture by less than this in a recorder's file.
_LATEST_PICTURE_SECONDS = 1.0
# A recorder's files are as long as each other, to within this.
_SAME_LENGTH_SECONDS = 0.1
_SHORTEST_FULL_SECONDS = 4.0
# At least this share of a recorder's files have one length, unless they are split at keyframes.
_FULL_SHARE = 1 / 3
_SAMPLED_CLIPS, _LONGEST_CLIP_SECONDS = 3, 60.0
# A card is a trap's if, of this many of its short files, over this share hold a visit.
_TRIED_CLIPS, _TRIGGERED_SHARE = 12, 0.6
TRAP_CLIP_SECONDS = 30.5
"""A camera trap's clips are no longer than this."""


class Gap(NamedTuple):
    """Time that a camera's clock shows between two of its files, and that no file holds."""

    earlier: Video
    later: Video
    seconds: float


def runs_of_segments(
    videos: Sequence[Video], *, cache: bool
) -> tuple[list[list[Segment]], list[Gap]]:
    """Each file once, in a run with those that it continues. Give them in their likeliest order."""
    by_format: dict[object, list[Video]] = {}
    for video in videos:
        by_format.setdefault(_format(video), []).append(video)
    sizes = {video.source.size for video in videos}
    runs: list[list[Segment]] = []
    gaps: list[Gap] = []
    for alike in by_format.values():
        links = _Links(len(alike))
        if len(alike) > 1 and alike[0].source.has_picture:
            seams = Seams(alike, cache=cache)
            was_turned = alike[0].source.size[::-1] in sizes - {alike[0].source.size}
            if clock := _link_pictures(alike, links, seams, was_turned=was_turned):
                gaps += _gaps(alike, list(links.runs()), seams, clock)
        elif len(alike) > 1:
            links.add(_sound_pairs(alike))
        segments = [
            Segment(video, len(video.index.seconds) - links.repeated.get(file, 0))
            for file, video in enumerate(alike)
        ]
        runs += [[segments[file] for file in run] for run in links.runs()]
    return runs, gaps


def _format(video: Video) -> object:
    """What stays the same throughout a recording. Its frame rate may not."""
    source = video.source
    if video.index.seconds[0] > _LATEST_PICTURE_SECONDS:
        return video
    sounds = [(track.sample_rate, track.channels, track.default) for track in source.sounds]
    picture = source.codec, source.stored_size, source.size, source.orientation, source.colour
    return source.container, *picture, *sounds


class _Links:
    """Runs of files, which grow by joining the end of one to the start of another."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._next: dict[int, int] = {}
        self._previous: dict[int, int] = {}
        self._other_end = list(range(count))
        self.repeated: dict[int, int] = {}
        """For some files, how many of their last frames the next one shows again."""

    @property
    def are_one_run(self) -> bool:
        return len(self._next) == self._count - 1

    def open_among(self, pairs: Iterable[Pair]) -> list[Pair]:
        return [pair for pair in pairs if self._can_add(*pair)]

    def ends_run(self, file: int) -> bool:
        return file not in self._next

    def _can_add(self, earlier: int, later: int) -> bool:
        are_free = self.ends_run(earlier) and later not in self._previous
        return are_free and self._other_end[earlier] != later

    def add(self, pairs: Iterable[Pair]) -> list[Pair]:
        """Link those that still can be, in turn, and return them."""
        added = []
        for earlier, later in pairs:
            if self._can_add(earlier, later):
                self._next[earlier], self._previous[later] = later, earlier
                first, last = self._other_end[earlier], self._other_end[later]
                self._other_end[first], self._other_end[last] = last, first
                added.append((earlier, later))
        return added

    def runs(self) -> Iterator[list[int]]:
        for first in range(self._count):
            if first not in self._previous:
                run = [first]
                while run[-1] in self._next:
                    run.append(self._next[run[-1]])
                yield run


def _link_pictures(
    videos: list[Video], links: _Links, seams: Seams, *, was_turned: bool
) -> Clock | None:
    """Returns the clock that was believed, if one was needed.

    `was_turned` says that other files have this size the other way up, as only a phone's do.
    """
    clocks = list(clocks_of(videos))
    stamped = [pair for clock in clocks for pair in clock.exact_pairs()]
    links.add(_without_rivals(stamped))
    _link_repeated_packets(videos, links)
    if links.are_one_run:
        return None

    is_roll = _are_odd_clips(videos) and (was_turned or _sample_is_apart(videos, seams, clocks))

    def is_likely(earlier: int, later: int) -> bool:
        is_chapter = videos[earlier].index.duration_seconds > _LONGEST_CLIP_SECONDS
        return not is_roll or (is_chapter and later == earlier + 1)

    likely = [pair for pair in _nearby(len(videos)) if is_likely(*pair)]
    clock = next((clock for clock in clocks if _is_true(clock, likely, seams)), None)

    def may_follow(earlier: int, later: int) -> bool:
        return is_likely(earlier, later) and not (clock and clock.are_apart(earlier, later))

    on_time = links.open_among(clock.following_pairs()) if clock else []
    if was_turned:  # a phone never splits a short clip, whatever the files' dates suggest
        on_time = [pair for pair in on_time if is_likely(*pair)]
    nearby = links.open_among(pair for pair in likely if may_follow(*pair))
    stamped = links.open_among(stamped)
    seams.look_at([*on_time, *nearby, *stamped])
    on_time, stamped = _best_first(on_time, seams), _best_first(stamped, seams)

    seen_to_continue = links.add(pair for pair in on_time if seams.continues(*pair))
    links.add(stamped)  # a stream is often split where its shot changes
    if clock is None and not is_roll:
        seen_to_continue += links.add(seams.unmistakable_pairs())
    triggered = _triggered_clips(videos, links.open_among(nearby), seams)
    seen_to_continue += links.add(
        pair
        for pair in _next_of_each_view(len(videos), links, seams, may_follow)
        if triggered.isdisjoint(pair)
    )

    links.repeated |= {pair[0]: count for pair, count in seams.overlaps(seen_to_continue).items()}
    overlaps = seams.overlaps(links.open_among(on_time or _after_full_files(videos, nearby)))
    links.repeated |= {pair[0]: overlaps[pair] for pair in links.add(overlaps)}
    # Some recorders lose a second or two between files, in which things move on.
    links.add(pair for pair in on_time if seams.keeps_view(*pair))
    return clock


def _gaps(videos: list[Video], runs: list[list[int]], seams: Seams, clock: Clock) -> Iterator[Gap]:
    """Between the runs of one view. Time passes between any two single clips, so they have none."""
    runs = sorted(runs, key=lambda run: clock.seconds[run[0]])
    ended: set[int] = set()
    continued: set[int] = set()
    for earlier, later in _nearby(len(runs)):
        is_open = earlier not in ended and later not in continued
        if is_open and len(runs[earlier]) + len(runs[later]) > 2:
            last, first = runs[earlier][-1], runs[later][0]
            seams.look_at([(last, first)])
            if seams.are_from_one_spot(last, first):
                ended.add(earlier)
                continued.add(later)
                seconds = clock.gap_seconds(last, first)
                if seconds > 0 and clock.are_apart(last, first):
                    yield Gap(videos[last], videos[first], seconds)


def _without_rivals(pairs: list[Pair]) -> list[Pair]:
    """Two streams in one folder can have the same timestamps."""
    as_earlier = Counter(earlier for earlier, _ in pairs)
    as_later = Counter(later for _, later in pairs)
    return [pair for pair in pairs if as_earlier[pair[0]] == as_later[pair[1]] == 1]


def _link_repeated_packets(videos: list[Video], links: _Links) -> None:
    """The shortest overlaps go first: a longer one is likely a saved excerpt."""
    overlaps = [
        (len(videos[earlier].index.seconds) - frame, earlier, later)
        for earlier, later, frame, is_whole in find_repeats(videos)
        if frame and not is_whole
    ]
    for count, earlier, later in sorted(overlaps):
        if links.add([(earlier, later)]):
            links.repeated[earlier] = count


def _nearby(count: int) -> Iterator[Pair]:
    """Each file with those shortly before it, the nearest first."""
    for later in range(count):
        for earlier in reversed(range(max(0, later - _MOST_CAMERAS), later)):
            yield earlier, later


def _are_odd_clips(videos: list[Video]) -> bool:
    """Short, and of all sorts of lengths, as in a camera roll. Their ends cost too much to see."""
    durations = np.array([video.index.duration_seconds for video in videos])
    most_as_long = max(_count_as_long(durations, own) for own in durations)
    has_usual_length = most_as_long > 1 and most_as_long >= _FULL_SHARE * len(videos)
    return not has_usual_length and bool(np.median(durations) <= _LONGEST_CLIP_SECONDS)


def _sample_is_apart(videos: list[Video], seams: Seams, clocks: list[Clock]) -> bool:
    """Whether there are enough files to try a few, and none of those follows on."""
    if len(videos) <= 2 * _SAMPLED_CLIPS:
        return False
    middle = len(videos) // 2
    pairs = combinations(range(middle, middle + _SAMPLED_CLIPS), 2)
    sample = [pair for pair in pairs if not (clocks and clocks[0].are_apart(*pair))]
    seams.look_at(sample)
    return not any(seams.continues(*pair) for pair in sample)


def _count_as_long(durations: Array, duration: float) -> int:
    return int(np.count_nonzero(np.abs(durations - duration) < _SAME_LENGTH_SECONDS))


def _is_true(clock: Clock, pairs: list[Pair], seams: Seams) -> bool:
    """Whether it tells when the files were filmed, and not when they were copied or converted."""
    together = [pair for pair in pairs if clock.coincide(*pair)]
    seams.look_at(together)
    contradicted: set[int] = set()
    for earlier, later in together:
        if later not in contradicted and seams.continues(earlier, later):
            contradicted.add(later)
    return len(contradicted) < _COPIED_SHARE * len(clock.seconds)


def _best_first(pairs: list[Pair], seams: Seams) -> list[Pair]:
    def misfit(pair: Pair) -> float:
        earlier, later = pair
        difference = seams.difference(earlier, later) + NOISE_LEVELS
        return difference / _NEIGHBOUR_FACTOR if later == earlier + 1 else difference

    return sorted(pairs, key=misfit)


def _triggered_clips(videos: list[Video], pairs: list[Pair], seams: Seams) -> set[int]:
    """A trap's clips may all begin and end on the empty scene, but most have a visit between."""
    neighbours = (pair for pair in pairs if pair[1] == pair[0] + 1 and seams.continues(*pair))
    files = sorted({file for pair in neighbours for file in pair})
    short = [file for file in files if videos[file].index.duration_seconds <= TRAP_CLIP_SECONDS]
    tried = [short[row] for row in spread(len(short), _TRIED_CLIPS)]
    if sum(map_threads(seams.holds_a_visit, tried)) <= _TRIGGERED_SHARE * len(tried):
        return set()
    return set(compress(short, map_threads(seams.holds_a_visit, short)))


def _next_of_each_view(
    count: int, links: _Links, seams: Seams, may_follow: Callable[[int, int], bool]
) -> Iterator[Pair]:
    """Each file that continues the last one of its view. Other cameras' files may lie between."""
    run_ends: list[int] = []
    for later in range(count):
        for earlier in reversed(run_ends):
            if not may_follow(earlier, later):
                continue
            seams.look_at([(earlier, later)])
            if seams.continues(earlier, later):
                yield earlier, later
                break
            if seams.are_from_one_spot(earlier, later):
                break
        run_ends = [*filter(links.ends_run, run_ends), later][-_MOST_CAMERAS:]


def _after_full_files(videos: list[Video], nearby: list[Pair]) -> Iterator[Pair]:
    """The pairs that are worth searching for an overlap, where no clock says which follow.

    A recorder ends its files at one length. The other clips of a camera roll are spared the cost.
    """
    durations = np.array([video.index.duration_seconds for video in videos])
    for earlier, later in nearby:
        duration = durations[earlier]
        if later - earlier <= _MOST_DASHCAM_LENSES and duration >= _SHORTEST_FULL_SECONDS:
            is_full = _count_as_long(durations, duration) > 1 or duration == durations.max()
            if is_full:
                yield earlier, later


def _sound_pairs(videos: list[Video]) -> Iterator[Pair]:
    """With no picture to go by: a clock, or else files of one length and then a shorter rest."""
    for clock in clocks_of(videos):
        yield from (pair for pair in clock.following_pairs() if pair[1] == pair[0] + 1)
    durations = [video.index.duration_seconds for video in videos]
    first = 0
    for file, duration in enumerate(durations):
        if abs(duration - durations[first]) >= _SAME_LENGTH_SECONDS:
            if duration < durations[first] and file - first > 1:
                yield from pairwise(range(first, file + 1))
            first = file
