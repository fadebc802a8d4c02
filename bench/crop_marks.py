"""The marks of where the subject is, and the sheets from which they were read.

Each row of crop_marks.csv is a clip of five seconds, with a mark for the middle of each second. A
mark is how far across a wide picture the subject is, or how far down an upright one, in percent:
its face if that is large, or else its middle. `20/70` is either of two subjects, `-` is no clear
subject, and `whole` is writing or a group that needs the whole picture.
"""

import csv
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from cutdown.video.opening import open_video
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Reader

MARKS = Path(__file__).with_name("crop_marks.csv")
CLIP_SECONDS = 5
NO_SUBJECT, NEEDS_WHOLE = "-", "whole"
TILE = (390, 220)


class MarkedClip(NamedTuple):
    name: str
    path: Path
    start_seconds: float
    marks: list[str]

    @property
    def mark_seconds(self) -> np.ndarray:
        return self.start_seconds + 0.5 + np.arange(CLIP_SECONDS)

    @property
    def is_wide(self) -> bool:
        width, height = open_video(self.path).source.size
        return width >= height

    @property
    def aspect(self) -> Fraction:
        return Fraction(9, 16) if self.is_wide else Fraction(16, 9)


def read_marks(footage: Path, data: Path, part: str) -> list[MarkedClip]:
    with MARKS.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["part"] == part]
    folders = {"footage": footage, "data": data}
    return [
        MarkedClip(
            f"{row['file']} {row['start']}",
            folders[row["folder"]] / row["file"],
            float(row["start"]),
            row["marks"].split(),
        )
        for row in rows
    ]


def sheet_of(clips: list[MarkedClip], boxes: list[np.ndarray] | None = None) -> Image.Image:
    """A row for each clip, with a tick at every tenth, and each mark's box if they are given."""
    sheet = Image.new("RGB", (CLIP_SECONDS * (TILE[0] + 4), len(clips) * (TILE[1] + 4)))
    for row, clip in enumerate(clips):
        video = open_video(clip.path)
        size = fit(video.source.size, TILE)
        with Reader(video, rough=True, threads=1) as reader:
            frames = reader.frames(video.index.frames_at(clip.mark_seconds))
            for column, frame in enumerate(frames):
                tile = Image.fromarray(to_rgb(frame.picture, video.source, size))
                _draw_ticks(tile, clip.is_wide)
                if boxes:
                    corner, sides = boxes[row][column].reshape(2, 2) * size
                    ImageDraw.Draw(tile).rectangle([*corner, *(corner + sides)], None, "red", 3)
                sheet.paste(tile, (column * (TILE[0] + 4), row * (TILE[1] + 4)))
        ImageDraw.Draw(sheet).text((2, row * (TILE[1] + 4) + 12), clip.name, "cyan", font_size=14)
    return sheet


def _draw_ticks(tile: Image.Image, is_wide: bool) -> None:
    pen = ImageDraw.Draw(tile)
    for tenth in range(1, 10):
        x, y = tile.width * tenth / 10, tile.height * tenth / 10
        length = 16 if tenth == 5 else 8
        pen.line((x, 0, x, length) if is_wide else (0, y, length, y), "yellow", 2)
