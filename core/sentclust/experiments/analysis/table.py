"""One table of an analysis, as text cells, a data frame or LaTeX."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, Self

import attrs
import polars as pl

# The format specifications of columns. `z` shows a negative zero as zero.
TEXT = ""
COUNT = ".0f"
SCORE = ".3f"
MARGIN = "+z.3f"
PERCENT = "z.1f"
SIGNED_PERCENT = "+z.2f"
ONE_DECIMAL = ".1f"
STATISTIC = "z.2f"
P_VALUE = ".2g"

LATEX_PAGE_ROWS = 40

_LATEX_ESCAPES = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "≈": r"$\approx$",
    # LaTeX would parse these two as options of a preceding line break.
    "[": "{[}",
    "*": "{*}",
}


@attrs.frozen
class Column:
    heading: str
    format: str
    """A format specification for numbers, or `TEXT`."""
    values: list[Any]
    """None is a missing value."""

    @classmethod
    def from_values(cls, heading: str, format: str, values: Iterable[Any]) -> Self:
        """Build a column. Numeric `values` become Python numbers, and NaN becomes None."""
        if format == TEXT:
            return cls(heading, format, list(values))
        convert = int if format == COUNT else float
        numbers = [
            None if value is None or math.isnan(value) else convert(value) for value in values
        ]
        return cls(heading, format, numbers)

    @property
    def is_numeric(self) -> bool:
        return self.format != TEXT

    def format_values(self) -> list[str]:
        return ["" if value is None else format(value, self.format) for value in self.values]


@attrs.frozen
class Table:
    """Numbers keep their full precision, and are rounded only for display."""

    title: str
    note: str
    """How to read the table."""
    columns: list[Column]
    is_collapsed: bool = False
    """It is for reference, so the report collapses it."""

    def format_rows(self) -> list[Sequence[str]]:
        """Return the cells as they are displayed."""
        return list(zip(*(column.format_values() for column in self.columns), strict=True))

    def frame(self) -> pl.DataFrame:
        """Return the table as a data frame. A repeated heading gets the suffix `_2`, `_3`, ..."""
        series: dict[str, pl.Series] = {}
        for column in self.columns:
            name, suffix = column.heading, 2
            while name in series:
                name, suffix = f"{column.heading}_{suffix}", suffix + 1
            dtype = {TEXT: pl.String, COUNT: pl.Int64}.get(column.format, pl.Float64)
            series[name] = pl.Series(column.values, dtype=dtype)
        return pl.DataFrame(series)

    def to_latex(self) -> str:
        """Return a `table` environment per page, because LaTeX truncates a longer one."""
        rows = self.format_rows()
        return "".join(
            self._format_latex_page(
                f"{self.title} (continued)" if start else f"{self.title}. {self.note}",
                rows[start : start + LATEX_PAGE_ROWS],
            )
            for start in range(0, len(rows) or 1, LATEX_PAGE_ROWS)
        )

    def _format_latex_page(self, caption: str, rows: list[Sequence[str]]) -> str:
        def format_row(row: Sequence[str]) -> str:
            cells = (
                text.replace("-", "$-$") if column.is_numeric else _escape_latex(text)
                for text, column in zip(row, self.columns, strict=True)
            )
            return " & ".join(cells) + r" \\"

        alignments = "".join("r" if column.is_numeric else "l" for column in self.columns)
        return "\n".join(
            [
                r"\begin{table} % Needs \usepackage{graphicx}.",
                r"\centering\small",
                rf"\caption{{{_escape_latex(caption)}}}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{alignments}}}",
                r"\hline",
                " & ".join(_escape_latex(column.heading) for column in self.columns) + r" \\",
                r"\hline",
                *map(format_row, rows),
                r"\hline",
                r"\end{tabular}}",
                "\\end{table}\n",
            ]
        )


def _escape_latex(text: str) -> str:
    escaped = re.sub("[\x00-\x1f\x7f-\x9f]", " ", text).translate(str.maketrans(_LATEX_ESCAPES))
    return re.sub("-(?=-)", "-{}", escaped)  # Prevent the dash ligatures.
