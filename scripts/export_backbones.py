"""Rebuilds the backbone graphs that the package ships. They hold no weights."""

from cutdown.models.backbone import SHIPPED_GRAPHS
from cutdown.models.runtime import SHIPPED
from cutdown.training.backbones import export_backbone

for name in SHIPPED_GRAPHS:
    graph = export_backbone(name, weights=False).SerializeToString()
    (SHIPPED / f"{name}.graph").write_bytes(graph)
    print(f"{name}: {len(graph) / 1000:.0f} KB")
