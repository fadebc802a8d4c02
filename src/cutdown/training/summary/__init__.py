"""Training RS-SUM's reconstructor and the models that score footage."""
