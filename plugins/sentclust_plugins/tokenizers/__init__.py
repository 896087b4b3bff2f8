"""Tokenizers, which convert texts to tokens."""
