"""Fitted models and their file format."""
