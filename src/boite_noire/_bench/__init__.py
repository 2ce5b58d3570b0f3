"""Measure a strategy, on every board or on random ones."""
