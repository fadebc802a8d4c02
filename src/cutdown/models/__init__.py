"""Where weights come from, and how they run."""
