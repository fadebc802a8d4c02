"""Rebuilds the model that knows screenshots and documents: python scripts/fit_documents.py PHOTOS

PHOTOS is what bench/gather_photos.py builds. Only the folders marked "fitted" are used.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from cutdown.core.arrays import unit_rows
from cutdown.measure.analysis import Resources
from cutdown.photos.album import glance_at_all
from cutdown.photos.documents import KINDS, WEIGHTS_PATH
from cutdown.video.collection import open_in_filmed_order

SOURCES = Path(__file__).parent.parent / "bench" / "photo_sources.csv"
INVERSE_PENALTY = 10

features, kinds = [], []
with SOURCES.open(encoding="utf-8", newline="") as file:
    for row in csv.DictReader(file):
        if row["part"] == "fitted":
            files = open_in_filmed_order(Path(sys.argv[1], row["name"]), photos=True)
            own = [photo.glance.features for photo in glance_at_all(files, Resources()).values()]
            features += own
            kinds += [KINDS.index(row["holds"])] * len(own)

model = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
model.fit(unit_rows(np.array(features, np.float32)), kinds)
weights, biases = model.coef_.astype(np.float32), model.intercept_.astype(np.float32)
np.savez(WEIGHTS_PATH, weights=weights, biases=biases)
print(dict(zip(KINDS, np.bincount(kinds).tolist(), strict=True)))
