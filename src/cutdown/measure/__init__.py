"""Facts about one video. `Analysis` is the one door to them."""
