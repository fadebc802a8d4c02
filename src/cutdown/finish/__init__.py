"""From a rough cut to a finished film: cuts on the beat of music, and a crop for each clip."""
