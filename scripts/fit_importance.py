"""Rebuilds the shipped importance model: python scripts/fit_importance.py TVSUM_FOLDER"""

import sys
from pathlib import Path

import numpy as np

from cutdown.evaluation.summary_data import load_dataset
from cutdown.models.runtime import SHIPPED
from cutdown.summary.importance import mean_features, model_inputs
from cutdown.training.export import sealed
from cutdown.training.summary.importance import export_importance, fit_importance

dataset = load_dataset("tvsum", Path(sys.argv[1]))
videos = dataset.videos.values()
inputs = [model_inputs(video.features, video.cues) for video in videos]
gists = np.array([mean_features(video.features) for video in videos])
fit = fit_importance(inputs, gists, [video.consensus for video in videos])
provenance = {"data": "TVSum (Song et al., CVPR 2015)", "videos": len(videos)}
model = export_importance(fit, dataset.features, provenance)
(SHIPPED / "importance.onnx").write_bytes(sealed(model))
print(f"Fitted on {len(videos)} videos with penalty {fit.penalty}")
