"""Maps of where faces, figures, writing and movement are, in one picture and through a clip."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from cutdown.core.arrays import Array
from cutdown.core.facts import fact
from cutdown.measure import alignment, screens, shake, subject_motion
from cutdown.measure.alignment import moving_blocks
from cutdown.measure.inspection import Stretch, findings_in, frame_step
from cutdown.measure.screens import is_print
from cutdown.measure.shots import from_frames
from cutdown.measure.subject_motion import smooth_grey
from cutdown.models import subjects
from cutdown.models.subjects import FIGURE_KINDS, FIGURE_SIDE, Face, find_faces, find_figures
from cutdown.video.opening import Video
from cutdown.video.photo.files import read_picture
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Frame, Reader

GRID = 32
"""A map has so many rows and columns, whatever the picture's shape."""
PLACES = (np.arange(GRID) + 0.5) / GRID
_KINDS = ("faces", *FIGURE_KINDS, "boldness", "movement")
_LEVELS = 255
# A picture whose brightest hundredth is under this level is amplified, but not until it is noise.
_BRIGHT_PERCENTILE, _LIT_LEVEL, _MOST_GAIN = 99, 160, 5
_SAMPLE_STRIDE = 7
_BOLD_CELLS, _BOLD_LEVELS = (1, 4), 128


class Cues(NamedTuple):
    """For each picture a map of each, from 0 to 1."""

    faces: Array
    people: Array
    heads: Array
    animals: Array
    vehicles: Array
    writing: Array
    boldness: Array
    """How far a place's colour stands out from that around it."""
    movement: Array
    camera: Array
    """No map, but how far the whole picture moved, as a share of its longer side."""


class Sightings(NamedTuple):
    """What a stretch of video shows, a few times a second."""

    seconds: Array
    maps: Array
    """As bytes. `cues` names them."""
    is_print: Array
    camera: Array
    cuts: Array
    """The time of the first frame of each new shot."""
    transitions: Array
    """Rows of the start and end of each dissolve or fade."""

    @property
    def cues(self) -> Cues:
        maps = self.maps.swapaxes(0, 1) / np.float32(_LEVELS)
        return Cues._make([*maps, self.camera[:, None, None]])


def sight_picture(pixels: Array) -> Sightings:
    """Of one RGB picture, as if it were a video of one frame."""
    maps = _as_bytes([[*_maps_of(pixels), np.zeros((GRID, GRID))]])
    prints, no_times = np.array([is_print(pixels[None])]), np.zeros((0, 2))
    return Sightings(np.zeros(1), maps, prints, np.full(1, np.inf), no_times[:, 0], no_times)


@fact(version=3, depends_on=lambda _: (subjects.identity(), screens.SCREENS))
def sight_photo(photo: Video, *, cache: bool) -> Sightings:
    return sight_picture(np.asarray(read_picture(photo.source.path, (FIGURE_SIDE, FIGURE_SIDE))))


def _settings(*_: object) -> object:
    detectors = (alignment.ALIGNMENT, from_frames.CUTS, shake.SHAKE, screens.SCREENS)
    return subjects.identity(), subject_motion.MOTION.dense_seconds, detectors


@fact(version=3, depends_on=lambda reader, *_: (reader.video, _settings()), tools=("reader",))
def sight_stretch(reader: Reader, stretch: Stretch, *, cache: bool) -> Sightings:
    """One pass over the frames finds the cuts too. What cannot be decoded is left out."""
    video = reader.video
    numbers = np.arange(*stretch, frame_step(video.index))
    bounds = _cell_bounds(numbers, video.index.seconds[numbers])
    cells = list(pairwise(bounds)) or [(bounds[0], bounds[0])]
    middles = {int(numbers[(first + last) // 2]): (first, last) for first, last in cells}
    ends = set(numbers[bounds].tolist())
    size = fit(video.source.size, (FIGURE_SIDE, FIGURE_SIDE))
    greys: dict[int, Array] = {}
    seen: dict[int, tuple[list[Array], bool]] = {}

    def looked_at() -> Iterator[Frame]:
        for frame in reader.frames(numbers):
            if frame.number in ends:
                greys[frame.number] = smooth_grey(frame, video)
            if frame.number in middles:
                pixels = to_rgb(frame.picture, video.source, size)
                seen[frame.number] = _maps_of(pixels), is_print(pixels[None])
            yield frame

    findings = findings_in(video, looked_at())
    order = sorted(seen)
    moved = [_movement(*(greys.get(int(numbers[end])) for end in middles[own])) for own in order]
    return Sightings(
        seconds=video.index.seconds[order],
        maps=_as_bytes(
            [[*seen[own][0], blocks] for own, (_, blocks) in zip(order, moved, strict=True)]
        ),
        is_print=np.array([seen[own][1] for own in order], bool),
        camera=np.array([camera for camera, _ in moved]),
        cuts=findings.cuts,
        transitions=findings.transitions,
    )


def _cell_bounds(numbers: Array, seconds: Array) -> list[int]:
    """Positions among the frames. Movement is measured from each to the next."""
    count = max(1, round((seconds[-1] - seconds[0]) / subject_motion.MOTION.dense_seconds))
    positions = seconds.searchsorted(np.linspace(seconds[0], seconds[-1], count + 1))
    return sorted(set(np.minimum(positions, len(numbers) - 1).tolist()))


def _maps_of(pixels: Array) -> list[Array]:
    picture = Image.fromarray(_brightened(pixels))
    faces = np.zeros((GRID, GRID))
    for face in find_faces(picture):
        faces = np.maximum(faces, _face_map(face))
    return [faces, *map(_on_grid, find_figures(picture)), _boldness(picture)]


def _boldness(picture: Image.Image) -> Array:
    small = picture.resize((GRID, GRID), Image.Resampling.BOX)
    near, around = (
        np.asarray(small.filter(ImageFilter.GaussianBlur(radius)), float) for radius in _BOLD_CELLS
    )
    return np.asarray(np.minimum(np.linalg.norm(near - around, axis=2) / _BOLD_LEVELS, 1))


def _face_map(face: Face) -> Array:
    """Its confidence, times the share of each cell that it covers."""

    def covered(middle: float, side: float) -> Array:
        return np.asarray(np.clip((side / 2 - np.abs(PLACES - middle)) * GRID + 0.5, 0, 1))

    rows, columns = covered(face.y, face.height), covered(face.x, face.width)
    return np.asarray(face.confidence * np.outer(rows, columns))


def _movement(earlier: Array | None, later: Array | None) -> tuple[float, Array]:
    """The camera's, and a map of the rest."""
    if earlier is None or later is None:
        return np.inf, np.zeros((GRID, GRID))
    camera, pixels = moving_blocks(*_brightened(np.stack([earlier, later])))
    return camera, _on_grid(pixels / alignment.ALIGNMENT.most_block_pixels)


def _brightened(pixels: Array) -> Array:
    """The networks and the noise level are made for pictures that are properly lit."""
    bright_level = np.percentile(pixels.ravel()[::_SAMPLE_STRIDE], _BRIGHT_PERCENTILE)
    if bright_level >= _LIT_LEVEL:
        return pixels
    gain = min(_MOST_GAIN, _LIT_LEVEL / max(1, bright_level))
    return np.asarray(np.minimum(pixels * np.float32(gain), _LEVELS), np.uint8)


def _on_grid(values: Array) -> Array:
    image = Image.fromarray(values.astype(np.float32))
    return np.asarray(image.resize((GRID, GRID), Image.Resampling.BILINEAR))


def _as_bytes(maps: list[list[Array]]) -> Array:
    shares: Array = np.array(maps).reshape(-1, len(_KINDS), GRID, GRID)
    return np.asarray(np.round(shares * _LEVELS), np.uint8)
