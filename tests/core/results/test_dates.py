"""Recognizing date columns and their values."""

from datetime import date

import polars as pl
import pytest

from sentclust.results.dates import has_date_name, parse_dates

DATE_NAMES = """date ReviewDate reviewdate created_at createdAt Created Time time_stamp
unixReviewTime create_time created_utc StartTime end_time month review_year date_2 ts
التاريخ وقت_الإرسال"""
OTHER_NAMES = """response_time ResponseTime wait_time_ms time_spent time_to_close timeout lifetime
times_viewed spend_time income_per_year updated_count days_since_date date_id candidate
وقت_الاستجابة"""


@pytest.mark.parametrize("name", [*DATE_NAMES.split(), *OTHER_NAMES.split()])
def test_date_names_exclude_durations_and_amounts(name):
    assert has_date_name(name) == (name in DATE_NAMES.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/2/68", date(2068, 2, 1)),
        ("1/2/69", date(1969, 2, 1)),
        ("0001-01-01T00:00:00", None),
        ("1/2/0202", None),
        ("2023-02-29", None),
        *((f"1700000000{'000' * count}", date(2023, 11, 14)) for count in range(4)),
    ],
)
def test_parses_boundary_values(text, expected):
    assert parse_dates(pl.Series([text]), True, "dmy")["date"].item() == expected
