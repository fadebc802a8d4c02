"""`cutdown benchmark rallies`: the shipped recipe on matches and scenes that it did not learn."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.action import tennis
from cutdown.action.candidates import Candidate
from cutdown.action.classify import for_each_clip
from cutdown.action.events import Decoded, decode, find_events
from cutdown.action.features import FeatureSet, analyse
from cutdown.action.recognizer import Recognizer, load_recognizer
from cutdown.core.arrays import Array
from cutdown.core.cut import Event
from cutdown.core.errors import CutdownError
from cutdown.core.report import Cell, Table
from cutdown.evaluation.action_joined import joined_counts
from cutdown.evaluation.action_scores import count, scores, with_interval
from cutdown.measure.analysis import Analysis, Resources
from cutdown.models.runtime import Device
from cutdown.training.action import dataset
from cutdown.training.action.labelled import LabelledClip, read_labelled
from cutdown.training.action.marks import MarkedFile, read_marks
from cutdown.training.action.matching import TOLERANCE_SECONDS, judge
from cutdown.training.action.supervised import PRESETS, fit_actions
from cutdown.training.action.tables import read_rows
from cutdown.training.action.training_set import Mark, MarkedVideo
from cutdown.training.action.validation import HeldOut, calibrate, cross_validate, make_folds

log = logging.getLogger(__name__)

_CLIPS, _MARKS = "tennis/clips", "tennis/rallies/strokes.csv"
_PICKLEBALL_MARKS, _PICKLEBALL_VIDEOS = "real/pickleball_strokes.csv", "real/racket"
# scripts/train_tennis.sh has the same background, and learns the same pickleball clips.
_GRADED_PICKLEBALL = [f"pickleball_{number}.mp4" for number in (5, 10, 20, 22)]
# TVSum is numbered five videos to a category.
_BACKGROUND = [*(f"tvsum/videos/video_{n}.mp4" for n in range(1, 26)), "videos/people_indoors.mp4"]
_UNSEEN = [f"tvsum/videos/video_{n}.mp4" for n in range(26, 51)]
_FILLERS = ["videos/tears_of_steel.webm", "videos/car_park.mp4", "videos/big_buck_bunny.mp4"]

_CHOOSING_FOLDS = 3
"""The first so many chose the model's recipe, so the others are also graded apart."""
_GUESS_SECONDS = 2.7
"""The usual time between two strokes of one player."""
_CONFIDENCE_BOUNDS = (0, 0.7, 0.9, 1.001)


class _Reading(NamedTuple):
    """A held-out video, as its fold's model saw it."""

    video: MarkedVideo
    candidates: list[Candidate]
    recognizer: Recognizer

    def decoded(self, *, alone: bool = False) -> Decoded:
        """`alone` leaves the far player out, as `player="near"` does."""
        candidates = [each for each in self.candidates if not alone or each.player == "near"]
        return decode(self.recognizer, candidates, self.video.path)


def benchmark_rallies(
    data: Path, *, folds: int | None = None, epochs: int | None = None, device: Device = "auto"
) -> list[Table]:
    """`data` holds tennis/clips, tennis/rallies, tvsum/videos and videos; and may hold real."""
    for name in (_CLIPS, _MARKS, *_BACKGROUND, *_UNSEEN, *_FILLERS):
        if not (data / name).exists():
            raise CutdownError(f"{data}: has no {name}; give the folder that holds every dataset")
    resources, features = Resources(device), FeatureSet(pose=True, backbone=None)
    training, clips = dataset.gather(read_labelled(data / _CLIPS), features, resources)
    rallies, pickleball = read_marks(data / _MARKS), _read_pickleball(data)
    graded = [file for file in pickleball if file.path.name in _GRADED_PICKLEBALL]
    learned = [file for file in pickleball if file not in graded]
    background = [data / name for name in _BACKGROUND]
    training = dataset.with_footage(training, rallies + learned, background, resources)
    groups = dataset.groups_of(clips, resources)
    training = replace(training, groups=groups)
    all_folds = make_folds(training.answers, groups)
    recipe = replace(PRESETS["default"], epochs=epochs)
    trials = cross_validate(
        training, all_folds, lambda part: fit_actions(part, recipe, device).recognizer
    )
    results = _calibrated(list(islice(trials, folds)))
    readings = [
        _Reading(video, found, fold.recognizer)
        for fold in results
        for video, found in fold.videos
        if video.match in {file.match for file in rallies}
    ]
    tested = [[clips[number] for number in test] for _, test in all_folds[:folds]]
    return [
        _strokes_table(readings),
        _confidence_table(readings),
        _clips_table(results, tested, [data / name for name in _FILLERS], resources),
        *([_pickleball_table(graded, resources)] if graded else []),
        _false_strokes_table([data / name for name in _UNSEEN], resources),
    ]


def _read_pickleball(data: Path) -> list[MarkedFile]:
    """Each clip is its own group. Its forehands and backhands are sides, as many are volleys."""
    folder = data / _PICKLEBALL_VIDEOS
    if not folder.is_dir():
        log.warning("%s: is not there, so pickleball is neither learned nor graded", folder)
        return []
    files: dict[Path, MarkedFile] = {}
    for row in read_rows(data / _PICKLEBALL_MARKS, ("video", "contact_seconds", "label")):
        path, label = folder / row.video.name, row.cells["label"]
        mark = Mark("near", float(row.cells["contact_seconds"]), tennis.as_side(label), False)
        files.setdefault(path, MarkedFile(path, f"video {path.stem}", [])).marks.append(mark)
    return list(files.values())


def _calibrated(results: Sequence[HeldOut]) -> list[HeldOut]:
    """Each fold on the others, so that no match sets its own confidences."""
    calibrated = []
    for fold in results:
        calibration = calibrate([other for other in results if other is not fold])
        calibrated.append(
            fold._replace(recognizer=replace(fold.recognizer, calibration=calibration))
        )
    return calibrated


def _guesses(path: Path, marks: Sequence[Mark]) -> list[Event]:
    """The commonest stroke at the usual pace, from each player in turn."""
    end = max(mark.seconds for mark in marks) + TOLERANCE_SECONDS
    times = np.arange(_GUESS_SECONDS / 2, end, _GUESS_SECONDS / 2).tolist()
    return [
        Event(path, "forehand", 1, time, time, time, "far" if turn % 2 else "near")
        for turn, time in enumerate(times)
    ]


def _strokes_table(readings: Sequence[_Reading]) -> Table:
    both = ("near", "far")
    methods: list[tuple[str, Callable[[_Reading], list[Event]], Sequence[str]]] = [
        ("following the near player", lambda own: own.decoded(alone=True).events, ["near"]),
        ("following both", lambda own: own.decoded().events, both),
        (
            "a forehand at the usual pace",
            lambda own: _guesses(own.video.path, own.video.marks),
            both,
        ),
    ]
    matches = [reading.video.match for reading in readings]
    rows = []
    for method, find, players in methods:
        judged = [(own.video.marks, judge(find(own), own.video.marks)) for own in readings]
        for player in players:
            counts = [count(marks, verdicts, player) for marks, verdicts in judged]
            rows.append({"method": method, "player": player, **scores(counts, matches)})
    notes = [
        f"A stroke is found if its player has an event within {TOLERANCE_SECONDS} s of contact.",
        "A far stroke is rightly named if its side is.",
        "In brackets are 95% intervals, from resampling whole matches.",
    ]
    title = f"Strokes in {len(readings)} videos of {len(set(matches))} matches, each held out"
    return Table(title, rows, notes)


def _confidence_table(readings: Sequence[_Reading]) -> Table:
    counted, doubtful = [], []
    for reading in readings:
        decoded = reading.decoded()
        verdicts = judge(decoded.events, reading.video.marks)
        missed = set(reading.video.marks) - {verdict.mark for verdict in verdicts}
        counted += verdicts
        doubtful += judge(decoded.doubtful, sorted(missed))
    bands = {"doubtful": doubtful}
    for low, high in pairwise(_CONFIDENCE_BOUNDS):
        own = [verdict for verdict in counted if low <= verdict.event.confidence < high]
        bands[f"{low:.1f} to {high:.1f}"] = own
    rows: list[dict[str, Cell]] = [
        {
            "confidence": name,
            "events": len(own),
            "mean": float(np.mean([verdict.event.confidence for verdict in own])),
            "right": float(np.mean([verdict.is_true for verdict in own])),
        }
        for name, own in bands.items()
        if own
    ]
    return Table("Confidence, following both", rows)


def _clips_table(
    results: Sequence[HeldOut],
    tested: Sequence[list[LabelledClip]],
    fillers: list[Path],
    resources: Resources,
) -> Table:
    joined = [
        joined_counts(fold.recognizer, clips, fillers, resources)
        for fold, clips in zip(results, tested, strict=True)
    ]
    parts = {"all": slice(None), "that chose no recipe": slice(_CHOOSING_FOLDS, None)}
    rows: list[dict[str, Cell]] = []
    for name, part in parts.items():
        if not results[part]:
            continue
        scenes = [str(clip.group) for clips in tested[part] for clip in clips]
        answers = np.concatenate([fold.answers for fold in results[part]])
        guesses = np.concatenate([fold.logits.argmax(axis=1) for fold in results[part]])
        rows.append(
            {
                "folds": name,
                **scores([each for counts in joined[part] for each in counts], scenes),
                "classified": _accuracy(guesses == answers, scenes),
                "the commonest label": float(np.bincount(answers).max() / len(answers)),
            }
        )
    notes = ["A stroke is found if an event lies within its clip. Whole scenes are resampled."]
    return Table("Clips of held-out scenes: joined between other footage, and alone", rows, notes)


def _accuracy(is_right: Array, scenes: list[str]) -> str | None:
    return with_interval(is_right, np.ones(len(is_right)), np.array(scenes))


def _pickleball_table(files: Sequence[MarkedFile], resources: Resources) -> Table:
    shipped = load_recognizer(None, resources.device)
    methods: dict[str, Callable[[MarkedFile], list[Event]]] = {
        "the shipped model": lambda own: find_events(analyse(own.path, resources), shipped).events,
        "a forehand at the usual pace": lambda own: _guesses(own.path, own.marks),
    }
    rows: list[dict[str, Cell]] = []
    for method, find in methods.items():
        counts = [count(file.marks, judge(find(file), file.marks)) for file in files]
        rows.append({"method": method, **scores(counts, [file.match for file in files])})
    return Table("Pickleball: other clips of the match that was learned from", rows)


def _false_strokes_table(paths: list[Path], resources: Resources) -> Table:
    shipped = load_recognizer(None, resources.device)

    def strokes_in(analysis: Analysis) -> tuple[int, float]:
        return len(find_events(analysis, shipped).events), analysis.duration_seconds / 60

    counts = []
    for result in for_each_clip(paths, shipped.features, strokes_in, resources):
        if isinstance(result, CutdownError):
            raise result
        counts.append(result)
    strokes, minutes = np.array(counts).T
    row: dict[str, Cell] = {
        "minutes": float(minutes.sum()),
        "false strokes": int(strokes.sum()),
        "a minute": with_interval(strokes, minutes, np.arange(len(paths))),
    }
    return Table("The shipped model on the five TVSum categories that it was not trained on", [row])
