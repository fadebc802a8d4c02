"""Every output, each a function of one `Cut`."""
