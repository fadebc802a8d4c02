"""The networks and their training: the only place with PyTorch."""
