"""Holding the mentions of a prediction on disk, until its rows are written."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from sentclust.results.assignment import Assignment


class MentionSpool:
    """Stores the mentions of each batch in `directory`, with rows numbered across the batches."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._paths: list[Path] = []
        self._row_count = 0

    def add_batch(self, batch: Assignment) -> None:
        assert batch.aspects is not None
        self._paths.append(self._directory / f"{len(self._paths)}.parquet")
        batch.aspects.to_frame(self._row_count).write_parquet(self._paths[-1], compression="lz4")
        self._row_count += len(batch.labels)

    def iter_tables(self) -> Iterator[pl.DataFrame]:
        """Yield the stored tables in order."""
        for path in self._paths:
            yield pl.read_parquet(path, glob=False)
