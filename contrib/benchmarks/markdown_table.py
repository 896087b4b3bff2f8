"""Markdown output that appears row by row, so an interrupted run keeps its finished rows."""

from collections.abc import Iterable, Mapping


def print_table(rows: Iterable[Mapping[str, str]]) -> None:
    """Print `rows`, which map headings to cells. The first row determines the columns."""
    headings: list[str] = []
    for row in rows:
        if not headings:
            headings = list(row)
            _print_line(headings)
            print("|" + "---|" * len(headings))
        _print_line(row.get(heading, "") for heading in headings)


def _print_line(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
