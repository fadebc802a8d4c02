"""Every threshold of the editor, with its unit and its reason.

Where rules conflict, the earlier wins: what the user keeps and skips; the length; a moment's core;
no sliver; no junk; the least clip length; filling the length; copying packets.
"""

import math
from dataclasses import dataclass
from typing import Literal

from cutdown.core.timespec import LEAST_CLIP_SECONDS
from cutdown.measure.evidence import Junk
from cutdown.measure.inspection import CHEAP_PIXELS


@dataclass(frozen=True)
class Rules:
    # A clip's ends
    least_clip_seconds: float = LEAST_CLIP_SECONDS
    """Anything shorter is gone before it can be taken in. A sentence may be shorter."""
    least_clip_slack_seconds: float = 0.05
    """Frames seldom fall on the exact second."""
    sliver_seconds: float = 1.0
    """Less than this of a shot, at either end of a clip, looks like a mistake."""
    flash_seconds: float = 0.4
    """A whole shot is no sliver, unless it is shorter than this."""
    shot_edge_seconds: float = 0.05
    """An end this near a change of shot counts as being on it."""
    most_growth_seconds: float = 2.1
    """How far a clip may grow to reach a keyframe or a pause. Cameras put keyframes 2 s apart."""
    most_phrase_seconds: float = 5.0
    """How far a tidied end moves so as not to interrupt someone."""
    longest_core_seconds: float = math.inf
    """The cut's length. Sought ends in a longer sentence than this have to cut into it."""
    avoided_junk: tuple[Junk, ...] = ("black", "poor", "card")

    # What a flaw leaves of a moment's value
    mid_sentence_penalty: float = 0.3
    """For each end that interrupts someone. It is the flaw that people mind most."""
    shot_change_penalty: float = 0.5
    """For a clip that takes in another shot, as a clip within one shot reads better."""
    jump_cut_penalty: float = 0.5
    """For a gap so short between two clips that the picture seems to stumble."""
    jump_cut_seconds: float = 1.0
    unchecked_end_penalty: float = 0.15
    """For an end that may hide a sliver, once no more can be looked at: a last resort."""
    least_mended_share: float = 0.6
    """Looking is costly, so a clip that a look has moved is kept if this much value is left."""

    # The film's ends
    least_bookend_share: float = 1 / 3
    """Of the usual appeal of its clips. A poorer one may be in the film, but not first or last."""

    # The length
    full_share: float = 0.9
    """A cut that fills this much of its length counts as full."""
    spare_share: float = 0.02
    """What is left of the length below this is not worth moving any clip for."""

    # Copying packets
    copying: Literal["never", "unless worse", "if all can be"] = "unless worse"
    """The last holds wherever every moment can be copied, though fewer may then fit the length."""
    most_shift_seconds: float = 1.0
    most_shift_share: float = 0.25
    """What a tidied moment gives up, at most, so that a large video can be copied."""
    least_copied_quality: float = 0.8
    """Of the free edit's. Re-encoding a large video takes several times as long as all the rest."""
    least_copied_quality_if_small: float = 0.97
    """A short summary of small pictures is re-encoded in a moment, so it need gain less."""
    small_picture_pixels: int = 1280 * 720
    """Of one frame. With larger ones, re-encoding doubles the time for even a short clip."""

    # Looking at clips frame by frame
    thorough_pixels: float = CHEAP_PIXELS
    """A summary of fewer pixels than this is looked at whole; a larger one only where in doubt."""
    allowance_pixels: float = 1.5e8
    allowance_share: float = 0.06
    """Of all the footage's pixels, beside `allowance_pixels`. It keeps a summary quick."""
    later_allowance_pixels: float = 2 * CHEAP_PIXELS
    """For all the videos that an earlier choice has looked at. Someone is waiting for this one."""
    later_from_seconds: float = 300
    """Less footage than this is looked at afresh, and so gives just what the command would."""
    least_frame_pixels: float = 7e5
    """A frame takes at least so much of that allowance: judging it costs the same at any size."""
    edited_changes: int = 3
    """Fewer changes of shot than this may be flashes in one long take."""
    most_rounds: int = 12
    """Of choosing and looking. Most edits settle in three."""
