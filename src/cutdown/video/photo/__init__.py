"""JPEG, PNG and HEIC pictures: what their headers say, and their pixels, upright and in sRGB."""
