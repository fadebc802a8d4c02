"""Rebuilds the shipped face detector from MediaPipe's wheel: python scripts/export_faces.py WHEEL

docs/crop.md says which wheel.
"""

import sys
import zipfile

from cutdown.models.runtime import SHIPPED
from cutdown.training.export import sealed
from cutdown.training.subject.blazeface import IN_WHEEL, export_faces

with zipfile.ZipFile(sys.argv[1]) as wheel:
    (SHIPPED / "faces.onnx").write_bytes(sealed(export_faces(wheel.read(IN_WHEEL))))
