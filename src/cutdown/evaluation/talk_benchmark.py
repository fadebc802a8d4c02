"""How much of the speech that each method chooses is marked as belonging in a summary."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError
from cutdown.core.progress import stage
from cutdown.core.report import Cell, Table
from cutdown.core.spanset import SpanSet
from cutdown.editor.choose import choose
from cutdown.editor.rules import Rules
from cutdown.evaluation.intervals import STANDARD_ERRORS_95
from cutdown.evaluation.talk_data import load_lectures, load_meetings, load_panels
from cutdown.models.runtime import Device
from cutdown.speech.meaning import read_meanings
from cutdown.speech.text import split_words
from cutdown.summary.finders.talk.proposals import Talk, propose
from cutdown.summary.similarity.speech import SpeechSimilarity
from cutdown.training.talk import MarkedTalk

_LENGTH_SHARE = 0.15
_RANDOM_RUNS = 20
_BASELINE = "longest first, in words"
_NOTES = [
    "Each figure is the share of the chosen speech that is marked, at 15% of the length, as a mean",
    "over the talks. 'sentences' takes the best-scored ones. 'cut' counts all that is heard in",
    "the cut: what a passage leans on, and others who speak meanwhile. 'lead' is over longest",
    "first in words, with its 95% interval.",
]


def benchmark_ami(data: Path, *, device: Device = "auto") -> list[Table]:
    """The shipped scorer was fitted on the training meetings, so they are left out."""
    splits = load_meetings(data)
    if not splits["test"]:
        raise CutdownError(f"{data}: has no meetings of the split 'test'")
    names = [name for name in ("validation", "test") if splits[name]]
    return [compare_methods(f"AMI, {name} meetings", splits[name], device) for name in names]


def benchmark_vcsum(data: Path, *, device: Device = "auto") -> list[Table]:
    """The shipped scorer was fitted on the development meetings, so give it the test meetings."""
    meetings = load_panels(data)
    if not meetings:
        raise CutdownError(f"{data}: has no meetings")
    return [compare_methods("VCSum meetings", meetings, device)]


def benchmark_vtssum(data: Path, *, device: Device = "auto") -> list[Table]:
    lectures = load_lectures(data)
    if not lectures:
        raise CutdownError(f"{data}: has no labelled lectures")
    return [compare_methods("VT-SSum lectures", lectures, device)]


def compare_methods(title: str, talks: Sequence[MarkedTalk], device: Device = "auto") -> Table:
    shares = defaultdict(list)
    with stage(title, len(talks)) as advance:
        for talk in talks:
            for method, pair in _shares(talk, device).items():
                shares[method].append(pair)
            advance(1)
    rows = []
    for method, pairs in shares.items():
        row: dict[str, Cell] = {"method": method}
        leads = np.array(pairs) - shares[_BASELINE]
        for column, name in enumerate(("sentences", "cut")):
            margin = STANDARD_ERRORS_95 * leads[:, column].std() / np.sqrt(max(1, len(talks) - 1))
            row[name] = float(np.mean(pairs, axis=0)[column])
            row[f"{name}: lead"] = f"{leads[:, column].mean():+.3f} ± {margin:.3f}"
        rows.append(row)
    return Table(f"{title} ({len(talks)})", rows, _NOTES)


def _shares(marked_talk: MarkedTalk, device: Device) -> dict[str, Array]:
    """For each method, the marked share of its best sentences, and of its cut."""
    sentences, marked, slide_seconds = marked_talk
    duration = max(sentence.end_seconds for sentence in sentences)
    budget = _LENGTH_SHARE * duration
    plain = Talk(sentences, duration, np.column_stack([slide_seconds, slide_seconds]))
    full = plain.with_meanings(partial(read_meanings, device=device))
    durations = np.diff(plain.spans)[:, 0]

    def of_ranking(scores: Array) -> Array:
        chosen = _best_within(scores, durations, budget)
        heard = _heard_seconds(plain.spans, SpanSet(plain.spans[chosen].tolist()))
        return np.array([_marked_share(durations * chosen, marked), _marked_share(heard, marked)])

    def of_finder(talk: Talk) -> Array:
        moments = propose(talk, budget)
        cut = choose(moments, SpeechSimilarity.of(moments), budget, Rules())
        heard = _heard_seconds(talk.spans, SpanSet([moment.core for moment in cut]))
        return np.array([of_ranking(talk.scores)[0], _marked_share(heard, marked)])

    draws = np.random.default_rng(0).random((_RANDOM_RUNS, len(sentences)))
    shares = {
        "random": np.mean([of_ranking(draw) for draw in draws], axis=0),
        "longest first, in seconds": of_ranking(durations),
        _BASELINE: of_ranking(np.array([len(split_words(text)) for text in plain.texts])),
        "talk, without the sentence model": of_finder(plain),
    }
    if len(slide_seconds):
        shares["talk, without the slides"] = of_finder(replace(full, slides=np.zeros((0, 2))))
    return shares | {"talk": of_finder(full)}


def _best_within(scores: Array, durations: Array, budget_seconds: float) -> Array:
    """Whether each sentence is taken, best first, until the next would overrun the budget."""
    order = np.argsort(-scores, kind="stable")
    chosen = np.zeros(len(scores), bool)
    chosen[order[np.cumsum(durations[order]) <= budget_seconds]] = True
    return chosen


def _heard_seconds(spans: Array, cut: SpanSet) -> Array:
    starts, ends = np.array(list(cut)).reshape(-1, 2).T
    overlaps = np.minimum(spans[:, 1:], ends) - np.maximum(spans[:, :1], starts)
    return np.asarray(overlaps.clip(0).sum(axis=1))


def _marked_share(seconds: Array, marked: Array) -> float:
    return float(seconds @ marked / max(seconds.sum(), 1e-9))
