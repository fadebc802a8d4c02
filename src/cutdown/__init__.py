"""Cutdown turns long video into the part worth watching.

Names load on first use, so that importing the package, and `cutdown --help`, cost nothing.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cutdown.core.errors import Cancelled, CutdownError, UsageError, require_extra

# ONNX Runtime reads this once, when it is imported, and would otherwise report to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# The hub's client would describe this machine when timm fetches a backbone through it.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from cutdown.action.classify import Prediction, classify
    from cutdown.action.spot import spot
    from cutdown.batch.process import process
    from cutdown.core.cut import Chapter, Clip, Cut, Event, Music, Sentence, Voice
    from cutdown.core.progress import Progress
    from cutdown.evaluation.benchmark import benchmark
    from cutdown.models.inventory import add_model, list_models
    from cutdown.summary.summarize import summarize
    from cutdown.training.action.historical_lstm import HistoricalLSTM
    from cutdown.training.action.train import train
    from cutdown.training.summary.feature_file import extract_features
    from cutdown.training.summary.pretrain import pretrain

__all__ = [
    "Cancelled",
    "Chapter",
    "Clip",
    "Cut",
    "CutdownError",
    "Event",
    "HistoricalLSTM",
    "Music",
    "Prediction",
    "Progress",
    "Sentence",
    "UsageError",
    "Voice",
    "add_model",
    "benchmark",
    "classify",
    "extract_features",
    "list_models",
    "pretrain",
    "process",
    "spot",
    "summarize",
    "train",
]

_HOMES = {
    "Chapter": "core.cut",
    "Music": "core.cut",
    "Voice": "core.cut",
    "Clip": "core.cut",
    "Cut": "core.cut",
    "Event": "core.cut",
    "HistoricalLSTM": "training.action.historical_lstm",
    "Prediction": "action.classify",
    "Progress": "core.progress",
    "Sentence": "core.cut",
    "add_model": "models.inventory",
    "benchmark": "evaluation.benchmark",
    "classify": "action.classify",
    "extract_features": "training.summary.feature_file",
    "list_models": "models.inventory",
    "pretrain": "training.summary.pretrain",
    "process": "batch.process",
    "spot": "action.spot",
    "summarize": "summary.summarize",
    "train": "training.action.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cutdown' has no attribute {name!r}")
    if _HOMES[name].startswith(("training", "evaluation")):
        require_extra("train", name)
    return getattr(import_module(f"cutdown.{_HOMES[name]}"), name)
