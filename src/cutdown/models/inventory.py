"""Which models are here, and adding downloaded ones by hand."""

from contextlib import suppress
from pathlib import Path

from cutdown.errors import CutdownError
from cutdown.files import PathLike, atomic, check_input
from cutdown.models import backbone, pose_models
from cutdown.models.runtime import SHIPPED
from cutdown.report import Cell, Table
from cutdown.store import features_folder, models_folder


def list_models() -> Table:
    paths = {path.stem: path for path in sorted(SHIPPED.glob("*.onnx"))}
    paths |= {name: backbone.filled_path(name) for name in backbone.SHIPPED_GRAPHS}
    paths |= {"blazepose": pose_models.installed_path()}
    paths |= {path.stem: path for path in sorted(models_folder().glob("[!.]*"))}
    rows: list[dict[str, Cell]] = [
        {
            "model": name,
            "state": _state(path),
            "MB": f"{path.stat().st_size / 1e6:.2f}" if path.exists() else None,
        }
        for name, path in paths.items()
    ]
    cached = sum(path.stat().st_size for path in features_folder().glob("*.npz")) / 1e6
    return Table(
        "Models",
        rows,
        [
            f"Downloads: {models_folder()}",
            f"Cached features: {features_folder()} ({cached:.0f} MB)",
        ],
    )


def _state(path: Path) -> str:
    if path.parent == SHIPPED:
        return "shipped"
    return "installed" if path.exists() else "downloads on first use"


def add_model(path: PathLike) -> str:
    """Install a backbone's `.safetensors`, or the pose models, and return the model's name."""
    path = Path(path)
    if not path.is_dir():
        check_input(path)
    if path.suffix.lower() != ".safetensors":
        pose_models.install(path)
        return "blazepose"
    if path.stem == backbone.GOOGLENET:
        with atomic(models_folder() / f"{backbone.GOOGLENET}.safetensors") as draft:
            draft.write_bytes(path.read_bytes())
        backbone.filled_path(backbone.GOOGLENET).unlink(missing_ok=True)
        return backbone.GOOGLENET
    graphs = {}
    for name in backbone.SHIPPED_GRAPHS:
        with suppress(CutdownError):
            graphs[name] = backbone.fill(name, path)
    if not graphs:
        raise CutdownError(
            f"{path}: does not hold the weights of {' or '.join(backbone.SHIPPED_GRAPHS)}"
        )
    name, graph = graphs.popitem()
    backbone.keep(name, graph)
    return name
