"""What a finder is told, beside the facts about its video."""

from dataclasses import dataclass

from cutdown.measure.analysis import Analysis
from cutdown.summary.methods import Method, load_method
from cutdown.summary.options import SummaryOptions


@dataclass(frozen=True)
class Request:
    options: SummaryOptions
    budget_seconds: float | None = None
    """The length of the whole cut. With None every moment is taken, so propose only what counts."""
    method: Method | None = None
    """The models that score highlights, where they are not those that `options` names."""

    def method_for(self, analysis: Analysis) -> Method:
        options = self.options
        return self.method or load_method(options.method, options.model, analysis.resources.device)
