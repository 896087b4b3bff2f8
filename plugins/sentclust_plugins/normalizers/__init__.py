"""Normalizers, which remove the effect of document length from the vectors."""
