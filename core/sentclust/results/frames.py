"""Keeping a few rows of a batch without keeping the batch in memory."""

import polars as pl


def copy_texts(documents: pl.DataFrame) -> pl.DataFrame:
    """Copy the strings of `documents`, which would otherwise keep their whole batch in memory."""
    return documents.with_columns(pl.col(pl.String) + "")
