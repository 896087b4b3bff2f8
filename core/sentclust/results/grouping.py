"""`--by`: dividing the rows into groups by the values or the dates of a column."""

from collections.abc import Sequence
from typing import Any

import attrs
import polars as pl

from sentclust.data.arrays import Ints
from sentclust.data.corpus import Corpus
from sentclust.errors import UsageError
from sentclust.io.columns import find_column
from sentclust.io.values import cast_to_text
from sentclust.results.dates import (
    PERIODS,
    DateOrder,
    format_periods,
    has_date_name,
    parse_dates,
    select_period,
)

MAX_GROUP_COUNT = 200
"""Beyond this many values, the rarest are gathered into one group. Periods are never gathered."""
MIN_DATE_SHARE = 0.5
"""A column is grouped by period if a larger share of its non-empty cells are dates."""
_DATE_PROBE_SIZE = 1000
"""Distinct values that are parsed first, to rule out dates quickly."""
_EPOCH_TIME = r"^1\d{9}(\d{3}|\.\d+)?$"
_WHOLE_FLOAT = r"^(-?\d+)\.0$"
"""An integer as a float column prints it. pandas makes one of any integer column with a blank."""

BLANK_GROUP, UNREADABLE_GROUP = "(blank)", "(unreadable date)"


@attrs.frozen
class GroupSpec:
    """One `--by COLUMN[:PERIOD][:ORDER]`."""

    key: str
    """Its name in `breakdowns`: the column's, with the period if the column is used twice."""
    column: str
    period: str | None = None
    order: DateOrder | None = None


@attrs.frozen(eq=False)
class Grouping:
    """The group of each row."""

    column: str
    period: str | None
    """The period if the column holds dates."""
    values: pl.Series
    """The name of each group. Periods are in chronological order, and residual groups are last."""
    regular_count: int
    """The number of groups before the residual ones: the long tail, unreadable dates and blanks."""
    codes: Ints
    """For each row, an index into `values`."""
    unreadable_count: int
    _lookup: pl.DataFrame
    """The group `code` of each distinct `cell`."""

    def map_values(self, cells: pl.Series) -> pl.Series:
        """Return the group name of each of `cells`, which come from the grouped column."""
        return self.values.gather(_look_up_codes(_clean_cells(cells), self._lookup))


def split_group_spec(spec: str) -> tuple[str, list[str]]:
    """Split `spec` into a column name and its trailing period and date order, if any."""
    column, options = spec, []
    while (parts := column.rpartition(":"))[0] and parts[2].lower() in (*PERIODS, "dmy", "mdy"):
        column = parts[0]
        options.append(parts[2].lower())
    return column, options


def list_group_columns(by: str | Sequence[str]) -> tuple[str, ...]:
    """Return the column names that `by` may refer to, so that none is read as the text.

    A column called `text` is omitted: excluding it would select some other column instead.
    """
    names = (name for spec in _to_strings(by) for name in (spec, split_group_spec(spec)[0]))
    return tuple(name for name in names if name.lower() != "text")


def parse_group_specs(by: str | Sequence[str], corpus: Corpus) -> tuple[GroupSpec, ...]:
    """Resolve each `COLUMN[:PERIOD][:ORDER]` of `by` against the columns of `corpus`."""
    specs: dict[str, GroupSpec] = {}
    columns = corpus.table.columns
    for text in dict.fromkeys(_to_strings(by)):
        name, options = (text, []) if text in columns else split_group_spec(text)
        if name not in columns and (prefix := name.rpartition(":")[0]) in columns:
            raise UsageError(
                f"--by {text}: after {prefix}, give a period ({', '.join(PERIODS)}) or an order "
                "of day and month (dmy, mdy)."
            )
        column = find_column(columns, name, "--by", corpus.source.get("input", "the input"))
        period = next((option for option in options if option in PERIODS), None)
        order: Any = next((option for option in options if option not in PERIODS), None)
        key = f"{column}:{period}" if column in specs and period else column
        specs.setdefault(key, GroupSpec(key, column, period, order))
    return tuple(specs.values())


def build_grouping(spec: GroupSpec, cells: pl.Series) -> Grouping:
    """Group `cells`, the whole column that `spec` names."""
    cells = _clean_cells(cells)
    distinct = cells.value_counts(name="size").filter(pl.col("cell") != "").sort("cell")
    dates = _find_dates(spec, distinct)
    period = None if dates is None else spec.period or select_period(dates)
    if dates is not None and period:
        distinct = distinct.with_columns(value=format_periods(dates["date"], period))
        values, residual_name = distinct["value"].drop_nulls().unique().sort(), UNREADABLE_GROUP
    else:
        distinct, values, gathered_count = _group_categories(distinct)
        residual_name = f"({gathered_count:,} other values)"
    regular_count = len(values)
    codes = distinct["value"].replace_strict(
        values,
        pl.int_range(regular_count, eager=True),
        default=regular_count,
        return_dtype=pl.Int64,
    )
    residual_size = int(distinct["size"].filter(codes == regular_count).sum())
    residual_names = [residual_name] if residual_size else []
    lookup = pl.DataFrame({"cell": distinct["cell"], "code": codes})
    if (cells == "").any():
        blank_row = pl.DataFrame({"cell": "", "code": regular_count + len(residual_names)})
        lookup, residual_names = pl.concat([lookup, blank_row]), [*residual_names, BLANK_GROUP]
    return Grouping(
        column=spec.column,
        period=period,
        values=pl.concat([values, pl.Series(residual_names, dtype=pl.String)]),
        regular_count=regular_count,
        codes=_look_up_codes(cells, lookup).to_numpy(),
        unreadable_count=residual_size if period else 0,
        lookup=lookup,
    )


def _to_strings(by: str | Sequence[str]) -> Sequence[str]:
    specs = [by] if isinstance(by, str) else by
    if not isinstance(specs, list | tuple) or not all(isinstance(spec, str) for spec in specs):
        raise UsageError("by= takes the names of columns of the file or data frame.")
    return specs


def _clean_cells(cells: pl.Series) -> pl.Series:
    """Return `cells` as stripped text. Null, NaN and a pivot table's `(blank)` become empty."""
    texts = cast_to_text(cells.fill_nan(None) if cells.dtype.is_float() else cells)
    return texts.str.strip_chars().replace(BLANK_GROUP, "").fill_null("").alias("cell")


def _strip_zero_fractions(cells: pl.Series) -> pl.Series:
    return cells.str.replace(_WHOLE_FLOAT, "$1")


def _look_up_codes(cells: pl.Series, lookup: pl.DataFrame) -> pl.Series:
    return cells.to_frame().join(lookup, on="cell", how="left", maintain_order="left")["code"]


def _find_dates(spec: GroupSpec, distinct: pl.DataFrame) -> pl.DataFrame | None:
    """Parse the `distinct` cells as dates, or return None if the column is not one of dates."""
    is_required = bool(spec.period or spec.order)
    texts, sizes = _strip_zero_fractions(distinct["cell"]).alias(spec.column), distinct["size"]
    # Ids can look like epoch times, but a column of nearly unique ids is no useful grouping.
    is_epoch = len(texts) > 0.8 * int(sizes.sum()) and texts.str.contains(_EPOCH_TIME).all()
    is_expected = is_required or is_epoch or has_date_name(spec.column)
    # The probe fixes an order, so that an ambiguous column raises only if it holds dates.
    step = len(texts) // _DATE_PROBE_SIZE + 1
    orders: tuple[DateOrder, ...] = ("dmy", "mdy")
    probes = (parse_dates(texts.gather_every(step), is_expected, order)["date"] for order in orders)
    is_date = pl.select(pl.coalesce(*probes).is_not_null()).to_series()
    probe_sizes = sizes.gather_every(step)
    min_share = 0 if is_required else MIN_DATE_SHARE
    if int(probe_sizes.filter(is_date).sum()) > min_share * int(probe_sizes.sum()):
        return parse_dates(texts, is_expected, spec.order)
    if is_required:
        example = f", such as {texts[0][:40]!r}" if len(texts) else ""
        raise UsageError(
            f"--by {spec.column}: no value is a date{example}. Write dates as 2024-01-31, "
            "or leave out the period to group by value."
        )
    return None


def _group_categories(distinct: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series, int]:
    """Name each `distinct` cell by the most frequent spelling that differs from it only in case.

    `4` and `4.0` are one value too, named `4` if no cell has another decimal point.
    Return `distinct` with that `value`, the values to keep, and how many others there are.
    """
    ranked = distinct.sort("size", "cell", descending=[True, False])
    stripped = _strip_zero_fractions(ranked["cell"])
    spellings = ranked["cell"] if stripped.str.contains(".", literal=True).any() else stripped
    ranked = ranked.with_columns(value=spellings, key=stripped.str.to_lowercase())
    ranked = ranked.with_columns(pl.first("value").over("key"))
    totals = ranked.group_by("value").agg(pl.sum("size"))
    values = totals.sort("size", "value", descending=[True, False])["value"]
    return ranked, values.head(MAX_GROUP_COUNT), max(0, len(values) - MAX_GROUP_COUNT)
