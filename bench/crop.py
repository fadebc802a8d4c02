"""Grades `--crop` against marks of where the subject is, beside a centre crop.

python bench/crop.py FOOTAGE DATA tune|graded [--sheets FOLDER]

gather_real.py builds FOOTAGE. A wide clip is cropped to 9:16, and an upright one to 16:9. Each is
given as a bare clip, with no kind of footage and no events, so only its pictures guide the crop.
"""

import argparse
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from crop_marks import CLIP_SECONDS, NEEDS_WHOLE, NO_SUBJECT, MarkedClip, read_marks, sheet_of

from cutdown import Clip, Cut
from cutdown.core.focus import boxes_at, largest_box
from cutdown.finish.crop import with_focus
from cutdown.video.opening import open_video

INNER_SHARE = 0.8
RATE = 30
JUMP_SECONDS = 0.0015
"""Keys that are so near together are a jump, at a cut."""
RESAMPLINGS, SHEET_ROWS = 2000, 8


class Sight(NamedTuple):
    """One mark. Offsets are from the frame's middle, where its edge is 1."""

    clip: str
    file: str
    mark: str
    is_filled: bool
    offset: float
    centre_offset: float


def focus_of(clip: MarkedClip) -> list:
    cut = Cut([Clip(clip.path, clip.start_seconds, clip.start_seconds + CLIP_SECONDS)])
    return with_focus(cut, clip.aspect).clips[0].focus


def along_axis(clip: MarkedClip, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The boxes' middles and lengths."""
    starts, lengths = boxes[:, 0::2].T if clip.is_wide else boxes[:, 1::2].T
    return starts + lengths / 2, lengths


def sights_of(clip: MarkedClip, focus: list) -> list[Sight]:
    middles, lengths = along_axis(clip, boxes_at(focus, clip.mark_seconds))
    centre_length = min(largest_box(open_video(clip.path).source.size, clip.aspect)[2:])
    sights = []
    for mark, middle, length in zip(clip.marks, middles, lengths, strict=True):
        is_place = mark not in (NO_SUBJECT, NEEDS_WHOLE)
        places = np.array(mark.split("/") if is_place else [np.nan], float) / 100
        offset = 2 * np.abs(places - middle).min() / length
        centre_offset = 2 * np.abs(places - 0.5).min() / centre_length
        sights.append(Sight(clip.name, str(clip.path), mark, length == 1, offset, centre_offset))
    return sights


def speeds_of(clip: MarkedClip, focus: list) -> np.ndarray:
    """In lengths of the frame a second, while it crops and does not jump."""
    seconds = clip.start_seconds + np.arange(CLIP_SECONDS * RATE) / RATE
    middles, lengths = along_axis(clip, boxes_at(focus, seconds))
    steps = np.diff(middles) / lengths[1:]
    jumps = [later[0] for earlier, later in pairwise(focus) if later[0] - earlier[0] < JUMP_SECONDS]
    is_steady_time = (np.diff(np.searchsorted(jumps, seconds - 1e-4)) == 0) & (lengths[1:] < 1)
    return RATE * steps[is_steady_time]


def interval(sights: list[Sight]) -> str:
    """Of the share in frame: 95% of resamplings of whole files."""
    _, files = np.unique([sight.file for sight in sights], return_inverse=True)
    hits, counts = np.bincount(files, [own.offset <= 1 for own in sights]), np.bincount(files)
    drawn = np.random.default_rng(0).integers(len(counts), size=(RESAMPLINGS, len(counts)))
    low, high = np.percentile(hits[drawn].sum(axis=1) / counts[drawn].sum(axis=1), (2.5, 97.5))
    return f"{low:.1%} to {high:.1%}, of {len(counts)} files"


def report(sights: list[Sight], speeds: list[np.ndarray]) -> None:
    subjects = [own for own in sights if not np.isnan(own.offset)]
    cropped = [own for own in subjects if not own.is_filled]
    off_centre = [own for own in cropped if own.centre_offset > 1]
    rows = (("in frame", cropped, 1), ("well inside", cropped, INNER_SHARE))
    for name, own, limit in (*rows, ("in frame, where a centre crop fails", off_centre, 1)):
        ours, centre = (np.array([(s.offset, s.centre_offset) for s in own]) <= limit).mean(axis=0)
        print(f"{name}: {ours:.1%} of {len(own)} cropped marks; a centre crop {centre:.1%}")
    print("interval of in frame:", interval(cropped))
    for name, own in (
        ("needs the whole picture", [own for own in sights if own.mark == NEEDS_WHOLE]),
        ("has a subject", subjects),
        ("has no subject", [own for own in sights if own.mark == NO_SUBJECT]),
    ):
        print(f"keeps the fill where it {name}: {sum(s.is_filled for s in own)} of {len(own)}")
    speeds = [own for own in speeds if len(own)]
    every = np.abs(np.concatenate(speeds))
    turns = sum(np.count_nonzero(np.diff(np.sign(own[own != 0]))) for own in speeds)
    print(
        f"still: {np.mean(every == 0):.0%} of the time, and throughout "
        f"{sum(not own.any() for own in speeds)} of {len(speeds)} clips; "
        f"{turns / (len(every) / RATE / 60):.1f} turns a minute; speed while moving: median "
        f"{np.median(every[every > 0]):.2f}, greatest {every.max():.2f} frames a second"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=("tune", "graded"))
    parser.add_argument("--sheets", type=Path, help="draw the clips that miss a mark here")
    given = parser.parse_args()
    sights, speeds, missed = [], [], []
    for clip in read_marks(given.footage, given.data, given.part):
        focus = focus_of(clip)
        own = sights_of(clip, focus)
        sights += own
        speeds.append(speeds_of(clip, focus))
        if any(s.offset > 1 or s.is_filled != (s.mark == NEEDS_WHOLE) for s in own):
            print(clip.name, *("fill" if s.is_filled else f"{s.offset:.1f}" for s in own))
            missed.append((clip, boxes_at(focus, clip.mark_seconds)))
    report(sights, speeds)
    for first in range(0, len(missed) if given.sheets else 0, SHEET_ROWS):
        clips, boxes = zip(*missed[first : first + SHEET_ROWS], strict=True)
        sheet_of(clips, boxes).save(given.sheets / f"{given.part}-{first // SHEET_ROWS}.png")


if __name__ == "__main__":
    main()
