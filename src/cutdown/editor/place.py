"""Puts a moment's ends where a clip may begin and end, and notes what that costs it. Pure."""

from dataclasses import replace

from cutdown.core.spanset import EPSILON_SECONDS, seconds_in
from cutdown.core.timespec import Span
from cutdown.editor.edges import ClipEdges, first_between, last_between, nearest_between
from cutdown.editor.moment import Moment
from cutdown.editor.rules import Rules
from cutdown.video.edges import Edges


def place(moment: Moment, edges: ClipEdges, rules: Rules) -> Moment | None:
    """The moment with its `whole` and its `core` on edges; None if it can make no fair clip."""
    if moment.required:
        return _place_required(moment, edges, rules)
    policy = moment.policy
    if policy.ends == "sought":
        return _seek_ends(moment, edges, rules)
    growth = rules.most_growth_seconds if policy.padded else 0
    reach = grown(moment.whole, growth, edges.room_around(moment.core))
    least_seconds = rules.least_clip_seconds if policy.divisible else 0
    least_seconds = min(least_seconds, seconds_in(moment.whole))
    return _on_edges(moment, moment.whole, edges.frames, reach, least_seconds)


def horizon(moment: Moment, edges: ClipEdges, rules: Rules) -> Span:
    """Nothing outside this span has a say in where the moment is placed."""
    start, end = moment.whole
    slide = max(end - start, rules.least_clip_seconds)
    start, end = edges.phrases.widened((start - slide, end + slide))
    return start - rules.most_growth_seconds, end + rules.most_growth_seconds


def _seek_ends(moment: Moment, edges: ClipEdges, rules: Rules) -> Moment | None:
    room = edges.room_around(moment.core, through_junk=not moment.policy.avoids_junk)
    shot = edges.shots_around(moment.core, room)
    # A whole recording may be briefer than a clip should be, as a Live Photo's is.
    least_seconds = min(rules.least_clip_seconds, max(edges.duration_seconds, rules.sliver_seconds))
    least_seconds -= rules.least_clip_slack_seconds
    attempts = ((edges.quiet, shot), (edges.quiet, room), (edges.clean, shot), (edges.clean, room))
    for allowed, bounds in attempts:
        wanted = slid_into(moment.whole, bounds, rules.least_clip_seconds)
        spoken = edges.phrases.widened(wanted) if allowed is edges.quiet else wanted
        if seconds_in(spoken) - seconds_in(wanted) > moment.policy.most_speech_seconds:
            continue
        reach = grown(spoken, rules.most_growth_seconds, bounds)
        placed = _on_edges(moment, wanted, allowed, reach, least_seconds)
        if placed and seconds_in(placed.core) <= rules.longest_core_seconds:
            polish = _polish(placed.whole, wanted, shot, edges, rules)
            return replace(placed, polish=max(polish, moment.policy.least_polish))
    return None


def _place_required(moment: Moment, edges: ClipEdges, rules: Rules) -> Moment:
    """What was asked for is its core. It grows to edges, and to a fair length, if it can."""
    start, end = moment.core
    low, high = edges.room_around(moment.core, through_junk=True)
    growth = rules.most_growth_seconds
    earlier = last_between(edges.frames.starts, max(low, start - growth), start)
    start = start if earlier is None else min(start, earlier)
    fair_end = max(
        end, min(start + rules.least_clip_seconds, edges.shots_around(moment.core, (low, high))[1])
    )
    later = nearest_between(edges.frames.ends, fair_end, end, min(high, fair_end + growth))
    return replace(moment, whole=(start, end if later is None else max(end, later)))


def _on_edges(
    moment: Moment, wanted: Span, allowed: Edges, reach: Span, least_seconds: float
) -> Moment | None:
    """The allowed ends that are nearest to those wanted, round the core and within reach."""
    core_start, core_end = moment.core
    latest_start = min(core_start, reach[1] - least_seconds)
    start = nearest_between(allowed.starts, wanted[0], reach[0], latest_start)
    if start is None:
        return None
    end = nearest_between(allowed.ends, wanted[1], max(core_end, start + least_seconds), reach[1])
    if end is None:
        return None
    least_start = last_between(allowed.starts, start, min(core_start, end - least_seconds)) or start
    least_end = first_between(allowed.ends, max(core_end, least_start + least_seconds), end) or end
    return replace(moment, whole=(start, end), core=(least_start, least_end))


def _polish(placed: Span, wanted: Span, shot: Span, edges: ClipEdges, rules: Rules) -> float:
    # What was added only to reach an edge dilutes the clip. The rest of a sentence does not.
    spoken = edges.phrases.widened(wanted)
    useful_seconds = min(placed[1], spoken[1]) - max(placed[0], spoken[0])
    polish = max(0.0, useful_seconds) / seconds_in(placed)
    if placed[0] < shot[0] - EPSILON_SECONDS or placed[1] > shot[1] + EPSILON_SECONDS:
        polish *= rules.shot_change_penalty
    for time in placed:
        inside_video = 0 < time < edges.duration_seconds
        if inside_video and edges.interrupts(time):
            polish *= rules.mid_sentence_penalty
    if edges.has_unchecked_end(placed, rules):
        polish *= rules.unchecked_end_penalty
    return polish


def slid_into(span: Span, bounds: Span, least_seconds: float) -> Span:
    """As much of the span's length as fits within the bounds, moved as little as it can be."""
    seconds = min(max(seconds_in(span), least_seconds), seconds_in(bounds))
    start = max(bounds[0], min(span[0], bounds[1] - seconds))
    return start, start + seconds


def grown(span: Span, seconds: float, bounds: Span) -> Span:
    return max(bounds[0], span[0] - seconds), min(bounds[1], span[1] + seconds)
