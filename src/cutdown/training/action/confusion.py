"""A confusion matrix as a picture."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from cutdown.arrays import Array
from cutdown.files import atomic


def draw_confusion(path: Path, labels: list[str], confusion: Array) -> None:
    cell, font = (
        (52, ImageFont.load_default(16)) if len(labels) <= 16 else (24, ImageFont.load_default(11))
    )
    names = [label[:30] for label in labels]
    margin, grid = 44 + int(max(map(font.getlength, names))), cell * len(labels)
    edge = Image.new("RGB", (margin, max(grid, 80)), "white")
    pen = ImageDraw.Draw(edge)
    for number, name in enumerate(names):
        pen.text((margin - 8, (number + 0.5) * cell), name, "black", font, anchor="rm")
    picture = Image.new("RGB", (margin + grid + 20, margin + grid + 40), "white")
    picture.paste(edge, (0, 40))
    picture.paste(edge.rotate(90, expand=True), (margin, 40 + grid))
    pen = ImageDraw.Draw(picture)
    pen.text((10, 12), "Rows: true. Columns: predicted.", "black", font)
    for row, counts in enumerate(confusion.tolist()):
        for column, count in enumerate(counts):
            share = count / max(1, sum(counts))
            left, top = margin + column * cell, 40 + row * cell
            shade = tuple(round(250 - share * drop) for drop in (230, 170, 100))
            pen.rectangle((left, top, left + cell, top + cell), shade, "#d5d9e0")
            ink = "white" if share > 0.5 else "black"
            pen.text((left + cell / 2, top + cell / 2), str(count or ""), ink, font, anchor="mm")
    with atomic(path) as draft:
        picture.save(draft, "PNG")
