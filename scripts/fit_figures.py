"""Rebuilds the shipped figures model: python scripts/fit_figures.py TVSUM PHOTOS FONTS

Each is a folder, and docs/crop.md says which. It needs `pip install transformers`, and takes about
ten minutes on one core.
"""

import sys
from pathlib import Path

import numpy as np
import torch

from cutdown.models.runtime import SHIPPED
from cutdown.models.subjects import FIGURE_KINDS
from cutdown.training.export import sealed
from cutdown.training.subject.examples import Examples
from cutdown.training.subject.figures import draw_batch, export_figures, fit_figures
from cutdown.training.subject.lessons import TEACHER, prepare_lessons

HELD_OUT_STRIDE, HELD_OUT_EXAMPLES = 10, 300

videos = sorted(Path(sys.argv[1], "videos").glob("*.mp4"))
photos = sorted(
    path for path in Path(sys.argv[2]).rglob("*") if path.suffix.lower() in (".jpg", ".jpeg")
)
fonts = sorted(Path(sys.argv[3]).rglob("*.ttf"))
lessons = prepare_lessons(videos, photos)

network = fit_figures(Examples([own for own in lessons if own.origin % HELD_OUT_STRIDE], fonts))
provenance = {"teacher": TEACHER, "videos": len(videos), "photos": len(photos)}
(SHIPPED / "figures.onnx").write_bytes(sealed(export_figures(network, provenance)))

held_out = Examples([own for own in lessons if not own.origin % HELD_OUT_STRIDE], fonts)
pictures, wanted, known = draw_batch(held_out, HELD_OUT_EXAMPLES)
with torch.inference_mode():
    answers = torch.cat([network(batch) for batch in pictures.split(10)])
for number, kind in enumerate(FIGURE_KINDS):
    pair = [maps[:, number][known[:, number] > 0].numpy() for maps in (answers, wanted)]
    print(f"{kind}: r = {np.corrcoef(pair)[0, 1]:.2f}, cell by cell, on files that were held out")
