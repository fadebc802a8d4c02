"""RS-SUM at work: its splits, Algorithm 1, KTS and the knapsack."""
