"""`--by`: dates as people save them, periods, and the values of other columns."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from sentclust import Corpus, UsageError
from sentclust.results.grouping import MAX_GROUP_COUNT, build_grouping, parse_group_specs


def group_cells(cells, spec="date"):
    table = pl.DataFrame({spec.partition(":")[0]: cells})
    (parsed,) = parse_group_specs(spec, Corpus(table, pl.Series(dtype=pl.String)))
    return build_grouping(parsed, table[parsed.column])


def list_group_names(cells, spec="date"):
    grouping = group_cells(cells, spec)
    return grouping.values.gather(grouping.codes).to_list()


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-14", "2024/3/14", "2024.03.14", " 2024-03-14 23:30:00", "2024-03-14T23:30:00.123Z",
        "2024-03-14T23:30:00-05:00", "2024-03-14 01:00:00 +0300", "2024-03-14 10:00:00 UTC",
        "14/3/2024", "14/03/24", "14.03.2024 08:15", "14-03-2024", "3/14/2024 8:15:00 PM",
        "2024/03/14 8:15:00 PM GMT+3", "14 March 2024", "14-Mar-24", "March 14, 2024",
        "Mar. 14th, 2024 at 8:15 pm", "Thu, 14 Mar 2024 10:00:00 GMT", "20240314",
        "Thu Mar 14 10:00:00 +0000 2024", "١٤/٠٣/٢٠٢٤", "14 مارس 2024", "\u200f14/3/2024 8:15 م",
        45365, 45365.75, 1710410400, 1710410400123, date(2024, 3, 14),
        datetime(2024, 3, 14, 23, 30, tzinfo=ZoneInfo("America/New_York")),
    ],
)  # fmt: skip
def test_reads_date_form(cell):
    assert list_group_names([cell]) == ["2024-03-14"]


@pytest.mark.parametrize(
    ("cells", "spec", "expected"),
    [
        (["01/02/2024", "13/02/2024"], "date:month", ["2024-02", "2024-02"]),
        (["01/02/2024", "01/13/2024"], "date:month", ["2024-01", "2024-01"]),
        (["01/02/2024", "03/02/2024"], "date:month:dmy", ["2024-02", "2024-02"]),
        (["01/02/2024"], "date:mdy", ["2024-01-02"]),
        (["2024-12-30"], "date:week", ["2025-W01"]),
        (["2024-12-30"], "date:quarter", ["2024-Q4"]),
        (["2024-01", "March 2024"], "when", ["2024-01", "2024-03"]),
        ([2023, 2024], "year", ["2023", "2024"]),
        ([1710410400, 1710510400], "when", ["2024-03-14", "2024-03-15"]),
    ],
)
def test_labels_periods(cells, spec, expected):
    assert list_group_names(cells, spec) == expected


@pytest.mark.parametrize(
    ("day_count", "period"),
    [(40, "day"), (41, "week"), (400, "month"), (2000, "quarter"), (5000, "year")],
)
def test_default_period_gives_5_to_40_groups(day_count, period):
    grouping = group_cells([date(2010, 1, 1) + timedelta(days) for days in range(day_count)])
    assert grouping.period == period
    assert 5 <= len(grouping.values) <= 40


@pytest.mark.parametrize(
    ("cells", "spec", "message"),
    [
        (["01/02/2024", "03/04/2024"], "date", "told apart.*date:dmy"),
        (["13/02/2024", "02/13/2024"], "date", "both day/month and month/day"),
        (["soon"], "date:month", "no value is a date, such as 'soon'"),
        (["2024-01-01"], "date:fortnight", "give a period"),
    ],
)
def test_rejects_ambiguous_or_invalid_dates(cells, spec, message):
    with pytest.raises(UsageError, match=message):
        group_cells(cells, spec)


def test_counts_unreadable_and_blank_dates():
    cells = ["2024-01-05", "2024-01-05", "2024-01-05", "2024-02-31", "soon", None]
    assert group_cells(cells).unreadable_count == 2
    assert list_group_names(cells) == ["2024-01-05"] * 3 + ["(unreadable date)"] * 2 + ["(blank)"]


@pytest.mark.parametrize(
    "cells", [["1.2.10", "2024.3.1"], ["45365", "20240314"], ["May Flower 2020", "March"]]
)
def test_versions_and_ids_are_not_dates(cells):
    assert list_group_names(cells, "product") == cells


def test_merges_case_and_spacing_variants():
    assert list_group_names(["Leeds", "Leeds ", "LEEDS", " "], "branch") == [
        *["Leeds"] * 3,
        "(blank)",
    ]


@pytest.mark.parametrize(
    ("cells", "spec", "expected"),
    [
        ([4.0, 5.0, None, float("nan")], "stars", ["4", "5", "(blank)", "(blank)"]),
        (["4", "4.0", "4.0", "4.5"], "stars", ["4.0", "4.0", "4.0", "4.5"]),
        (["1.0", "1.1", "1.10"], "version", ["1.0", "1.1", "1.10"]),
        ([40001, 40002], "candidate", ["40001", "40002"]),
    ],
)
def test_names_numeric_groups(cells, spec, expected):
    assert list_group_names(cells, spec) == expected


def test_reads_float_column_as_dates():
    assert list_group_names([20240314.0, None]) == ["2024-03-14", "(blank)"]
    assert group_cells([2023.0, 2024.0, None], "year").period == "year"


def test_literal_blank_joins_blank_group():
    assert group_cells(["Leeds", "(blank)", None], "branch").values.to_list() == [
        "Leeds",
        "(blank)",
    ]


def test_gathers_long_tail():
    cells = ["common"] * 5 + [f"sku-{index}" for index in range(3000)]
    grouping = group_cells(cells, "product")
    assert grouping.values[0] == "common"
    assert grouping.values[-1] == f"({3001 - MAX_GROUP_COUNT:,} other values)"
    assert grouping.map_values(pl.Series(cells)).equals(grouping.values.gather(grouping.codes))
