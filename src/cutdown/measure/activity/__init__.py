"""What happens in front of a fixed camera."""
