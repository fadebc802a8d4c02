"""Which player someone is, from where they stand in the picture."""

from typing import Literal

from cutdown.action.pose import settings
from cutdown.action.pose.blazepose import Region

Player = Literal["near", "far", "left", "right"]


def is_behind(other: Region, front: Region) -> bool:
    """Whether `other` stands further from the camera: smaller, and higher up the ground."""
    is_higher = _rise(other, front) > settings.ROLES.behind_rise_sides
    return is_higher and other.side < settings.ROLES.behind_size * front.side


def is_at_other_end(other: Region, front: Region) -> bool:
    """Whether `other` stands so far behind that the two cannot be one player, moments apart."""
    is_much_higher = _rise(other, front) > settings.ROLES.other_end_rise_sides
    is_much_smaller = other.side < settings.ROLES.other_end_size * front.side
    return is_behind(other, front) and (is_much_higher or is_much_smaller)


def is_off_the_ground(other: Region, front: Region) -> bool:
    """Whether `other` is too large, for its place up the picture, to share `front`'s ground."""
    is_higher = _rise(other, front) > settings.ROLES.off_ground_rise_sides
    return is_higher and other.side > settings.ROLES.off_ground_size * front.side


def is_hidden_by(other: Region, front: Region) -> bool:
    """Whether `other` is centred on the front person's body, and so may be a part of it."""
    return (
        abs(other.x - front.x) < settings.ROLES.trunk_half_width_sides * front.side
        and abs(other.y - front.y) < settings.ROLES.trunk_half_height_sides * front.side
    )


def is_part_of(other: Region, front: Region) -> bool:
    """Whether `other` lies on the front person, and is too large for someone beyond them."""
    is_on_top = other.distance(front) < settings.ROLES.part_distance_sides
    return is_on_top and other.side > settings.ROLES.part_size * front.side


def _rise(other: Region, front: Region) -> float:
    feet_sides = settings.ROLES.feet_sides
    pixels = (front.y + feet_sides * front.side) - (other.y + feet_sides * other.side)
    return pixels / front.side
