"""Scorers: the sentiment towards each detected aspect."""
