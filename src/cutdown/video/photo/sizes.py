"""The sizes at which a photo is read."""

Size = tuple[int, int]

# A preview's sides are rounded, often to a multiple of 8 or 16. One with bars is further off.
_SHAPE_TOLERANCE = 0.02


def scaled(size: Size, scale: float) -> Size:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def within(size: Size, box: Size) -> Size:
    """The largest size of the same shape inside `box`, and never larger than it was."""
    return scaled(size, min(1, box[0] / size[0], box[1] / size[1]))


def stands_in_for(preview: Size, wanted: Size) -> bool:
    """Whether the small copy that a camera stores in a photo is large enough, and of its shape."""
    stretch = preview[0] * wanted[1] / (preview[1] * wanted[0])
    return max(preview) >= max(wanted) and abs(stretch - 1) < _SHAPE_TOLERANCE
