"""Makes the crop's two networks: `faces` is converted, and `figures` learns from a detector."""
