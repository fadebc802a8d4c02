"""Image networks that turn a picture into a feature vector.

The package holds their graphs without weights; the weights come from Hugging Face on first use.
"""

import json
import logging
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

import av
import numpy as np

from cutdown import progress
from cutdown.arrays import Array
from cutdown.errors import CutdownError, cause, require_extra
from cutdown.files import atomic
from cutdown.models.runtime import METADATA_KEY, SHIPPED, Device, is_sealed, open_session, seal
from cutdown.store import models_folder
from cutdown.video.picture import to_rgb
from cutdown.video.source import Source

log = logging.getLogger(__name__)

MOBILENET = "mobilenetv4_conv_small.e2400_r224_in1k"
INCEPTION = "inception_v3.tv_in1k"
GOOGLENET = "googlenet"
UNNAMED = "unnamed"
SHIPPED_GRAPHS = (MOBILENET, INCEPTION)
ALIASES = {"mobilenet": MOBILENET, "inception": INCEPTION}

_loading = threading.Lock()


class Backbone:
    def __init__(self, name: str, graph: bytes, device: Device) -> None:
        self.name = name
        self._session = open_session(graph, device)
        self.side: int = self._session.get_inputs()[0].shape[1]
        self.width: int = self._session.get_outputs()[0].shape[1]

    def picture(self, frame: av.VideoFrame, source: Source) -> Array:
        if self.name != INCEPTION:
            return to_rgb(frame, source, (self.side, self.side))
        # The Historical LSTM's input: the shorter side scaled, then the centre.
        width, height = (round(side * self.side / min(source.size)) for side in source.size)
        left, top = (width - self.side) // 2, (height - self.side) // 2
        return to_rgb(frame, source, (width, height))[top:, left:][: self.side, : self.side]

    def embed(self, picture: Array) -> Array:
        features: Array = self._session.run(None, {"pictures": picture[None]})[0][0]
        return features


def canonical(name: str) -> str:
    return ALIASES.get(name, name.removeprefix("timm/"))


def filled_path(name: str) -> Path:
    return models_folder() / f"{name.replace('/', '--')}.onnx"


def load_backbone(name: str = MOBILENET, device: Device = "auto") -> Backbone:
    with _loading:
        return _load(canonical(name), filled_path(canonical(name)), device)


@cache
def _load(name: str, path: Path, device: Device) -> Backbone:
    with suppress(OSError, KeyError, ValueError):  # missing or damaged: build it again
        graph = path.read_bytes()
        if is_sealed(graph, json.loads(graph[graph.rindex(b'{"checksum"') :])["checksum"]):
            return Backbone(name, graph, device)
    if name in SHIPPED_GRAPHS:
        graph = fill(name, _download(name))
    else:
        require_extra("train", f"The backbone {name}")
        from cutdown.training.backbones import export_backbone

        graph = seal(export_backbone(name).SerializeToString())
    try:
        keep(name, graph)
    except CutdownError as error:
        log.warning("The backbone is not cached: %s", error)
    return Backbone(name, graph, device)


def keep(name: str, graph: bytes) -> None:
    with atomic(filled_path(name)) as draft:
        draft.write_bytes(graph)


def fill(name: str, weights: Path) -> bytes:
    """The shipped graph, with the weights from a safetensors file."""
    import onnx
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    model = onnx.load_model_from_string((SHIPPED / f"{name}.graph").read_bytes())
    try:
        tensors = load_file(weights)
    except (SafetensorError, OSError) as error:
        raise CutdownError(f"{weights}: is damaged; delete it and try again") from error
    for slot in model.graph.initializer:
        if slot.doc_string == METADATA_KEY:
            tensor = tensors.get(slot.name.removeprefix("network."))
            if tensor is None or list(tensor.shape) != list(slot.dims):
                raise CutdownError(f"{weights}: does not hold the weights of {name}")
            slot.raw_data = tensor.astype(np.float32).tobytes()
    return seal(model.SerializeToString())


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    if isinstance(local := try_to_load_from_cache(f"timm/{name}", "model.safetensors"), str):
        return Path(local)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        with progress.stage(f"Downloading timm/{name}"), disable_progress_bars():
            return Path(hf_hub_download(f"timm/{name}", "model.safetensors"))
    except Exception as error:  # the hub's client raises its transport's errors too
        raise CutdownError(
            f"the weights of timm/{name} could not be downloaded ({cause(error)[:80]}); fetch "
            f"https://huggingface.co/timm/{name}/resolve/main/model.safetensors elsewhere, then "
            "run: cutdown models add model.safetensors"
        ) from error
