"""What the user has decided about a cut's clips, and how a new choice gives way to that. Pure."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cutdown.core.cut import Clip, Cut, Event
from cutdown.core.spanset import SpanSet, seconds_in
from cutdown.core.timespec import Span
from cutdown.editor.rules import Rules

Spans = dict[Path, SpanSet]
_Place = tuple[float, float]
"""Where a clip goes in the film: by the rank of a source, and then by a time in it."""
_Placed = tuple[_Place, Clip]
_OPENING: _Place = (-math.inf, 0)
_CLOSING: _Place = (math.inf, 0)

_LEAST_SPOKEN_SECONDS = 0.1
"""What is left of a talk's clip beside the user's own may be one short word."""


@dataclass(frozen=True)
class Decisions:
    own_clips: list[Clip]
    """They stay exactly as they are."""
    kept: Spans
    """What those show, and what the command was told to keep."""
    skipped: Spans
    """What was dropped, trimmed off or skipped, unless it has been put back."""

    @classmethod
    def of(cls, cut: Cut, told_to_keep: Spans, told_to_skip: Spans) -> "Decisions":
        own_clips = _own_clips(cut)
        shown, dropped = _spans(_plays(cut.clips)), _spans(_plays(cut.dropped_clips))
        skipped = _less(_united(dropped, told_to_skip), shown)
        kept = _united(_spans(_plays(own_clips)), _less(told_to_keep, skipped))
        return cls(own_clips, kept, skipped)

    @property
    def own_seconds(self) -> float:
        return sum(clip.duration_seconds for clip in self.own_clips)

    def untold_seconds(self, files: Iterable[Path]) -> float:
        """How much longer the user's clips play than what they show of these files."""
        shown = _spans(_plays(self.own_clips))
        return max(0.0, self.own_seconds - sum(shown[path].total_seconds for path in files))

    def settles(self, event: Event) -> bool:
        """Whether the user has decided already if this is shown."""
        peak = (event.peak_seconds, event.peak_seconds)
        return any(spans[event.source].inside(peak) for spans in (self.kept, self.skipped))

    def clips_with(self, chosen: Cut, earlier: Cut) -> list[Clip]:
        """The user's own clips, and all of the chosen ones that they leave room for."""
        # A replay is among the candidates only if the user has dropped it.
        settled_replays = _spans(filter(_is_replay, [*self.own_clips, *earlier.candidates]))
        taken = _united(_spans(_plays(self.own_clips)), self.skipped)
        spoken = {sentence.source for sentence in chosen.transcript}
        clips: list[Clip] = []
        for clip in chosen.clips:
            if not _is_replay(clip):
                clips += _outside(clip, taken[clip.source], clip.source in spoken)
            elif not settled_replays[clip.source].inside(_middle(clip)):
                clips.append(clip)
        ranks = {path: rank for rank, path in enumerate(chosen.source_paths())}
        for clip in earlier.clips:
            ranks.setdefault(clip.source, len(ranks))
        own = _places_of_own(self.own_clips, earlier.clips, ranks)
        placed = sorted([*own, *_places_of_chosen(clips, ranks)], key=lambda entry: entry[0])
        return [clip for _, clip in placed]

    def candidates_with(self, chosen: Cut, earlier: Cut, clips: list[Clip]) -> list[Clip]:
        """What was dropped is still offered, so that it can be put back."""
        dropped = [
            own
            for own in earlier.candidates
            if _is_replay(own) or self.skipped[own.source].inside(_middle(own))
        ]
        taken = _united(_spans(clips), self.skipped)
        others = [own for own in chosen.candidates if not taken[own.source].inside(_middle(own))]
        return [*others, *dropped]


def _own_clips(cut: Cut) -> list[Clip]:
    """Cutdown scores every clip that it chooses, so one without a score is a person's too."""

    def is_own(clip: Clip) -> bool:
        return clip.pinned or clip.score is None

    plays = _spans(filter(is_own, _plays(cut.clips)))
    return [
        clip
        for clip in cut.clips
        if is_own(clip) or (_is_replay(clip) and plays[clip.source].inside(_span(clip)))
    ]


def _outside(clip: Clip, taken: SpanSet, is_spoken: bool) -> Iterator[Clip]:
    if not taken.inside(_span(clip)):
        yield clip
        return
    least_seconds = _LEAST_SPOKEN_SECONDS if is_spoken else Rules().sliver_seconds
    for start, end in taken.outside(_span(clip)):
        if seconds_in((start, end)) >= least_seconds:
            yield replace(clip, start_seconds=start, end_seconds=end)


def _places_of_chosen(clips: list[Clip], ranks: Mapping[Path, int]) -> Iterator[_Placed]:
    """In the order filmed, with each replay after the clip that it follows."""
    place = _OPENING
    for clip in clips:
        if not _is_replay(clip) or place[0] != ranks[clip.source]:
            place = ranks[clip.source], clip.start_seconds
        yield place, clip


def _places_of_own(
    own: list[Clip], earlier: list[Clip], ranks: Mapping[Path, int]
) -> list[_Placed]:
    """A clip that was moved still follows what it followed, or still closes the film."""
    own_ids = set(map(id, own))
    next_chosen, limits = _CLOSING, []
    for clip in reversed(earlier):
        limits.append(next_chosen)
        if id(clip) not in own_ids and not _is_replay(clip):
            next_chosen = ranks[clip.source], clip.start_seconds
    placed: list[_Placed] = []
    reached, in_place_count = _OPENING, 0
    for clip, limit in zip(earlier, reversed(limits), strict=True):
        rank = ranks[clip.source]
        is_in_place = reached <= (rank, _middle(clip)[0]) <= limit and not _is_replay(clip)
        if id(clip) in own_ids:
            place = max(reached, (rank, clip.start_seconds)) if is_in_place else reached
            placed.append((place, clip))
        if is_in_place:
            reached = rank, clip.end_seconds
        if is_in_place or (_is_replay(clip) and in_place_count >= len(placed) - 1):
            in_place_count = len(placed)
    return placed[:in_place_count] + [(_CLOSING, clip) for _, clip in placed[in_place_count:]]


def _is_replay(clip: Clip) -> bool:
    return clip.speed < 1


def _plays(clips: Iterable[Clip]) -> Iterator[Clip]:
    return (clip for clip in clips if not _is_replay(clip))


def _span(clip: Clip) -> Span:
    return clip.start_seconds, clip.end_seconds


def _middle(clip: Clip) -> Span:
    return (sum(_span(clip)) / 2,) * 2


def _spans(clips: Iterable[Clip]) -> Spans:
    spans: Spans = defaultdict(SpanSet)
    for clip in clips:
        spans[clip.source].add(_span(clip))
    return spans


def _united(first: Spans, second: Spans) -> Spans:
    paths = dict.fromkeys([*first, *second])
    united = {path: SpanSet([*first.get(path, ()), *second.get(path, ())]) for path in paths}
    return defaultdict(SpanSet, united)


def _less(spans: Spans, others: Spans) -> Spans:
    left = {
        path: SpanSet(part for span in own for part in others[path].outside(span))
        for path, own in spans.items()
    }
    return defaultdict(SpanSet, left)
