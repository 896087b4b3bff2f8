"""The input of a run."""

from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from sentclust.data.table_layout import TableLayout

if TYPE_CHECKING:
    import polars as pl

    from sentclust.data.counts import Counts


@attrs.frozen(eq=False)
class Corpus:
    """Documents in the order of their file."""

    table: pl.DataFrame
    """Every row and column of the input, as it was read."""
    documents: pl.Series | Counts
    """One string per row, never null; or the rows of a matrix."""
    labels: pl.Series | None = None
    """Each row's class as a string, null where it has none. Only evaluators see it."""
    source: dict[str, str] = attrs.Factory(dict)
    """How the input was read (`input`, `format`, `text`, `label`, `encoding`, `delimiter`)."""
    warnings: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()
    """The columns of `table` that the documents came from."""
    paths: tuple[Path, ...] = ()
    """The files and folders that were read, which no output may replace."""
    layout: TableLayout = attrs.Factory(TableLayout)
    """For `write_tables`. Every batch of an input has the layout of the whole."""
    answers: pl.Series | None = None
    """Each row's `--learn-from` value as a string, null where it is unknown. The fit sees it."""
    vectors: Counts | None = None
    """With `vectors=`, the rows that are clustered instead of the texts in `documents`."""

    @property
    def stage_input(self) -> pl.Series | Counts:
        """What the pipeline's stages receive: the user's `vectors`, or else the `documents`."""
        return self.documents if self.vectors is None else self.vectors

    def __len__(self) -> int:
        return len(self.documents)
