"""Every threshold of setting a cut to music, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MusicSettings:
    # The pace
    usual_beat_seconds: float = 0.5
    """At this tempo, clips are as long as they are without music."""
    pace_range: tuple[float, float] = (0.8, 1.8)
    """How many times as long they may be at any other."""

    # How far a clip's ends may move
    reach_beats: float = 1.5
    """Each way. So there is always a choice of beats, even if only one end can move."""
    least_clip_seconds: float = 1.5
    """A clip is not made shorter than this."""
    word_margin_seconds: float = 0.08
    """The voice detector is late for soft beginnings, and early for soft ends."""
    comma_seconds: float = 0.35
    """A shorter pause lies within a phrase, and is no place for a cut."""

    # What the search weighs. A cut that misses the beat costs 1 more than any that does not.
    missed_seconds: float = 0.06
    """A cut this far from a beat has missed it. A nearer one costs the square of its share."""
    on_beat_seconds: float = 0.03
    """Copying packets is given up if fewer cuts would be this near a beat."""
    weak_beat_cost: float = 0.8
    """For the least sure beat. The surest, which often begins a bar, costs nothing."""
    moved_cost: float = 0.15
    """For each second that an end moves."""
    drift_cost: float = 0.2
    """For each second by which the film has become longer or shorter. It is more than
    `moved_cost`, so that one clip makes up for another."""
    most_paths: int = 120
    """So many ways to cut the film so far are kept."""
    same_path_seconds: float = 0.01
    """Of ways that come within this of one length, only the best is kept."""

    # The mix
    heard_margin_seconds: float = 3.0
    """Voices are looked for this far past each clip, so that it can be lengthened by hand."""
    held_dip_seconds: float = 1.0
    """The music stays down through a shorter pause, or it would seem to pump."""
    music_decibels: tuple[float, float] = (-24, -16)
    """The music is as loud as the voices, within these. With no voices, it has the second."""


MUSIC = MusicSettings()
