"""The properties of an input file that a data frame cannot hold."""

from typing import Any

import attrs


@attrs.define
class TableLayout:
    """What a writer needs in order to reproduce the input's columns. Keys are column names."""

    hidden_columns: set[str] = attrs.Factory(set)
    column_formats: dict[str, str] = attrs.Factory(dict)
    """A workbook number format for every cell of a column."""
    cells: dict[str, dict[int, tuple[Any, str | int | None]]] = attrs.Factory(dict)
    """By row index, the original value and number format of each workbook cell that has a format
    or whose column was converted to text. An integer is one of Excel's built-in formats."""
    json_paths: dict[str, tuple[str, ...]] = attrs.Factory(dict)
    """The key path of each nested JSON field. It is empty for a column derived from another."""

    def add_layout(self, other: TableLayout, row_offset: int) -> None:
        """Add the layout `other` of a table whose first row has the index `row_offset`."""
        self.hidden_columns |= other.hidden_columns
        self.json_paths |= other.json_paths
        for name, cells in other.cells.items():
            shifted = {row + row_offset: cell for row, cell in cells.items()}
            self.cells.setdefault(name, {}).update(shifted)
