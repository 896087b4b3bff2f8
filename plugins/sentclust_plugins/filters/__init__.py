"""Filters, which transform the token stream or select columns of the count matrix."""
