"""From events to the clips of a reel."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import fmean

from cutdown.core.cut import Clip, Event
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import Span
from cutdown.editor.edit import edit
from cutdown.editor.loop import Editor
from cutdown.editor.moment import Moment, Policy
from cutdown.editor.rules import Rules
from cutdown.editor.similarity import Similarities
from cutdown.measure.analysis import Analysis
from cutdown.video.edges import as_stored, edges_of
from cutdown.video.opening import Video

_POLICY = Policy(padded=True, growth="evenly", divisible=False, has_own_clip=True)
_RALLY_LEAD_SECONDS = 1.0
_REPLAY_SPEED = 0.5
_REPEAT_WORTH, _MOST_REPEATS = 0.9, 50
"""Each showing of a label makes the next worth this share, up to this many times."""
_ROUNDING_SECONDS = 1e-5
_LEAST_WORTH = 1e-6

Play = list[Event]
"""What is shown together or not at all: one action, or one rally."""


@dataclass(frozen=True)
class _Turns:
    """Gives each label a turn."""

    shown: Counter[str | None] = field(default_factory=Counter)

    def knows(self, moment: Moment) -> bool:
        return True

    def value(self, moment: Moment) -> float:
        return moment.worth * _REPEAT_WORTH ** min(_MOST_REPEATS, self.shown[moment.label])

    def after(self, moment: Moment) -> "_Turns":
        return _Turns(self.shown + Counter([moment.label]))


class Reel:
    """The editor places and chooses the plays. Here each becomes a clip, with its replays."""

    def __init__(
        self, videos: Sequence[Video], plays: list[Play], *, rallies: bool, slow: bool
    ) -> None:
        self._plays, self._slow = plays, slow
        self._lead_seconds = _RALLY_LEAD_SECONDS if rallies else 0.0
        self._frames = {video.source.path: edges_of(video, copy=False) for video in videos}
        self._editor = Editor(
            [self._moment(play) for play in plays],
            Similarities(),
            {video.source.path: Analysis(video) for video in videos},
            {video.source.path: SpanSet() for video in videos},
            math.inf,
            Rules(copying="never" if slow else "if all can be"),
        )
        self._spans = {moment.identity: moment.whole for moment in edit(self._editor).moments}

    def within(self, budget_seconds: float) -> tuple[list[Play], list[Clip]]:
        """The surest plays that fit, and their clips. They may be none."""
        seconds = budget_seconds - _ROUNDING_SECONDS
        selection = edit(replace(self._editor, similarity=_Turns(), budget_seconds=seconds))
        spans = {moment.identity: moment.whole for moment in selection.moments}
        chosen = [play for play in self._plays if id(play) in spans]
        return chosen, self._clips(chosen, [spans[id(play)] for play in chosen])

    def clips(self, plays: list[Play]) -> list[Clip]:
        return self._clips(plays, [self._spans[id(play)] for play in plays])

    def around_peak(self, event: Event, seconds: float) -> Clip:
        """As much as fits of the play round one action."""
        play = next(own for own in self._plays if event in own)
        first, last = self._span(play, self._lead_seconds)
        start = min(event.peak_seconds - seconds / 2, last - seconds)
        frames = self._frames[event.source]
        start, ends = frames.start_before(max(first, start)), frames.ends
        fitting = ends[(ends > start) & (ends <= start + seconds - _ROUNDING_SECONDS)]
        end = float(fitting[-1]) if len(fitting) else start + seconds
        shown = [each for each in play if start <= each.peak_seconds < end]
        return self._clip(shown or [event], start, end)

    def _moment(self, play: Play) -> Moment:
        span = self._span(play, self._lead_seconds)
        return Moment(
            play[0].source,
            whole=span,
            core=span,
            worth=sum(event.confidence + _LEAST_WORTH for event in play),
            policy=_POLICY,
            label=play[0].label,
            replay_seconds=sum(clip.duration_seconds for clip in self._replays(play)),
            identity=id(play),
        )

    def _clips(self, plays: list[Play], spans: Sequence[Span]) -> list[Clip]:
        clips = []
        for play, (start, end) in zip(plays, self._handed_over(plays, spans), strict=True):
            if end > start:
                clips.append(self._clip(play, start, end))
            clips += self._replays(play)
        return clips

    def _handed_over(self, plays: list[Play], spans: Sequence[Span]) -> list[Span]:
        """Plays that overlap are shown once: each hands over half-way between their peaks."""
        spans = list(spans)
        for at, (earlier, later) in enumerate(pairwise(plays)):
            (start, end), (next_start, next_end) = spans[at : at + 2]
            source = earlier[0].source
            if source == later[0].source and end > next_start:
                half_way = (earlier[-1].peak_seconds + later[0].peak_seconds) / 2
                in_overlap = min(max(half_way, next_start), end)
                handover = max(start, self._frames[source].start_before(in_overlap))
                spans[at : at + 2] = (start, handover), (handover, max(end, next_end))
        return spans

    def _replays(self, play: Play) -> list[Clip]:
        if not self._slow:
            return []
        clips = [self._clip([event], *self._span([event])) for event in play]
        return [replace(clip, speed=_REPLAY_SPEED) for clip in clips]

    def _clip(self, play: Play, start: float, end: float) -> Clip:
        score = round(fmean(event.confidence for event in play), 3)
        label = play[0].label if len(play) == 1 else None
        return Clip(play[0].source, as_stored(start), as_stored(end), score, label)

    def _span(self, play: Play, lead_seconds: float = 0.0) -> Span:
        start = min(event.start_seconds for event in play) - lead_seconds
        end = max(event.end_seconds for event in play) + lead_seconds
        frames = self._frames[play[0].source]
        return frames.start_before(start), frames.end_after(end)
