"""Naming actions in clips and finding them in long video."""
