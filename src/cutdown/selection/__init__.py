"""Fitting clips into a budget, for summaries and reels alike."""
