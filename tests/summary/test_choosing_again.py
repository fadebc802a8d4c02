"""What one choice leaves for the next, where a caller makes many."""

from dataclasses import replace

import pytest
from footage import scene, write_scenes

import cutdown
from cutdown.core.recall import recalling
from cutdown.editor.rules import Rules
from cutdown.measure import analysis
from cutdown.measure.inspection import frames_to_decode
from cutdown.summary import summarize
from cutdown.summary.settings import SETTINGS


@pytest.fixture
def looked_at(monkeypatch):
    """How many frames each close look decodes, in footage that counts as long."""
    frames, inspect = [], analysis.inspect

    def counting(video, stretches, **more):
        frames.extend(frames_to_decode(video.index, stretch) for stretch in stretches)
        return inspect(video, stretches, **more)

    rules = Rules(later_from_seconds=0, later_allowance_pixels=40 * Rules().least_frame_pixels)
    monkeypatch.setattr(analysis, "inspect", counting)
    monkeypatch.setattr(analysis, "CHEAP_PIXELS", 0)
    monkeypatch.setattr(summarize, "SETTINGS", replace(SETTINGS, editor=rules))
    return frames


def test_a_second_choice_looks_only_at_a_little_that_is_new(tmp_path, looked_at):
    video = write_scenes(tmp_path / "v.mp4", [(scene(n), 2.6) for n in range(12)])
    cutdown.summarize(video, length="20s")
    assert sum(looked_at) > 120
    with recalling({}):
        cutdown.summarize(video, length="5s")
        looked_at.clear()
        assert cutdown.summarize(video, length="20s").duration_seconds > 16
    assert 0 < sum(looked_at) <= 40
