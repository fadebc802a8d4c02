"""Spotting in a long video made of labelled clips, each between two pieces of other footage.

Such a video has what rallies lack: every kind of stroke, many courts, and strokes that stand alone.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from cutdown.action.events import find_events
from cutdown.action.features import analyse
from cutdown.action.recognizer import Recognizer
from cutdown.core.arrays import Array, nearest
from cutdown.evaluation.action_scores import Counts, count
from cutdown.measure.analysis import Resources
from cutdown.measure.sampling import frames_every
from cutdown.training.action.labelled import LabelledClip
from cutdown.training.action.matching import judge
from cutdown.training.action.training_set import Mark
from cutdown.video.opening import open_video
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Reader

_SIZE = (852, 480)
_RATE = 10
"""Frames a second: those that `spot` would read."""
_FILLER_FRAMES = (11, 21)
"""The length varies, so that the clips fall at every place in the tracker's blocks."""
_HALF_CLIP_SECONDS = 1.0
"""The moment of contact is not known, so any event within a clip finds its stroke."""


def joined_counts(
    recognizer: Recognizer,
    clips: Sequence[LabelledClip],
    fillers: Sequence[Path],
    resources: Resources,
) -> list[Counts]:
    """For each clip, in order. A false event counts against the nearest."""
    with TemporaryDirectory() as folder:
        video = Path(folder) / "joined.mp4"
        marks = join_clips(clips, fillers, video)
        events = find_events(analyse(video, resources), recognizer).events
    verdicts = judge(events, marks, _HALF_CLIP_SECONDS)
    by_time = sorted(marks)
    peaks = np.array([event.peak_seconds for event in events])
    owners = [by_time[at] for at in nearest(np.array([each.seconds for each in by_time]), peaks)]
    return [
        count([mark], [each for each, owner in zip(verdicts, owners, strict=True) if owner is mark])
        for mark in marks
    ]


def join_clips(clips: Sequence[LabelledClip], fillers: Sequence[Path], output: Path) -> list[Mark]:
    """Write the video, with the clips shuffled, and give a mark at the middle of each."""
    random = np.random.default_rng(0)
    other_footage = (picture for path in cycle(fillers) for picture in _pictures(path))
    marks, written = {}, 0
    with av.open(output, "w") as container:
        stream = container.add_stream("libx264", _RATE, {"preset": "ultrafast", "crf": "20"})
        stream.width, stream.height = _SIZE
        stream.thread_count = 1  # so that every machine makes the same pictures
        for number in random.permutation(len(clips)):
            filler = list(islice(other_footage, int(random.integers(*_FILLER_FRAMES))))
            stroke = list(_pictures(clips[number].path))
            middle_seconds = (written + len(filler) + len(stroke) / 2) / _RATE
            marks[number] = Mark("near", middle_seconds, clips[number].label, left_handed=False)
            for picture in filler + stroke:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            written += len(filler) + len(stroke)
        container.mux(stream.encode())
    return [marks[number] for number in range(len(clips))]


def _pictures(path: Path) -> Iterator[Array]:
    video = open_video(path)
    with Reader(video) as reader:
        for frame in reader.frames(frames_every(video.index, 1 / _RATE)):
            yield to_rgb(frame.picture, video.source, _SIZE)
