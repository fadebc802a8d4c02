"""One label for each clip."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, get_args

from cutdown import progress
from cutdown.action.recognizer import load_recognizer
from cutdown.action.tracks import Senses
from cutdown.errors import CutdownError, check_choice
from cutdown.files import PathLike
from cutdown.models.runtime import Device
from cutdown.pose.tracking import Player
from cutdown.threads import map_threads
from cutdown.video.collection import find_videos
from cutdown.video.opening import Video, open_video

Result = TypeVar("Result")


@dataclass(frozen=True)
class Prediction:
    source: Path
    label: str | None
    """None if no player was found, or the clip could not be read."""
    confidence: float
    error: str | None = None


def classify(
    clips: PathLike | Iterable[PathLike],
    *,
    model: PathLike | None = None,
    left_handed: bool = False,
    player: Player = "near",
    device: Device = "auto",
    cache: bool = True,
) -> list[Prediction]:
    """Name the action in each clip, by default a tennis stroke. One bad clip stops no other."""
    check_choice("--player", player, get_args(Player))
    recognizer, paths = load_recognizer(model, device), find_videos(clips)

    def predict(video: Video) -> tuple[str | None, float]:
        if not (track := recognizer.senses.read_clip(video, player, device, cache)):
            return None, 0.0
        confidences = recognizer.confidences(recognizer.clip_logits(track, left_handed))
        return recognizer.labels[confidences.argmax()], round(float(confidences.max()), 4)

    return [
        Prediction(path, None, 0.0, str(result))
        if isinstance(result, CutdownError)
        else Prediction(path, *result)
        for path, result in zip(
            paths, for_each_clip(paths, recognizer.senses, predict, device), strict=True
        )
    ]


def for_each_clip(
    paths: list[Path], senses: Senses, work: Callable[[Video], Result], device: Device
) -> Iterator[Result | CutdownError]:
    def attempt(path: Path) -> Result | CutdownError:
        try:
            return work(open_video(path))
        except CutdownError as error:
            return error

    senses.load_models(device)  # their absence is no fault of any one clip
    with progress.stage("Clips", len(paths)) as advance:
        for result in map_threads(attempt, paths):
            advance(1)
            yield result
