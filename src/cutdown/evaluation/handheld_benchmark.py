"""`cutdown benchmark handheld`: the editor's own cuts of home video, against people's choices."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, ranks
from cutdown.core.errors import CutdownError
from cutdown.core.report import Cell, Table
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import DEFAULT_SHARE, Span
from cutdown.editor.choose import choose
from cutdown.editor.edges import clip_edges
from cutdown.editor.fit import fit
from cutdown.editor.place import place
from cutdown.editor.prepare import on_frames
from cutdown.editor.rules import Rules
from cutdown.evaluation.intervals import margin_95
from cutdown.evaluation.summary_data import RatedVideo, default_splits, load_dataset
from cutdown.measure.subject_motion import Motion
from cutdown.models.runtime import Device
from cutdown.summary.finders.handheld import Curves, action_moments, view_worths
from cutdown.summary.finders.windows import clip_count, clip_seconds, scored
from cutdown.summary.frame_cues import CUES
from cutdown.summary.importance import label_free_scores
from cutdown.summary.settings import SETTINGS
from cutdown.summary.similarity.pictures import PictureSimilarity, Views
from cutdown.summary.similarity.spread import Day, Spread
from cutdown.summary.summarize import summarize
from cutdown.training.summary.feature_file import open_h5
from cutdown.video.edges import Edges

_TYPICAL_SUBJECT_MOTION = 0.02
"""SumMe's flow is scaled within each video, so its median is set to that of real footage."""
_EVEN_PHASES = 10


class CueChoice(NamedTuple):
    """What the training folds choose."""

    cues: tuple[str, ...]
    uses_flow: bool

    def __str__(self) -> str:
        return " + ".join([*self.cues, "flow"] if self.uses_flow else self.cues)


_CUE_CHOICES = [
    CueChoice(cues, uses_flow)
    for count in range(1, len(CUES) + 1)
    for cues in combinations(CUES, count)
    for uses_flow in (False, True)
]


def benchmark_handheld(data: Path, *, device: Device = "auto") -> list[Table]:
    """`data` holds `summe/`, with its features and `motion.npz`, and videos in `handheld/`."""
    if not (data / "summe" / "motion.npz").is_file():
        raise CutdownError(f"{data}: has no summe/motion.npz")
    dataset = load_dataset("summe", data / "summe")
    with open_h5(dataset.path) as file:
        names = {key: file[key]["video_name"].asstr()[()] for key in file}
    with np.load(data / "summe" / "motion.npz") as stored:
        flows = {key: stored[name] for key, name in names.items()}
    scores = {
        key: [_mean_f(video, _edited(video, flows[key], choice)) for choice in _CUE_CHOICES]
        for key, video in dataset.videos.items()
    }
    held_out, chosen = [], []
    for train, test in default_splits(dataset)["disjoint"]:
        best = int(np.mean([scores[key] for key in train], axis=0).argmax())
        held_out += [scores[key][best] for key in test]
        chosen.append(str(_CUE_CHOICES[best]))
    rows = [_row("all of SumMe, from features and flow", list(dataset.videos.values()), held_out)]
    shipped = _CUE_CHOICES.index(CueChoice(SETTINGS.handheld.home_cues, uses_flow=True))
    own_scores = [each[shipped] for each in scores.values()]
    rows.append(_row("the same, with Cutdown's cues", list(dataset.videos.values()), own_scores))
    for key, name in names.items():
        if (path := data / "handheld" / f"{name}.mp4").exists():
            clips = summarize(path, device=device).clips
            spans = [(clip.start_seconds, clip.end_seconds) for clip in clips]
            rows.append(_row(name, [dataset.videos[key]], [_mean_f(dataset.videos[key], spans)]))
    notes = [
        "Mean F against each person, for cuts of 15%. ±: 95% interval over videos.",
        f"The training folds chose: {'; '.join(chosen)}.",
    ]
    return [Table("Home video", rows, notes)]


def _edited(video: RatedVideo, flow: Array, choice: CueChoice) -> list[Span]:
    """The handheld finder and the editor, with whole-frame flow for the subject's motion."""
    source, rules, seconds = Path(), Rules(), video.seconds
    frame_seconds = _frame_seconds(video)
    duration = float(frame_seconds[-1])
    budget = DEFAULT_SHARE * duration
    subject = flow[np.minimum(video.picks, len(flow) - 1)]
    subject = subject * _TYPICAL_SUBJECT_MOTION / max(float(np.median(subject)), 1e-6)
    nothing = np.zeros(len(seconds))
    cues = video.cues[:, [CUES.index(cue) for cue in choice.cues]]
    curves = Curves(
        Motion(seconds, camera=nothing, subject=subject if choice.uses_flow else nothing),
        # The appeal model cannot read SumMe's features, so the cues stand in for it.
        appeal=ranks(label_free_scores(seconds, cues)),
        interest=np.ones(len(seconds)),
        credence=np.ones(len(seconds)),
        burst=nothing,
    )
    bounds = np.append(seconds, duration)
    spans = [
        (start, min(duration, start + clip_seconds(budget, SETTINGS.windows)))
        for start in seconds.tolist()
    ]
    moments = action_moments(source, curves, duration, SETTINGS.handheld)
    moments += scored(
        source, spans, bounds, view_worths(curves, SETTINGS.handheld), SETTINGS.windows
    )
    frames = Edges(frame_seconds[:-1], frame_seconds[1:])
    edges = clip_edges(frames, duration, SpanSet(), np.zeros((0, 2)), None, rules)
    offers = [placed for m in moments if (placed := place(on_frames(m, frames), edges, rules))]
    views = Views(bounds, video.features, None, nothing > 0, nothing, coverage_weight=0)
    count = clip_count(budget, SETTINGS.windows)
    day = Day({source: 0}, turn_seconds=budget, period_seconds=duration / count)
    spread = Spread(PictureSimilarity.of({source: views}, count), day, SETTINGS.handheld, 1)
    chosen = choose([replace(offer, appeal=1) for offer in offers], spread, budget, rules)
    clips = fit(chosen, {source: edges}, budget, rules)
    return [(clip.start_seconds, clip.end_seconds) for clip in clips]


def _row(name: str, videos: Sequence[RatedVideo], scores: list[float]) -> dict[str, Cell]:
    return {
        "footage": name,
        "Cutdown": float(np.mean(scores)),
        "±": margin_95(np.array(scores)) if len(scores) > 1 else None,
        "evenly spaced": float(np.mean([_even_f(video) for video in videos])),
        "one person": float(np.mean([_people_f(video) for video in videos])),
    }


def _frame_seconds(video: RatedVideo) -> Array:
    """Each frame's time, and then the video's end."""
    return np.asarray(np.arange(video.frame_count + 1) * video.seconds[1] / video.picks[1])


def _mean_f(video: RatedVideo, spans: list[Span]) -> float:
    chosen, frame_seconds = np.zeros(video.frame_count, bool), _frame_seconds(video)
    for span in spans:
        chosen[slice(*frame_seconds.searchsorted(span))] = True
    return _f_against(chosen, video.user_summaries)


def _f_against(chosen: Array, people: Array) -> float:
    overlaps = (people & chosen).sum(axis=1)
    return float(np.mean(2 * overlaps / np.maximum(1, chosen.sum() + people.sum(axis=1))))


def _even_f(video: RatedVideo) -> float:
    """Averaged over where the first clip falls."""
    duration = float(_frame_seconds(video)[-1])
    count = round(clip_count(DEFAULT_SHARE * duration, SETTINGS.windows))
    period = duration / count
    phases = np.linspace(0, 1 - DEFAULT_SHARE, _EVEN_PHASES)
    starts = (phases[:, None] + np.arange(count)) * period
    cuts = [[(start, start + DEFAULT_SHARE * period) for start in own] for own in starts.tolist()]
    return float(np.mean([_mean_f(video, spans) for spans in cuts]))


def _people_f(video: RatedVideo) -> float:
    people = video.user_summaries
    others = (np.delete(people, person, axis=0) for person in range(len(people)))
    return float(np.mean([*map(_f_against, people, others)]))
