"""The ± of the benchmarks' tables."""

import numpy as np

from cutdown.core.arrays import Array

STANDARD_ERRORS_95 = 1.96


def margin_95(values: Array) -> float:
    """Half the width of the 95% interval of their mean."""
    return float(STANDARD_ERRORS_95 * np.std(values) / len(values) ** 0.5)
