"""From lists of videos to the tracks that a model learns from."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from cutdown.action import tennis
from cutdown.action.classify import for_each_clip
from cutdown.action.features import Features, FeatureSet, analyse
from cutdown.action.parts import read_tracks
from cutdown.action.recognizer import Recognizer
from cutdown.action.tracks import Track
from cutdown.core.arrays import Array, spread
from cutdown.core.errors import CutdownError, check_choice
from cutdown.measure.analysis import Analysis, Resources
from cutdown.models.backbone import canonical
from cutdown.training.action.corrections import event_tracks
from cutdown.training.action.labelled import LabelledClip
from cutdown.training.action.marks import MarkedFile
from cutdown.training.action.scenes import scene_groups, scene_signature
from cutdown.training.action.training_set import Mark, MarkedVideo, TrainingSet

log = logging.getLogger(__name__)

_POSE = FeatureSet(pose=True, backbone=None)
_NOTHING = FeatureSet(pose=False, backbone=None)
_TRIAL_CLIPS, _LEAST_SHARE_WITH_PEOPLE = 10, 0.8
_LEAST_BACKGROUND_SECONDS = 0.9


def choose_features(
    features: Features | None, backbone: str, clips: list[LabelledClip], resources: Resources
) -> FeatureSet:
    """Unless told: pose if nearly all of a few clips show a person, since it suits new places."""
    if features is None:
        features = "pose" if _show_people(clips, resources) else "appearance"
        log.info("Using %s features", features)
    check_choice("`features`", features, get_args(Features))
    return FeatureSet(features != "appearance", None if features == "pose" else canonical(backbone))


def _show_people(clips: list[LabelledClip], resources: Resources) -> bool:
    if clips[0].event:
        return clips[0].event.player is not None
    paths = [clips[number].path for number in spread(len(clips), _TRIAL_CLIPS)]
    found = for_each_clip(paths, _POSE, _POSE.read_clip, resources)
    people = [track is not None for track in found if not isinstance(track, CutdownError)]
    return sum(people) >= _LEAST_SHARE_WITH_PEOPLE * len(people)


def gather(
    clips: list[LabelledClip],
    features: FeatureSet,
    resources: Resources,
    *,
    base: Recognizer | None = None,
    left_handed: bool = False,
) -> tuple[TrainingSet, list[LabelledClip]]:
    """The training set, and the clips that gave it. The labels of `base` keep their numbers."""
    known, folder = base.labels if base else [], clips[0].path.parent
    clips = _without_guesses(clips, known)
    found: Iterable[list[Track] | CutdownError]
    if events := [clip.event for clip in clips if clip.event]:
        found = event_tracks(events, features, resources, base, left_handed)
    else:

        def read(analysis: Analysis) -> list[Track]:
            return [
                view.mirrored() if left_handed else view for view in features.read_views(analysis)
            ]

        found = for_each_clip([clip.path for clip in clips], features, read, resources)
    views, used = [], []
    for clip, own in zip(clips, found, strict=True):
        if isinstance(own, CutdownError):
            log.warning("Skipped %s", own)
        elif not own:
            log.warning("Skipped %s: no player found", clip.name)
        else:
            views.append(own)
            used.append(clip)
    folded = {label.casefold() for label in known}
    labels = known + sorted({clip.label for clip in used if clip.label.casefold() not in folded})
    if len(labels) < 2 or not used:
        raise CutdownError(f"{folder}: training needs usable clips of at least two labels")
    numbers = {label.casefold(): number for number, label in enumerate(labels)}
    answers = np.array([numbers[clip.label.casefold()] for clip in used])
    distant = [own[-1] for own in views] if features.pose else None
    return TrainingSet([own[0] for own in views], answers, labels, features, distant), used


def _without_guesses(clips: list[LabelledClip], known: list[str]) -> list[LabelledClip]:
    """A side alone, as in earlier releases' cuts, is doubt between labels and not one of them."""
    finer = [label for label in (*known, *(c.label for c in clips)) if label not in tennis.SIDES]
    doubts = {side for side in tennis.SIDES if tennis.on_side(side, finer).any()} - set(known)
    for side in sorted(doubts):
        if count := sum(clip.label == side for clip in clips):
            log.warning("Skipped the clips labelled %s (%d): name their strokes", side, count)
    return [clip for clip in clips if clip.label not in doubts]


def check_one_label_each(data: TrainingSet, clips: list[LabelledClip]) -> None:
    """Copies are told by what the model sees, as a label may be written inside each file."""
    firsts: dict[int, LabelledClip] = {}
    for track, clip in zip(data.clips, clips, strict=True):
        first = firsts.setdefault(track.content_hash(), clip)
        if first.label != clip.label:
            raise CutdownError(
                f"{clip.name}: is the same clip as {first.name}, but has two labels, "
                f"{clip.label} and {first.label}; remove the wrong one"
            )


def groups_of(clips: list[LabelledClip], resources: Resources) -> Array:
    """Each clip's group: the one given, or else its scene."""
    names = [clip.group for clip in clips]
    if not all(names):
        paths = [clip.path for clip in clips]
        signatures = np.array(list(for_each_clip(paths, _NOTHING, scene_signature, resources)))
        scenes = scene_groups(signatures).tolist() if len(clips) > 1 else [0]
        # A clip without a group joins that of a clip from its scene, if any has one.
        named = {scene: name for scene, name in zip(scenes, names, strict=True) if name}
        names = [
            name or named.get(scene, f"\0scene {scene}")
            for name, scene in zip(names, scenes, strict=True)
        ]
    return np.unique(np.array(names), return_inverse=True)[1]


def with_footage(
    data: TrainingSet, marked: Sequence[MarkedFile], background: list[Path], resources: Resources
) -> TrainingSet:
    """Add continuous footage: some with its actions marked, and some with none."""
    spelled = [file._replace(marks=_spelled(file, data.labels)) for file in marked]
    videos = [_marked_video(file, data.features, resources) for file in spelled]
    tracks = []

    def read(analysis: Analysis) -> list[Track]:
        return read_tracks(analysis, data.features, "near")

    for found in for_each_clip(background, data.features, read, resources):
        if isinstance(found, CutdownError):
            log.warning("Skipped %s", found)
        else:
            tracks += [t for t in found if t.duration_seconds >= _LEAST_BACKGROUND_SECONDS]
    return replace(data, marked=videos, background=tracks)


def _spelled(file: MarkedFile, labels: list[str]) -> list[Mark]:
    """With each label as the model has it."""
    sides = [side for side in tennis.SIDES if tennis.on_side(side, labels).any()]
    known = {label.casefold(): label for label in (*sides, *labels)}
    for mark in file.marks:
        if mark.label.casefold() not in known:
            raise CutdownError(
                f"{file.path}: is marked {mark.label!r} at {mark.seconds:g} s, but no clip has "
                f"that label; use {', '.join(labels)}"
            )
    return [mark._replace(label=known[mark.label.casefold()]) for mark in file.marks]


def _marked_video(file: MarkedFile, features: FeatureSet, resources: Resources) -> MarkedVideo:
    analysis = analyse(file.path, resources)
    if (last := max(mark.seconds for mark in file.marks)) > analysis.duration_seconds:
        raise CutdownError(
            f"{file.path}: is marked at {last:g} s, but ends at {analysis.duration_seconds:.1f} s"
        )
    width, height = analysis.video.source.size
    tracks = read_tracks(analysis, features, "far")
    return MarkedVideo(*file, tracks, width / height)
