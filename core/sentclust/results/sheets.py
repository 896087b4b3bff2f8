"""The summary tables, as the extra sheets of a workbook and as JSON."""

from typing import Any, Protocol

import polars as pl

from sentclust.data.arrays import Ints
from sentclust.model.model import FittedModel


class Totals(Protocol):
    """The summary attributes that `Assignment` and `RunningTotals` share."""

    @property
    def model(self) -> FittedModel: ...
    @property
    def sizes(self) -> Ints: ...
    @property
    def unassigned_count(self) -> int: ...
    @property
    def aspect_table(self) -> pl.DataFrame | None: ...
    @property
    def breakdowns(self) -> dict[str, pl.DataFrame]: ...
    @property
    def changes(self) -> pl.DataFrame: ...


def build_sheets(totals: Totals) -> dict[str, pl.DataFrame]:
    """Return the summary, aspects, breakdowns and changes of `totals`, by sheet name."""
    names, sizes = [name.text for name in totals.model.names], totals.sizes.tolist()
    if totals.unassigned_count:
        names, sizes = [*names, "(unassigned)"], [*sizes, totals.unassigned_count]
    summary = pl.DataFrame({"name": names, "size": sizes})
    sheets = {"Summary": summary.with_columns(share=pl.col("size") / max(sum(sizes), 1))}
    if totals.aspect_table is not None:
        sheets["Aspects"] = totals.aspect_table
    for key, breakdown in totals.breakdowns.items():
        sheets[f"By {key}"] = breakdown.drop("is_residual", "counts", strict=False)
    if len(totals.changes):
        sheets["Changes"] = totals.changes.select("description", pl.exclude("description"))
    lists = pl.col(pl.List(pl.String))
    return {name: sheet.with_columns(lists.list.join("\n")) for name, sheet in sheets.items()}


def describe_findings(totals: Totals) -> dict[str, Any]:
    """Return the `aspects`, `breakdowns` and `changes` of `totals`, as `--json` prints them."""
    summary: dict[str, Any] = {}
    if totals.aspect_table is not None:
        summary["aspects"] = totals.aspect_table.to_dicts()
    if totals.breakdowns:
        summary["breakdowns"] = {key: table.to_dicts() for key, table in totals.breakdowns.items()}
    return summary | {"changes": totals.changes.to_dicts()}
