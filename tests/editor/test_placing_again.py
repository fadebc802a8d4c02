"""After a look, only the moments near what it found are placed again. The rest must not care."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutdown.core.spanset import SpanSet
from cutdown.editor.edges import clip_edges
from cutdown.editor.moment import FILLER, Moment
from cutdown.editor.place import horizon, place
from cutdown.editor.rules import Rules
from cutdown.measure.analysis import Analysis
from cutdown.measure.inspection import Findings
from cutdown.video.edges import edges_of
from cutdown.video.opening import open_video

RULES = Rules()
TIMES = st.lists(st.integers(1, 998).map(lambda frame: frame / 25), max_size=2, unique=True)
PHRASES = np.array([(3, 9.5), (21, 22), (30, 37)])


@pytest.fixture(scope="module")
def analysis(scenes_video):
    return Analysis(open_video(scenes_video))


@given(TIMES, TIMES, st.booleans(), st.booleans(), st.floats(1, 6))
def test_a_moment_beyond_the_horizon_keeps_its_place(
    analysis, cuts, black, copy, exhausted, seconds
):
    frames = edges_of(analysis.video, copy=copy)
    shots = replace(analysis.evidence.shots, looked_at=SpanSet())
    before = replace(analysis.evidence, shots=shots, exhausted=exhausted)
    looks = [(round(25 * time) - 1, round(25 * time) + 2) for time in cuts]
    found = Findings(np.array(cuts), np.zeros((0, 2)), np.array(black), np.zeros(0))
    earlier, later = (
        clip_edges(frames, 40, SpanSet(), PHRASES, evidence, RULES)
        for evidence in (before, before.after_looking(looks, found))
    )
    changed = later.differences(earlier, RULES)
    for start in np.arange(0, 40 - seconds, 0.6).tolist():
        moment = Moment(Path(), (start, start + seconds), (start, start + 0.5), 1, FILLER)
        if not changed.inside(horizon(moment, later, RULES)):
            assert place(moment, later, RULES) == place(moment, earlier, RULES)
