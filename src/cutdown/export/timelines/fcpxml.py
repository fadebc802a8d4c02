"""FCPXML 1.8, for Final Cut Pro and Resolve. Its times are exact fractions of a second."""

from fractions import Fraction
from pathlib import Path

from cutdown.export.playlist import Rendering
from cutdown.export.templating import fill_template
from cutdown.export.timelines.losses import EVERYTHING, warn_of_losses
from cutdown.export.timelines.timeline import Media, lay_out, whole
from cutdown.video.source import BT709, HLG, PQ, Colour

_TEMPLATE = Path(__file__).with_name("templates") / "timeline.fcpxml"
_FIELD_ORDERS = {"progressive": "progressive", "top": "upper first", "bottom": "lower first"}
# The only values that the DTD allows for `srcFrameRate`.
_CONFORMED_RATES = ("23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60")

# Final Cut's names begin with the primaries, transfer and matrix, as ITU-T H.273 numbers them.
_REC_709 = "1-1-1 (Rec. 709)"
_SPACES_BY_TRANSFER = {PQ: "9-16-9 (Rec. 2020 PQ)", HLG: "9-18-9 (Rec. 2020 HLG)"}
_SPACES_BY_PRIMARIES = {
    BT709: _REC_709,
    5: "5-1-6 (Rec. 601 (PAL))",
    6: "6-1-6 (Rec. 601 (NTSC))",
    9: "9-1-9 (Rec. 2020)",
}
# A speed is typed with two decimals at most.
_MOST_SPEED_DENOMINATOR = 100


def write_fcpxml(rendering: Rendering, draft: Path) -> None:
    timeline = lay_out(rendering)
    main_colour = timeline.main.source.colour
    text = fill_template(
        _TEMPLATE,
        timeline=timeline,
        is_hdr=main_colour.is_hdr,
        timeline_colour_space=_colour_space(main_colour) if main_colour.is_hdr else _REC_709,
        colour_space=_colour_space,
        field_orders=_FIELD_ORDERS,
        conformed_rate=_conformed_rate,
        whole=whole,
        exact=lambda speed: Fraction(speed).limit_denominator(_MOST_SPEED_DENOMINATOR),
    )
    draft.write_bytes(text.encode())
    warn_of_losses(rendering, carried=EVERYTHING)


def _colour_space(colour: Colour) -> str | None:
    """None where the file does not say, or Final Cut has no name for it."""
    return _SPACES_BY_TRANSFER.get(colour.transfer) or _SPACES_BY_PRIMARIES.get(colour.primaries)


def _conformed_rate(media: Media) -> str | None:
    name = f"{round(float(media.rate), 2):g}"
    return name if name in _CONFORMED_RATES else None
