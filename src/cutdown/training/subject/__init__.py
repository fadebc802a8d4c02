"""Teaches a small network to see where people, animals and vehicles are, as a detector does."""
