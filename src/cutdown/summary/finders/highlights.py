"""The highlights of edited video and of screens, by the learned score and by bursts of sound."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutdown.core.arrays import Array, ranks, standardize
from cutdown.editor.moment import Moment
from cutdown.measure.analysis import Analysis
from cutdown.measure.loudness import bursts
from cutdown.rs_sum.surprise import surprise_scores
from cutdown.summary.finders.request import Request
from cutdown.summary.finders.windows import windows, with_appeal
from cutdown.summary.frame_cues import cues
from cutdown.summary.importance import learned_scores
from cutdown.summary.methods import RESTORATIVE_WEIGHT, Auto


def find(recordings: Sequence[Analysis], request: Request) -> list[Moment]:
    if not request.other_seconds:
        return [moment for analysis in recordings for moment in _highlights(analysis, request)]
    # Highlights are ranked within their video, so their appeal sets them among other footage.
    return [
        replace(moment, worth=moment.worth * (moment.appeal or 0))
        for analysis in recordings
        for moment in with_appeal(analysis, _highlights(analysis, request))
    ]


def _highlights(analysis: Analysis, request: Request) -> list[Moment]:
    samples, settings = analysis.samples, request.settings.highlights
    own_cues = cues(samples.seconds, samples.features, samples.thumbnails)
    seen = ranks(importance(analysis, request, own_cues))
    seen = seen * np.where(samples.still, settings.still_share, 1)
    heard = settings.burst_worth * bursts(analysis.power, samples.seconds)
    return windows(analysis, request, settings.least_worth + seen + heard)


def importance(analysis: Analysis, request: Request, own_cues: Array) -> Array:
    """Each sample's learned score, standardised within its video."""
    method, samples = request.method_for(analysis), analysis.samples
    assert isinstance(method, Auto)
    scores = learned_scores(method.predict, samples.seconds, samples.features, own_cues)
    if method.reconstructor:
        surprise = surprise_scores(method.reconstructor, samples.seconds, samples.features)
        scores += RESTORATIVE_WEIGHT * standardize(surprise)
    return scores
