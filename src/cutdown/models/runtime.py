"""Running networks with ONNX Runtime, and the model file: one `.onnx` that describes itself."""

import json
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, get_args

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError, cause, check_choice
from cutdown.core.files import PathLike, as_path, check_input

Device = Literal["auto", "cpu", "cuda"]
Kind = Literal["reconstructor", "importance", "appeal", "recognizer", "talk", "faces", "figures"]

MODEL_FORMAT_VERSION = 1
METADATA_KEY = "cutdown"
SHIPPED = Path(__file__).parent.parent / "weights"
_MOST_MODEL_BYTES = 1 << 30
_FATAL_ONLY = 4
"""ONNX Runtime's log level. Its errors reach us as exceptions."""
_CUDA = "CUDAExecutionProvider"
_CPU = "CPUExecutionProvider"
BLANK_CHECKSUM = "sha256:" + "0" * 64
_MAKERS: dict[Kind, str] = {"reconstructor": "pretrain", "recognizer": "train"}


def uses_cuda(device: Device, available: bool, why_not: str) -> bool:
    check_choice("`device`", device, get_args(Device))
    if device == "cuda" and not available:
        raise CutdownError(f'`device="cuda"`: {why_not}; use `device="cpu"`')
    return available and device != "cpu"


def providers(device: Device) -> list[str]:
    import onnxruntime

    available = _CUDA in onnxruntime.get_available_providers()
    why_not = "this ONNX Runtime has no CUDA support (install onnxruntime-gpu in its place)"
    return [_CUDA, _CPU] if uses_cuda(device, available, why_not) else [_CPU]


def open_session(graph: bytes, device: Device = "cpu") -> Any:
    """A one-thread session, as callers run one on each core. Bytes can name no other file."""
    import onnxruntime

    # Importing Cutdown turns telemetry off, unless the program imported ONNX Runtime first.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    session = onnxruntime.InferenceSession(
        graph, options, providers=providers(device), enable_fallback=False
    )
    uses_cuda(device, _CUDA in session.get_providers(), "ONNX Runtime found no usable GPU")
    return session


@dataclass(frozen=True, eq=False)
class Model:
    path: Path
    session: Any
    card: dict[str, Any]
    """`format_version`, `kind`, `features`, `provenance`, and what the kind adds."""

    @property
    def identity(self) -> str:
        """For cache keys: it changes with the graph and with the weights."""
        return str(self.card["checksum"])

    def run(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self.session.run(None, inputs)
        return outputs

    def require_features(self, name: str) -> None:
        if self.card["features"] != name:
            raise CutdownError(
                f"{self.path}: was trained on {self.card['features']} features, not on {name}"
            )


def load_model(model: PathLike, kind: Kind | None = None, device: Device = "cpu") -> Model:
    """Open a model file, or a shipped model by its name."""
    path = as_path(model)
    if not path.is_file() and (SHIPPED / f"{model}.onnx").is_file():
        path = SHIPPED / f"{model}.onnx"
    status = check_input(path, most_bytes=_MOST_MODEL_BYTES)
    loaded = _load_unchanged(path.absolute(), status.st_mtime_ns, device)
    if kind and loaded.card["kind"] != kind:
        maker = f", as `cutdown {_MAKERS[kind]}` makes" if kind in _MAKERS else ""
        raise CutdownError(
            f"{path}: is a model of the kind '{loaded.card['kind']}'; this needs a {kind}{maker}"
        )
    return loaded


@lru_cache(maxsize=8)
def _load_unchanged(path: Path, modified_ns: int, device: Device) -> Model:
    """`modified_ns` is only part of the key, so that a file that has changed is read again."""
    try:
        graph = path.read_bytes()
        session = open_session(graph, device)
    except CutdownError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise CutdownError(f"{path}: is not a model file, or is damaged: {cause(error)}") from error
    try:
        card = json.loads(session.get_modelmeta().custom_metadata_map[METADATA_KEY])
        newer = card["format_version"] > MODEL_FORMAT_VERSION
        whole = newer or is_sealed(graph, card["checksum"])
    except (KeyError, TypeError, ValueError) as error:
        raise CutdownError(f"{path}: is an ONNX file, but not a Cutdown model") from error
    if newer:
        raise CutdownError(f"{path}: has model format {card['format_version']}; upgrade Cutdown")
    if not whole:
        raise CutdownError(f"{path}: is damaged or was changed: its checksum does not match")
    return Model(path, session, card)


def seal(graph: bytes) -> bytes:
    """Replace the blank checksum in a model's metadata with the file's own."""
    return graph.replace(BLANK_CHECKSUM.encode(), f"sha256:{sha256(graph).hexdigest()}".encode())


def is_sealed(graph: bytes, checksum: object) -> bool:
    """Whether the checksum that a model states is the one that `seal` would give it."""
    return seal(graph.replace(str(checksum).encode(), BLANK_CHECKSUM.encode())) == graph
