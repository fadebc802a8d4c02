"""Every threshold of finding actions along a track, with its unit and its reason.

A window is what the model sees at once at normal speed, and a span is that window in slow motion.
A presence is the chance that an action is real. Each value is looked up here when it is used, so a
benchmark switches a rule off by putting a changed copy in its place.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class SpottingSettings:
    # Peaks
    least_track_windows: float = 0.6
    """A shorter glimpse of someone shows no whole action."""
    smoothing: tuple[float, float, float] = (0.3, 0.4, 0.3)
    """The weights of a window and its neighbours, so that one odd reading makes no peak."""
    peak_steps: int = 2
    voting_steps: int = 3
    """A peak is the best reading within this many steps each way, and is named by this many."""
    least_presence: float = 0.25
    """A weaker peak is so seldom real that it is not even offered as doubtful."""
    sure_presence: float = 0.7
    """Such a peak is an action with any model, and claims its time before one in slow motion."""
    least_follow_windows: float = 0.125
    """Unless this much is seen after a peak, the track may have ended in the backswing."""
    apart_spans: float = 0.7
    """Two peaks of one player that are nearer than this are one action."""
    border_windows: float = 0.25
    """A peak on the border between two parts of a video may fall a little differently in each."""

    # What is counted
    counted_stroke_presence: float = 0.5
    """Volleys and dinks are small movements, so a stroke need only be likelier than not."""
    counted_confidence: float = 0.25
    """Whatever is less likely to be both real and rightly named is left to a person."""
    lone_stroke_presence: float = 0.8
    """Dancing and waving reach less than this often, so a weaker swing needs a sign of play."""
    clear_stroke_presence: float = 0.9
    clear_reach_seconds: float = 30.0
    """One sign is a stroke this clear and this near. Most real ones are, and few other moves."""
    least_drill_strokes: int = 4
    """The other is a run of so many by one player, as a drill of volleys may have no clear one."""
    pace_seconds: tuple[float, float] = (1.5, 4.5)
    """The least and the most time that a ball takes to come back to the player who hit it."""
    least_flight_seconds: float = 0.45
    """No ball reaches the other player sooner."""
    most_unseen_share: float = 0.3
    """Of a rally. A far player who is out of sight for longer has probably lost a stroke."""

    # Slow motion
    slowdowns: tuple[int, ...] = (1, 2, 4, 8)
    """A track is also read as if it were slowed so many times."""
    least_slowed_presence: float = 0.85
    """Slow motion is rare, and idling can look like it."""
    most_unproven_slowdown: int = 2
    """Anything slower counts only if the hands are too slow for a real swing."""

    # An action's extent
    lead_spans: float = 0.7
    follow_spans: float = 0.55
    """Before and after its peak: the backswing takes longer than the follow-through."""
    box_margin_heights: float = 0.4
    """The room round a player's joints for the head and a racket, as a share of their height."""


@dataclass(frozen=True)
class HandSettings:
    """All but the time are natural logarithms of odds."""

    right_handed: float = math.log(9)
    """Nine people in ten are."""
    most_evidence: float = 3.0
    """From one action: the pose model's errors can make any one look left-handed."""
    stranger_price: float = 3.0
    """About one new track in twenty is taken to be someone who plays with the other hand."""
    change_price: float = 15.0
    """Players change ends, so "near" may become someone of the other hand. That takes a run of at
    least five clear strokes to believe, or ten if the first hand then returns."""
    least_change_seconds: float = 10.0
    """No one changes ends in less."""


@dataclass(frozen=True)
class StanceSettings:
    """Where the baseline is, without the court's lines. Heights are the picture's."""

    smoothing_seconds: float = 0.3
    """Enough to even out a stride."""
    wide_view_heights: float = 0.3
    """A player who is shorter is filmed with much of the court. A closer view cannot tell."""
    lowest_net_feet_heights: float = 0.62
    """In a wide view from behind, a near player at the net has their feet above this."""
    rear_percentile: float = 80
    """Players spend most of their time at the baseline, so this depth of theirs marks it."""
    advanced_body_heights: float = 0.7
    """From the baseline to the service line is at least this far up the picture."""
    least_seen_seconds: float = 5.0
    """A shot that is shorter does not show where the player mostly stands."""
    net_stroke_price: float = 3.0
    """The natural logarithm of the odds against a volley or a smash from the baseline."""


EVENTS = SpottingSettings()
HANDS = HandSettings()
STANCE = StanceSettings()
