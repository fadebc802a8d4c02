"""Timelines for video editors."""
