"""Datasets, metrics and benchmark protocols."""
