"""Each finder proposes the moments of one video. `table.py` says which is used for what."""
