"""Puts the page's markup, styles, scripts and data together as one file."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from cutdown.core.cut import OUTPUT_TAG, Cut
from cutdown.export.playlist import plain
from cutdown.export.templating import fill_template
from cutdown.page.contents import Json, has_strokes

_TEMPLATE = Path(__file__).with_name("templates") / "page.html"
_SCRIPTS = Path(__file__).with_name("scripts")
# Later rules win. Any other style sheet comes between these.
_FIRST_STYLES = (
    "page-base.css",
    "page-stage.css",
    "page-panel.css",
    "page-cards.css",
    "page-talk.css",
    "page-events.css",
    "page-dialogs.css",
)
_LAST_STYLES = ("page-narrow.css",)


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
        _TEMPLATE,
        title=plain(stem),
        generator=OUTPUT_TAG + cut.signature(),
        data=defaults | data,
        styles=_styles(),
        import_map={"imports": script_modules()},
    )


def _styles() -> list[str]:
    found = {path.name for path in _TEMPLATE.parent.glob("*.css")}
    return [*_FIRST_STYLES, *sorted(found.difference(_FIRST_STYLES, _LAST_STYLES)), *_LAST_STYLES]


@cache
def script_modules() -> dict[str, str]:
    """Each script as an address that holds it, so that they import one another without a build."""
    modules = {}
    for path in sorted(_SCRIPTS.rglob("*.js")):
        name = path.relative_to(_SCRIPTS).as_posix()
        code = path.read_bytes() + f"//# sourceURL={name}\n".encode()
        address = f"data:text/javascript;charset=utf-8;base64,{b64encode(code).decode()}"
        modules[f"#page/{name}"] = address
    return modules
