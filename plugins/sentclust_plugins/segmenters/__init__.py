"""Segmenters: documents to sentences or clauses, with character offsets."""
