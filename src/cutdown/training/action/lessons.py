"""From labelled clips to the tracks that a model learns from."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import numpy as np

from cutdown.action.classify import for_each_clip
from cutdown.action.tracks import Features, Senses, Track
from cutdown.arrays import Array, spread
from cutdown.errors import CutdownError, check_choice
from cutdown.measure.sampling import frames_every
from cutdown.models.backbone import canonical
from cutdown.models.runtime import Device
from cutdown.training.action.labelled import LabelledClip
from cutdown.training.action.scenes import scene_groups, scene_signature
from cutdown.training.action.supervised import Lessons
from cutdown.video.opening import Video

log = logging.getLogger(__name__)

_POSE = Senses(pose=True, backbone=None)
_NOTHING = Senses(pose=False, backbone=None)


def choose_senses(
    features: Features | None, backbone: str, clips: list[LabelledClip], cache: bool
) -> Senses:
    """Unless told: pose if nearly all of a few clips show a person, since it suits new places."""
    if features is None:
        paths = [clips[number].path for number in spread(len(clips), 10)]
        found = for_each_clip(
            paths, _POSE, lambda video: _POSE.read_clip(video, cache=cache), "cpu"
        )
        people = [track is not None for track in found if not isinstance(track, CutdownError)]
        features = "pose" if sum(people) >= 0.8 * len(people) else "appearance"
        log.info("Using %s features", features)
    check_choice("--features", features, get_args(Features))
    return Senses(features != "appearance", None if features == "pose" else canonical(backbone))


def gather(
    clips: list[LabelledClip], senses: Senses, known: list[str], device: Device, cache: bool
) -> tuple[Lessons, list[LabelledClip]]:
    """The lessons, and the clips that gave them. `known` labels keep their numbers."""

    def read(video: Video) -> Track | None:
        return senses.read_clip(video, "near", device, cache)

    tracks, used = [], []
    paths = [clip.path for clip in clips]
    for clip, found in zip(clips, for_each_clip(paths, senses, read, device), strict=True):
        if isinstance(found, CutdownError):
            log.warning("Skipped %s", found)
        elif not found:
            log.warning("Skipped %s: no player found", clip.path)
        else:
            tracks.append(found)
            used.append(clip)
    numbers = {label.casefold(): number for number, label in enumerate(known)}
    labels = known + sorted({clip.label for clip in used if clip.label.casefold() not in numbers})
    numbers = {label.casefold(): number for number, label in enumerate(labels)}
    if len(labels) < 2 or not used:
        raise CutdownError(f"{paths[0].parent}: training needs usable clips of at least two labels")
    answers = np.array([numbers[clip.label.casefold()] for clip in used])
    return Lessons(tracks, answers, labels, senses), used


def groups_of(clips: list[LabelledClip]) -> Array:
    """Each clip's group: the one given, or else its scene."""
    names = [clip.group for clip in clips]
    if not all(names):
        found = list(for_each_clip([clip.path for clip in clips], _NOTHING, scene_signature, "cpu"))
        scenes = scene_groups(np.array(found)) if len(clips) > 1 else np.zeros(1, int)
        # A clip without a group joins that of a clip from its scene, if any has one.
        named = {scene: name for scene, name in zip(scenes.tolist(), names, strict=True) if name}
        names = [
            name or named.get(s, f"\0scene {s}")
            for name, s in zip(names, scenes.tolist(), strict=True)
        ]
    return np.unique(np.array(names), return_inverse=True)[1]


def background_tracks(
    paths: Iterable[Path], senses: Senses, device: Device, cache: bool
) -> list[Track]:
    def read(video: Video) -> list[Track]:
        return senses.read(video, frames_every(video.index, 0.1), "near", device, cache)

    tracks = []
    for found in for_each_clip(list(paths), senses, read, device):
        if isinstance(found, CutdownError):
            log.warning("Skipped %s", found)
        else:
            tracks += [track for track in found if track.duration >= 0.9]
    return tracks
