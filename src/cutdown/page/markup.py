"""Puts the page's markup, styles, scripts and data together as one file."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from cutdown.core.cut import OUTPUT_TAG, Cut
from cutdown.export.playlist import plain
from cutdown.export.templating import fill_template
from cutdown.page.contents import Json, has_strokes

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = Path(__file__).with_name("scripts")


def assemble(cut: Cut, stem: str, data: Json) -> str:
    """The page for `cut`. `data` holds the fields of `PageData` in scripts/types.d.ts."""
    defaults: Json = {
        "stem": plain(stem),
        "isTennis": has_strokes(cut),
        "clipStills": [],
        "eventStills": [],
        "summary": None,
        "encrypted": [],
        "server": None,
    }
    return fill_template(
        _TEMPLATES / "page.html",
        title=plain(stem),
        generator=OUTPUT_TAG + cut.signature(),
        data=defaults | data,
        import_map=_import_map(),
    )


def start_page(name: str, choices: Json) -> str:
    """What `cutdown edit` shows while it makes the first cut of the footage that has this name."""
    return fill_template(
        _TEMPLATES / "start.html", title=plain(name), choices=choices, import_map=_import_map()
    )


@cache
def _import_map() -> Json:
    """Each script as an address that holds it, so that they import one another without a build."""
    modules = {}
    for path in sorted(_SCRIPTS.rglob("*.js")):
        name = path.relative_to(_SCRIPTS).as_posix()
        code = path.read_bytes() + f"//# sourceURL={name}\n".encode()
        address = f"data:text/javascript;charset=utf-8;base64,{b64encode(code).decode()}"
        modules[f"#page/{name}"] = address
    return {"imports": modules}
