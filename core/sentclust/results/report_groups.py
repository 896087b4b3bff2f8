"""Converting the breakdowns and changes of a result to a report's plain values."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import polars as pl

from sentclust.report.data import Breakdown, Change, Group
from sentclust.results.dates import format_periods
from sentclust.results.grouping import Grouping


def convert_breakdown(
    table: pl.DataFrame,
    grouping: Grouping,
    cluster_names: Sequence[str],
    mask_text: Callable[[str], str],
) -> Breakdown:
    """Convert the `table` of `grouping`. A group's index is its row, and `mask_text` masks it."""
    groups = [
        _convert_group(index, row | {"value": mask_text(row["value"])}, cluster_names)
        for index, row in enumerate(table.iter_rows(named=True))
    ]
    if grouping.period:
        groups = _insert_empty_periods(groups, grouping.period)
    return Breakdown(mask_text(grouping.column), groups, grouping.period)


def convert_changes(table: pl.DataFrame, mask_text: Callable[[str], str]) -> list[Change]:
    """Convert the `table` of changes. `mask_text` masks the names, which may be group values."""
    columns = ("baseline_share", "share", "count", "period", "is_new", "quotes")
    rows = table.select("kind", "name", *columns).rows()
    return [Change(kind, mask_text(name), *fields) for kind, name, *fields in rows]


def _convert_group(index: int, row: dict[str, Any], cluster_names: Sequence[str]) -> Group:
    has_polarity = "negative_share" in row
    return Group(
        index=index,
        value=row["value"],
        size=row["size"],
        cluster_sizes=[row.get(name, 0) for name in cluster_names]
        if has_polarity
        else row["counts"],
        negative_share=row.get("negative_share"),
        interval=(row["negative_low"], row["negative_high"]) if has_polarity else None,
        complaints=row.get("complaints", ()),
        topics=row.get("topics", ()),
        is_residual=row["is_residual"],
    )


def _insert_empty_periods(groups: list[Group], period: str) -> list[Group]:
    """Add each `period` without documents between those of `groups`, to keep time to scale."""
    dated = {group.value: group for group in groups if not group.is_residual}
    if not dated:
        return groups
    first, last = min(dated), max(dated)
    # Every label starts with its year. An ISO week can start in the year before.
    days = pl.date_range(date(int(first[:4]) - 1, 12, 1), date(int(last[:4]), 12, 31), eager=True)
    labels = sorted(
        label for label in format_periods(days, period).unique() if first <= label <= last
    )
    no_sizes = [0] * len(groups[0].cluster_sizes)
    periods = [dated.get(label) or Group(-1, label, 0, no_sizes) for label in labels]
    return periods + [group for group in groups if group.is_residual]
