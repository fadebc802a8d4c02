"""The moments whose pictures show a subject.

SigLIP's own scores cannot be compared between pictures: a blur fits everything a little, and a
clear picture fits its neighbours in meaning. So a picture is judged by its *margin*: how much
better it fits the subject than it fits all but a few of some everyday subjects.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cutdown.arrays import Array
from cutdown.measure.analysis import Analysis
from cutdown.measure.evidence import Evidence
from cutdown.measure.subjects import Subjects, embed_subjects, read_subjects
from cutdown.spanset import SpanSet
from cutdown.summary.finders.about.match import LEAST_MARGIN, LENIENCE, Sighting
from cutdown.summary.finders.about.spans import Framing
from cutdown.summary.finders.request import Request
from cutdown.summary.rules import Rules
from cutdown.video.edges import can_copy, edges_of

_CONTINUING_MARGIN = 2.5
"""A moment goes on for as long as its pictures keep this margin..."""
_MOST_BELOW_PEAK = 4.0
"""...and stay this near the best in their video."""
_DISTANCE_COST = 4.0
"""What a sample loses of its exemplar's margin, for each unit of distance between them."""
_MOST_CARD_MARGIN = 4.0
"""SigLIP reads, so a title that names the subject would otherwise be its best moment."""
_FULL_WORTH_MARGIN = 15.0
_HIGH_THOROUGHNESS = 3


def find_sightings(
    analysis: Analysis, request: Request, *, quantized: bool = True
) -> list[Sighting]:
    # Samples must not depend on what else is joined, or a larger folder would read all again.
    if analysis.footage_seconds not in (None, analysis.duration_seconds):
        analysis = replace(analysis, footage_seconds=None)
    options = request.options
    queries = embed_subjects(options.about, cache=analysis.resources.cache)
    thoroughness = _HIGH_THOROUGHNESS if options.sensitivity == "high" else 1
    subjects = read_subjects(analysis, thoroughness=thoroughness, quantized=quantized)
    framing = _framing(analysis)  # even if nothing matches, so that the next question reads nothing
    sightings = []
    for label, query in zip(options.about, queries, strict=True):
        margins = (
            _sample_margins(subjects, query, analysis.evidence) + LENIENCE[options.sensitivity]
        )
        # With a length, the best shots of a long match compete by themselves.
        for samples in _matching_samples(
            margins, framing, by_shot=request.budget_seconds is not None
        ):
            if whole := framing.whole(samples):
                peak = samples.start + int(margins[samples].argmax())
                core = framing.core(whole, float(analysis.samples.seconds[peak]))
                typical = (margins[peak] + margins[samples].mean()) / 2
                worth = float(np.clip(typical / _FULL_WORTH_MARGIN, 0.01, 1))
                margin = float(margins[peak])
                sightings.append(
                    Sighting(analysis.path, whole, core, worth, "match", label=label, margin=margin)
                )
    return sightings


def _framing(analysis: Analysis) -> Framing:
    video = analysis.video
    is_worth_copying = can_copy(video) and analysis.pixels > Rules().thorough_pixels
    copy_edges = edges_of(video, copy=True) if is_worth_copying else None
    return Framing(analysis.evidence.shots, SpanSet(analysis.phrases.tolist()), copy_edges)


def _sample_margins(subjects: Subjects, query: Array, evidence: Evidence) -> Array:
    margins = subjects.margins(query)[subjects.exemplar_of] - _DISTANCE_COST * subjects.distances
    cards, black = evidence.junk_samples["card"], evidence.junk_samples["black"]
    margins[cards] = np.minimum(margins[cards], _MOST_CARD_MARGIN)
    margins[black] = np.minimum(margins[black], 0)
    return np.asarray(margins)


def _matching_samples(margins: Array, framing: Framing, *, by_shot: bool) -> Iterator[slice]:
    matching = margins >= max(_CONTINUING_MARGIN, margins.max() - _MOST_BELOW_PEAK)
    for stretch in framing.stretches(matching):
        for samples in framing.by_shot(stretch) if by_shot else [stretch]:
            if margins[samples].max() >= LEAST_MARGIN:
                yield samples
