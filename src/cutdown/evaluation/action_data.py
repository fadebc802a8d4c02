"""THETIS, HMDB51 and any labelled clips, as lessons with their folds."""

import re
import tarfile
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cutdown.action.tracks import Features, Senses, Track
from cutdown.arrays import Array
from cutdown.errors import CutdownError, cause
from cutdown.models.backbone import INCEPTION, MOBILENET
from cutdown.models.runtime import Device
from cutdown.training.action.labelled import LabelledClip, read_labelled
from cutdown.training.action.lessons import choose_senses, gather, groups_of
from cutdown.training.action.supervised import Lessons
from cutdown.training.action.validation import Fold, make_folds
from cutdown.training.summary.feature_file import SUFFIXES, open_h5

Protocols = dict[str, list[Fold]]

_THETIS_NAME = re.compile(r"(p\d+)_(\w+?)_s\d+", re.IGNORECASE)
_HMDB_LIST = re.compile(r"(.+)_test_split([123])\.txt")
# An HMDB51 clip is named after its source video, then its action and five tags, then a number.
_HMDB_TAGS = re.compile(r"(_[a-z]+_[cn]m_np\d+_[a-z]+_[a-z]+)?_\d+$")


def load_actions(
    name: str, data: Path, features: Features | None, splits: Path | None, device: Device
) -> tuple[Lessons, Protocols]:
    stored = [
        f for f in (sorted(data.iterdir()) if data.is_dir() else [data]) if f.suffix in SUFFIXES
    ]
    official: Protocols = {}
    if name == "thetis" and stored:
        lessons, groups = _thetis_features(stored[0])
    else:
        clips = read_labelled(data / "VIDEO_RGB" if (data / "VIDEO_RGB").is_dir() else data)
        if name == "thetis":
            clips = [clip._replace(group=_thetis_parts(clip.path.stem, data)[0]) for clip in clips]
        elif name == "hmdb51":
            clips = [
                clip._replace(
                    group=_HMDB_TAGS.sub("", clip.path.stem).removesuffix(f"_{clip.label}")
                )
                for clip in clips
            ]
        own = name == "clips"
        senses = choose_senses(
            features or (None if own else "appearance"),
            MOBILENET if own else INCEPTION,
            clips,
            True,
        )
        lessons, clips = gather(clips, senses, [], device, True)
        groups = groups_of(clips)
        if name == "hmdb51" and splits:
            official = {"official splits": _official_folds(splits, clips)}
    twins = _twins(lessons.clips)
    held_out = {"thetis": "players", "hmdb51": "source videos", "clips": "groups"}[name]
    protocols = {
        "random folds": make_folds(lessons.answers, twins),
        f"{held_out} held out": make_folds(lessons.answers, _either(groups, twins)),
    }
    return lessons, {title: folds for title, folds in (official or protocols).items() if folds}


def _thetis_features(path: Path) -> tuple[Lessons, Array]:
    with open_h5(path) as file:
        features, names = file["features"][:], file["names"].asstr()[:]
    players, strokes = zip(*(_thetis_parts(name, path) for name in names), strict=True)
    labels, answers = np.unique(strokes, return_inverse=True)
    tracks = [Track(np.arange(len(values), dtype=float), values) for values in features]
    lessons = Lessons(tracks, answers, labels.tolist(), Senses(False, INCEPTION))
    return lessons, np.unique(players, return_inverse=True)[1]


def _thetis_parts(name: str, data: Path) -> tuple[str, str]:
    if not (match := _THETIS_NAME.match(name)):
        raise CutdownError(f"{data}: {name} is not named like THETIS's p1_backhand_s1")
    return match[1].lower(), match[2]


def _twins(clips: list[Track]) -> Array:
    """Identical clips share a number, so that no fold is tested on a copy of its training data."""
    numbers: dict[int, int] = {}
    return np.array(
        [numbers.setdefault(hash(clip.values.tobytes()), len(numbers)) for clip in clips]
    )


def _either(first: Array, second: Array) -> Array:
    """The grouping that keeps together what either grouping does."""
    size = len(first)
    links = coo_array((np.ones(size), (first, size + second)), shape=(2 * size, 2 * size))
    return np.asarray(connected_components(links, directed=False)[1][first])


def read_hmdb_lists(splits: Path) -> dict[tuple[str, str, str], str]:
    """(split, label, file name) to "1" for training, "2" for testing or "0" for neither."""
    try:
        if splits.is_dir():
            texts = {file.name: file.read_bytes() for file in splits.rglob("*.txt")}
        else:
            with tarfile.open(splits) as archive:
                files = {Path(m.name).name: archive.extractfile(m) for m in archive if m.isfile()}
                texts = {name: file.read() for name, file in files.items() if file}
    except (OSError, tarfile.TarError) as error:
        raise CutdownError(
            f"{splits}: is not a folder or tar of HMDB51's lists: {cause(error)}"
        ) from error
    return {
        (match[2], match[1], clip.strip()): role
        for name, text in texts.items()
        if (match := _HMDB_LIST.fullmatch(name))
        for line in text.decode(errors="replace").splitlines()
        for clip, _, role in [line.strip().rpartition(" ")]
    }


def _official_folds(splits: Path, clips: list[LabelledClip]) -> list[Fold]:
    listed, folds = read_hmdb_lists(splits), []
    for split in "123":
        roles = np.array([listed.get((split, clip.label, clip.path.name), "0") for clip in clips])
        folds.append((np.flatnonzero(roles == "1"), np.flatnonzero(roles == "2")))
        if not all(map(len, folds[-1])):
            raise CutdownError(
                f"{splits}: split {split} names no training clips, or no test clips, that are here"
            )
    return folds
