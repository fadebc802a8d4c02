"""Rebuilds the shipped importance model: python scripts/fit_importance.py TVSUM_FOLDER"""

import sys
from pathlib import Path

import numpy as np

from cutdown.evaluation.summary_data import load_dataset
from cutdown.models.runtime import SHIPPED
from cutdown.summary.importance import gist_of, model_inputs
from cutdown.training.summary.importance import fit_importance, save_importance

dataset = load_dataset("tvsum", Path(sys.argv[1]))
videos = dataset.videos.values()
inputs = [model_inputs(video.features, video.cues) for video in videos]
fit = fit_importance(
    inputs,
    np.array([gist_of(video.features) for video in videos]),
    [video.consensus for video in videos],
)
provenance = {"data": "TVSum (Song et al., CVPR 2015)", "videos": len(videos)}
save_importance(fit, SHIPPED / "importance.onnx", dataset.features, provenance)
print(f"Fitted on {len(videos)} videos with penalty {fit.penalty}")
