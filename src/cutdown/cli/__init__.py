"""The commands: thin wrappers around the library."""
