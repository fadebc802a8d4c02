"""A browser has letters and emoji that the renderer may lack, so it cannot judge a title."""

from cutdown.export import fonts
from cutdown.export.lettering import why_unreadable


def why_undrawable(title: str) -> str | None:
    """Why the film could not show this title, as the commands would refuse it."""
    if fault := why_unreadable(title):
        return f"The title cannot be drawn: {fault}."
    if symbols := fonts.missing_characters(title):
        return f"The title has {symbols!r}, which no font here draws; leave it out."
    return None
