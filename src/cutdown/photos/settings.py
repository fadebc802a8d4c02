"""Every threshold for photos, with its unit and its reason."""

from dataclasses import dataclass
from typing import NamedTuple


class Likeness(NamedTuple):
    """Either is enough: a new framing spoils the layout, and a blur the content."""

    content: float
    """The cosine of two photos' features."""
    layout: float
    """The correlation of their thumbnails."""


@dataclass(frozen=True)
class PhotoSettings:
    # In the film
    shown_seconds: float = 3.0
    longest_seconds: float = 4.5
    """Slow music lengthens it, but a still picture is soon taken in."""
    least_seconds: float = 2.4
    """A photo may be cut to this, so that one more fits."""
    worth_share: float = 0.8
    """Of its appeal. A video's views keep about as much of theirs, and its actions gain."""
    least_worth: float = 0.002
    """Even the dullest photo can fill a length."""
    full_side_pixels: int = 640
    """A smaller picture loses worth in step with its longer side, as a film shows it blurred."""
    least_light: float = 0.25
    """A darker photo is left out of a cut that has no length."""
    shown_per_root: float = 2.5
    most_shown: int = 60
    """By default all of 6 photos are shown, 25 of 100, and never more than three minutes' worth."""
    owed_share: float = 0.5
    owed_weight: float = 2.5
    """Until photos, or videos, have had that share of their usual part of a film, they count so
    many times. It is what a full action is worth beside a view, so a dull picture still loses."""

    # The move
    move_seconds: float = 6.0
    """It outlasts the photo's turn, so that a clip can be lengthened without coming to rest."""
    closest_share: float = 0.8
    widest_share: float = 0.88
    """Of the picture's sides, at the end of the move. A large subject gets the wider view."""

    # Screenshots and documents
    document_chance: float = 0.3
    """From this chance on, by the model, a picture is left out. Photos seldom reach 0.1."""
    uncredited_png_chance: float = 0.15
    """The same for a PNG that names no camera. Few of those are photos."""
    drawn_flat_share: float = 0.6
    """A picture that names no camera, and has so much plain colour, is a diagram or a logo."""

    # Bursts
    burst_gap_seconds: float = 15.0
    """People take the same picture again within this time."""
    alike_if_soon: Likeness = Likeness(content=0.65, layout=0.75)  # noqa: RUF009 (it cannot change)
    alike_if_undated: Likeness = Likeness(content=0.85, layout=0.95)  # noqa: RUF009
    """Below this come other guests before the same backdrop."""
    appeal_power: float = 0.25
    """In a burst, a photo needs twice the appeal to beat one that is a fifth sharper."""
    most_compared: int = 8
    """Of a burst, so many of the likeliest are decoded large enough to show which is sharpest."""

    # Clocks
    live_clip_seconds: float = 6.5
    """A Live Photo's clip lasts 3 s, or up to twice that when photos follow closely."""
    near_seconds: float = 300.0
    least_near_videos: int = 3
    decisive_ratio: float = 2.0
    """A zone is believed if it puts so many videos near a photo, and no other puts half as many."""


PHOTOS = PhotoSettings()
