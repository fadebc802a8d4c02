"""What the user has decided about a cut's clips, and how a new choice gives way to that. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cutdown.core.cut import Clip, Cut, Event
from cutdown.core.spanset import SpanSet, seconds_in
from cutdown.core.timespec import Span
from cutdown.editor.rules import Rules
from cutdown.server.order import in_order, is_replay

Spans = dict[Path, SpanSet]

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
        settled_replays = _spans(filter(is_replay, [*self.own_clips, *earlier.candidates]))
        taken = _united(_spans(_plays(self.own_clips)), self.skipped)
        spoken = {sentence.source for sentence in chosen.transcript}
        clips: list[Clip] = []
        for clip in chosen.clips:
            if not is_replay(clip):
                clips += _outside(clip, taken[clip.source], clip.source in spoken)
            elif not settled_replays[clip.source].inside(_middle(clip)):
                clips.append(clip)
        return in_order(self.own_clips, clips, chosen, earlier)

    def candidates_with(self, chosen: Cut, earlier: Cut, clips: list[Clip]) -> list[Clip]:
        """What was dropped is still offered, so that it can be put back."""
        dropped = [
            own
            for own in earlier.candidates
            if is_replay(own) or self.skipped[own.source].inside(_middle(own))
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
        if is_own(clip) or (is_replay(clip) and plays[clip.source].inside(_span(clip)))
    ]


def _outside(clip: Clip, taken: SpanSet, is_spoken: bool) -> Iterator[Clip]:
    if not taken.inside(_span(clip)):
        yield clip
        return
    least_seconds = _LEAST_SPOKEN_SECONDS if is_spoken else Rules().sliver_seconds
    for start, end in taken.outside(_span(clip)):
        if seconds_in((start, end)) >= least_seconds:
            yield replace(clip, start_seconds=start, end_seconds=end)


def _plays(clips: Iterable[Clip]) -> Iterator[Clip]:
    return (clip for clip in clips if not is_replay(clip))


def _span(clip: Clip) -> Span:
    return clip.start_seconds, clip.end_seconds


def _middle(clip: Clip) -> Span:
    seconds = (clip.start_seconds + clip.end_seconds) / 2
    return seconds, seconds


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
