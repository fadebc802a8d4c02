"""`cutdown edit`: the server that starts from footage, and chooses again for the page."""
