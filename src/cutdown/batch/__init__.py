"""One video to its finished outputs, and many videos at once."""
