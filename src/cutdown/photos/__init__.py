"""Photos among the footage: which of them count, in what order, and how each is shown."""
