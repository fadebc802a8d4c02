"""Writing video files, by copying packets or by encoding."""
