"""What a finder is told, beside the facts about its video."""

from dataclasses import dataclass

from cutdown.summary.methods import Method
from cutdown.summary.options import SummaryOptions


@dataclass(frozen=True)
class Request:
    options: SummaryOptions
    budget_seconds: float | None = None
    """The length of the whole cut. With None every moment is taken, so propose only what counts."""
    method: Method | None = None
    """The models that score highlights, where they are not those that `options` names."""
