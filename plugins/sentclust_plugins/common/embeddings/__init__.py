"""Sentence encoders: texts to vectors, for the methods of the `neural` extra."""
