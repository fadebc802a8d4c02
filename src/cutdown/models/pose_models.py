"""Getting MediaPipe's two BlazePose models (Apache-2.0), by download or from a file."""

import io
import threading
import zipfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from cutdown import progress
from cutdown.errors import CutdownError, cause
from cutdown.files import atomic
from cutdown.store import models_folder

URL = (
    "https://storage.googleapis.com/mediapipe-models/pose_landmarker/"
    "pose_landmarker_full/float16/1/pose_landmarker_full.task"
)
OFFLINE_ROUTE = (
    "python -m pip download --no-deps --only-binary :all: --python-version 3.11 "
    "-d pose-models mediapipe==0.10.21 && cutdown models add pose-models"
)
# As the .task file names them, and as the makers' wheel does.
_DETECTOR = ("pose_detector.tflite", "pose_detection.tflite")
_LANDMARKS = ("pose_landmarks_detector.tflite", "pose_landmark_full.tflite")
OUTPUT_SIZES = (195, 1, 117)
"""Of the landmark model: 39 points in the picture, presence, and 39 points in metres."""
_MOST_BYTES = 64 << 20
_ZIP_FAULTS = (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError)

_loading = threading.Lock()


def installed_path() -> Path:
    return models_folder() / "blazepose.zip"


def load() -> tuple[bytes, bytes]:
    """The detector and the landmark model, downloaded on first use."""
    with _loading:
        return _load(installed_path())


@cache
def _load(path: Path) -> tuple[bytes, bytes]:
    with suppress(*_ZIP_FAULTS), zipfile.ZipFile(path) as archive:
        return archive.read(_DETECTOR[0]), archive.read(_LANDMARKS[0])
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with progress.stage("Downloading the pose models"), urlopen(URL, timeout=20) as response:
            return _keep(_members(io.BytesIO(response.read(_MOST_BYTES))), URL)
    except (HTTPException, *_ZIP_FAULTS) as error:
        raise CutdownError(
            f"the pose models could not be downloaded ({cause(error)}). Get them from a package "
            f"index instead: {OFFLINE_ROUTE}"
        ) from error


def install(path: Path) -> None:
    """From a `.task` file, the makers' wheel, or a folder with either or with the two models."""
    found: dict[str, bytes] = {}
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.name in _DETECTOR + _LANDMARKS:
            found[file.name] = file.read_bytes()
        elif file == path or file.suffix in (".task", ".whl", ".zip"):
            with suppress(*_ZIP_FAULTS):
                found |= _members(file)
    _keep(found, str(path))
    _load.cache_clear()


def _members(file: Path | io.BytesIO) -> dict[str, bytes]:
    with zipfile.ZipFile(file) as archive:
        return {
            name: archive.read(member)
            for member in archive.infolist()
            if (name := member.filename.rpartition("/")[2]) in _DETECTOR + _LANDMARKS
            and member.file_size < _MOST_BYTES
        }


def _keep(found: dict[str, bytes], origin: str) -> tuple[bytes, bytes]:
    from ai_edge_litert.interpreter import Interpreter

    try:
        detector, landmarks = (
            found.get(task) or found[wheel] for task, wheel in (_DETECTOR, _LANDMARKS)
        )
        for model in (detector, landmarks):
            Interpreter(model_content=model)
    except (KeyError, ValueError) as error:
        raise CutdownError(f"{origin}: does not hold both BlazePose models, whole") from error
    landmarks = _without_unused_heads(landmarks)
    with atomic(installed_path()) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(_DETECTOR[0], detector)
        archive.writestr(_LANDMARKS[0], landmarks)
    return detector, landmarks


def _without_unused_heads(content: bytes) -> bytes:
    """Drop the segmentation mask and the heat maps, which take much of the model's time."""
    import flatbuffers
    from ai_edge_litert import schema_py_generated as schema

    model = schema.ModelT.InitFromPackedBuf(content, 0)
    graph = model.subgraphs[0]
    by_size = {int(graph.tensors[i].shape[1:].prod()): int(i) for i in graph.outputs}
    graph.outputs = [by_size[size] for size in OUTPUT_SIZES]
    needed, kept = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs):
            needed.update(operator.inputs)
            kept.append(operator)
    graph.operators, model.signatureDefs, model.metadata = kept[::-1], None, None
    builder = flatbuffers.Builder(len(content))
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())
