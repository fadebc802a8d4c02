"""Each finder proposes the moments of one video."""
