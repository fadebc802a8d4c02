"""What is measured in the footage: appearance, picture quality, sound and pose."""
