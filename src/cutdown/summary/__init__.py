"""Scoring footage and editing it into a summary."""
