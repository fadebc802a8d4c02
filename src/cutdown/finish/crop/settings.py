"""The crop's thresholds. Lengths are in frames: 1 is the width, or the height, of what is shown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CropSettings:
    # How well a place of the frame shows the subject. At best that is worth about 1 a second.
    safe_share: float = 0.4
    """Within this middle part of the frame, a thing is wholly in view."""
    lost_share: float = 1.1
    """And beyond this it is not in view at all."""
    centring: float = 0.2
    """A thing at the frame's edge counts this much less than one in the middle."""
    headroom: float = 0.1
    """Where the frame moves up and down, the subject sits this far above its middle."""
    middle_worth: float = 0.15
    """That of the picture's middle, so that the frame rests there when nothing is seen."""

    # The player of a stroke
    stroke_seconds: float = 0.5
    """So long before and after contact, the player is still about where the event's box is."""
    near_player_worth: float = 6.0
    far_player_worth: float = 2.0

    # What moving costs, in seconds of a lost subject
    start_cost: float = 0.2
    travel_cost: float = 0.15
    """For each frame's length that it travels."""
    haste_cost: float = 0.05
    """For each second at a speed of one frame a second. It grows as the square of the speed."""
    shot_jump_cost: float = 0.05
    """Of a jump between shots. It is not free, as what looks like a cut may be a flash."""
    jump_cut_cost: float = 0.25
    """Of a jump where a little has been cut out of one shot."""
    jump_cut_seconds: float = 10.0
    """Clips of one recording that are so near together are taken to be of one scene."""
    step_seconds: float = 0.2
    step_share: float = 0.02
    """The path is planned in steps of this time and this length, and then smoothed."""
    easing_seconds: float = 1.2
    """A move takes so long to gain its speed, and to lose it."""

    # Where the whole picture is kept
    least_writing_share: float = 0.02
    """Of the picture. Less writing is a logo, a clock or a sign."""
    least_print_writing_share: float = 0.004
    """On a flat ground, even so little is what there is to see."""
    watermark_share: float = 0.12
    """Writing so near the top or the bottom of a camera's picture is a clock or a watermark."""
    least_action_share: float = 0.001
    """Of the picture. Where so much is people or animals that move, they are the point."""
    people_per_writing: float = 3.0
    """With so many times more of people and animals, the writing is only a caption."""
    least_group_share: float = 0.004
    """Of the picture, that faces cover. Smaller ones are passers-by."""
    least_shown_faces: float = 0.7
    """The share of them that a crop must hold. Of two who are apart, it would hold half."""
    most_lost_time: float = 0.5
    """A crop may lose the writing, or the group, for this share of a shot."""


CROP = CropSettings()
