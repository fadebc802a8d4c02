"""Every threshold of following a player, with its unit and its reason.

A length in `sides` is a share of the side of a person's region, which is about 1.5 body heights.
One in `heights` or `widths` is a share of the picture's, unless it says "body".

Each value is looked up here when it is used, and is part of the key of what is cached. So a
benchmark switches a rule off by putting a changed copy in its place.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrackerSettings:
    # Blocks of frames
    block_frames: int = 10
    """About a second, which is the least time between two searches."""
    longest_gap_seconds: float = 1.1
    """Frames further apart than this are not compared, nor their joints connected."""
    grey_box_pixels: tuple[int, int] = (384, 384)
    """Large enough that a far player, a twentieth of the picture's height, is ten pixels tall."""
    movement_frames: int = 3
    """Movement is what differs from the frames this far before and after."""

    # From one frame to the next
    most_misses: int = 2
    """A blurred or hidden player is looked for in this many more frames before they are lost."""
    kept_presence: float = 0.35
    """The pose model's chance of a person. It takes less to keep one than to accept one."""
    most_growth: float = 1.7
    """No one's size changes by more from frame to frame, so the model has seen something else."""
    retry_growth: float = 1.3
    """A crop that shows no one is tried again this much wider."""
    off_centre_sides: float = 0.15
    """Joints found this far from the crop's centre are found again in a better crop."""
    momentum: float = 0.6
    """The share of a player's last step that they are expected to repeat."""
    size_inertia: float = 0.65
    """The share of its side that a crop keeps, as the model's idea of size is noisy."""

    # While a player is held
    review_seconds: float = 4.0
    """How often someone active is compared with everyone else. The idle are, in every block."""
    far_review_seconds: float = 2.0
    """The far court is more crowded."""
    idle_activity: float = 0.3
    """Someone who moves less than this, from 0 to 1, may be an onlooker."""
    may_be_far_heights: float = 0.18
    """Someone whose region is smaller may be the far player, so is reviewed in every block."""

    # While a player is lost
    memory_seconds: float = 9.0
    """For this long after the near player moved, no one at the other end replaces them."""
    same_take_sides: float = 0.6
    """Someone found this near to where the player was lost is taken to be that player."""
    eager_far_blocks: int = 3
    """After this many blocks without the far player, they are looked for in every second one."""
    far_retry_frames: int = 3
    """A small figure is missed in many frames, so a second is searched, this much later."""
    look_back_frames: int = 3
    """Someone found within a block's first frames may have begun their swing in the one before."""

    # Afterwards
    least_front_share: float = 0.25
    """Of a take's length. A shorter glimpse of someone in front does not prove that it is far."""


@dataclass(frozen=True)
class SearchSettings:
    # The detector
    least_detection_logit: float = -1
    """It is low, as the landmark model checks each detection."""
    same_detection_sides: float = 0.15
    """Many anchors see each person."""
    most_detections: int = 3

    # Movement
    visible_levels: int = 9
    """A change of fewer grey levels may be noise."""
    blob_heights: tuple[float, ...] = (0.09, 0.14, 0.22, 0.34, 0.52, 0.8)
    """How tall a player may be, in steps that the pose model can bridge."""
    far_blob_heights: tuple[float, ...] = (0.045, 0.065, 0.095, 0.14, 0.2, 0.3)
    body_box: tuple[float, float] = (1.0, 0.5)
    """Height and width, in body heights."""
    surrounding_box: tuple[float, float] = (1.5, 1.2)
    surrounding_penalty: float = 0.6
    """Movement round a body counts against it: a crowd or a pan moves everywhere."""
    least_moving_pixels: int = 6
    least_moving_share: float = 0.03
    """Of a body's box. Less than either is a ball, or noise."""
    apart_body_heights: float = 0.6
    """Two blobs that are nearer than this are one person."""
    most_blobs: int = 4
    """Each costs several runs of the pose model."""
    most_far_blobs: int = 12
    """More are rated before those are picked, as much of what moves is beside the far court."""

    # A person's region
    sides_per_body_height: float = 1.6
    half_height_sides: float = 0.35
    half_width_sides: float = 0.2
    knee_sides: float = 0.2
    """These three are from its centre to the edges of their box, and down to their knees."""
    same_person_sides: float = 0.22
    """Two regions whose centres are this near hold one person."""

    # Merit
    loyalty: float = 1.5
    """How many times the merit another person needs to replace the one who is being followed."""
    hope: float = 1.6
    """How many times the merit a person may prove to have that their blob promised."""
    busy_share: float = 0.08
    """The share of a person's box that moves when they are fully active."""
    still_merit: float = 0.1
    """What someone who stands still keeps of their merit."""
    unseen_feet_merit: float = 0.4
    """Spectators and speakers show no feet; players nearly always do."""
    head_only_merit: float = 0.5
    """Of someone whose hips are below the picture: half that of a small player at the baseline."""
    full_figure_heights: float = 1.3
    """The side of the region of someone who fills the picture. To be larger is no more merit."""
    low_preference: float = 2.0
    """The natural logarithm of how merit grows from the top to the bottom, for the near player."""
    side_preference: float = 6.0
    """The same from one side to the other, for the left or the right player."""
    far_spread_widths: float = 0.18
    far_reach_widths: float = 0.35
    """The far court lies in the middle of the picture; ball kids and other courts lie beside it."""

    # The pose model centres its own square, which settles on a person and on little else.
    settling_steps: int = 4
    hopeless_presence: float = 0.15
    accepted_presence: float = 0.8
    steady_shift_sides: float = 0.06
    steady_growth: float = 1.25


@dataclass(frozen=True)
class PartnerSettings:
    most: int = 2
    """Beside the near player. Each takes as long to follow as the near player does."""
    least_place_share: float = 0.3
    """Of the near player's merit by size and place. The next in a drill waits a few steps back."""
    least_feet_visibility: float = 0.5
    """Whoever feeds the balls, or watches, is mostly cut off by the picture's edge."""
    longest_idle_seconds: float = 3.0
    """Someone who stands still for longer is let go, until they move again."""
    same_person_sides: float = 0.08
    """Two crops this near have found one body. Players who pass each other come nearly as close."""


@dataclass(frozen=True)
class RoleSettings:
    """Sides are those of the person in front, and a size is a share of theirs."""

    feet_sides: float = 0.33
    """From the centre of a region down to the feet."""
    behind_rise_sides: float = 0.2
    behind_size: float = 0.85
    """Someone further from the camera stands higher in the picture, and is smaller."""
    other_end_rise_sides: float = 1.0
    other_end_size: float = 0.4
    """A high camera shows the other end much higher up, and a low one shows it much smaller."""
    off_ground_rise_sides: float = 0.5
    off_ground_size: float = 1.5
    """Nobody is both so much higher and so much larger. The pose model sees giants in a crowd."""
    trunk_half_width_sides: float = 0.1
    trunk_half_height_sides: float = 0.4
    """What is centred within this may be a part of the person in front."""
    part_distance_sides: float = 0.25
    part_size: float = 0.5
    """What is this near and this large is that person again, and no one beyond them."""


@dataclass(frozen=True)
class FacingSettings:
    """Prices are on a scale where turning right round between two frames costs 2."""

    doubt_per_second: float = 1.2
    """The price of overruling the pose model."""
    wrong_way_per_second: float = 4.0
    """The price of having one's back to the camera, for a player who is known to face it."""
    longest_step_seconds: float = 0.25
    """In a longer time anyone may turn round."""


@dataclass(frozen=True)
class DeadTimeSettings:
    spacing_seconds: float = 2.0
    widest_seconds: float = 3.1
    """Between the keyframes that are compared. Across a wider gap, a stroke could come and go."""
    box_pixels: tuple[int, int] = (192, 192)
    """Large enough to show a distant player."""
    margin_seconds: float = 0.5
    """This much is read at each end of dead time, so that no swing is cut into."""


TRACKER = TrackerSettings()
SEARCH = SearchSettings()
PARTNERS = PartnerSettings()
ROLES = RoleSettings()
FACING = FacingSettings()
DEAD_TIME = DeadTimeSettings()
