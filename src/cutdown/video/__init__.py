"""Reading video: probing, indexing and decoding, with PyAV."""
