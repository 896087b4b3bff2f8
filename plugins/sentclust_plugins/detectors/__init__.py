"""Detectors: the aspects that each segment is about."""
