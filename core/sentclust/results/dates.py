"""Reading a column of dates in the forms that people and programs save, and grouping by period.

A timestamp belongs to the calendar day that it shows, whatever its time zone. Epoch times are UTC.
"""

import re
from typing import Literal

import polars as pl

from sentclust.errors import UsageError
from sentclust.io.text_column import split_name

type DateOrder = Literal["dmy", "mdy"]

PERIODS = {
    "day": "%Y-%m-%d",
    "week": "%G-W%V",
    "month": "%Y-%m",
    "quarter": "%Y-Q%q",
    "year": "%Y",
}
"""The label format of each period, finest first. Labels sort chronologically."""
MAX_PERIOD_COUNT = 40
"""The default period is the finest that gives at most this many groups."""
MAX_CONFLICTING_SHARE = 0.05
"""Dates that contradict the column's day/month order are unreadable up to this share, beyond which
the column is refused."""

# A `time` is a duration, as in `response time`, unless it stands alone or belongs to an event.
_DATE_NAME = re.compile(
    r"(?<!up)(?<!candi)(?<!vali)(?<!man)date|time ?stamp|تاريخ"
    r"|(created|updated|posted|published|submitted)( (on|utc|time))?$|\b(day|month|year|ts|at)$"
    r"|(^|(creat|submi|post|publish|updat|start|review|comment|order|event|unix|epoch|local)\w* ?"
    r"|\bend ?)time( utc)?$|^وقت( (انشاء|ارسال|نشر|تسجيل|تقييم|طلب))?$"
)
_QUANTITY_NAME = re.compile(
    r"\b(per|to|since|until|count|total|sum|avg|average|mean|num|number|id|days|ytd)\b"
)
_MONTH_NAMES = (
    "jan(uary)?|يناير|كانون الثاني|جانفي", "feb(ruary)?|فبراير|شباط|فيفري",
    "mar(ch)?|مارس|[آا]ذار", "apr(il)?|[أاإ]بريل|نيسان|[أا]فريل", "may|مايو|[أا]يار|ماي",
    "june?|يوني[وه]|حزيران|جوان", "july?|يولي[وه]|تموز|جويلية", "aug(ust)?|[أا]غسطس|[آا]ب|[أا]وت",
    "sep(t|tember)?|سبتمبر|[أا]يلول", "oct(ober)?|[أا]كتوبر|تشرين ال[أا]ول",
    "nov(ember)?|نوفمبر|تشرين الثاني", "dec(ember)?|ديسمبر|كانون ال[أا]ول",
)  # fmt: skip
_DIGITS = dict(zip("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2, strict=True))
_WEEKDAY = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +"
_TIME = (
    r"(t|,? +(at +)?)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?([ap]\.?m\b\.?|[صم]))?"
    r"( ?[a-z]{1,5}\b)?( ?[+-]\d{1,2}(:?\d\d)?)?( [a-z]{2,5}\b)?"
)
_SEPARATOR = "[ ,،./-]*"
_YEAR, _MONTH, _DAY = r"(?P<year>\d{4})", r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
_NAMED_MONTH = r"<(?P<month>\d\d?)>"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"

# In these patterns `first` and `second` are the day and month, in an order not yet known.
_UNMISTAKABLE_PATTERNS = (
    rf"{_YEAR}[-/]{_MONTH}[-/]{_DAY}",
    rf"{_YEAR}[-/](?P<month>\d\d)",
    rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}",
    r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d\d)",
    rf"{_DAY}(?:st|nd|rd|th)?{_SEPARATOR}{_NAMED_MONTH}{_SEPARATOR}{_ANY_YEAR}",
    rf"{_NAMED_MONTH}{_SEPARATOR}{_YEAR}",
    rf"{_NAMED_MONTH}{_SEPARATOR}{_DAY}(?:st|nd|rd|th)?[ ,./-]+{_ANY_YEAR}",
)
# These also match version numbers and ids, so they apply only to a column that must hold dates.
_AMBIGUOUS_PATTERNS = (
    rf"{_YEAR}\.{_MONTH}\.{_DAY}",
    r"(?P<first>\d\d?)[-.](?P<second>\d\d?)[-.](?P<year>\d\d)",
    r"(?P<year>(?:19|20)\d\d)(?:(?P<month>\d\d)(?P<day>\d\d))?",
    rf"{_MONTH}[-/]{_YEAR}",
)
_FIELDS = ("year", "month", "day", "first", "second")
_SECONDS_PER_DAY = 86_400
_EXCEL_UNIX_EPOCH = 25_569
"""The Excel serial number of 1970-01-01."""


def has_date_name(column_name: str) -> bool:
    """Return whether `column_name` suggests points in time, and not durations or amounts."""
    words = split_name(re.sub(r"\(.*\)|\d+$", "", column_name))
    return bool(_DATE_NAME.search(words)) and not _QUANTITY_NAME.search(words)


def parse_dates(texts: pl.Series, is_expected: bool, order: DateOrder | None) -> pl.DataFrame:
    """Return the `date` of each of `texts`, or null, and its finest meaningful `period` index.

    With `is_expected`, forms that could be ids count too: Excel serial numbers, epoch times,
    `20240131` and `1.2.24`. `order` says whether the day or the month comes first; if it is None,
    the dates must show it.
    """
    frame = pl.DataFrame({"text": _normalize_dates(texts)})
    patterns = _UNMISTAKABLE_PATTERNS + (_AMBIGUOUS_PATTERNS if is_expected else ())
    fields = frame.select(_extract_fields(patterns)).unnest("fields")
    has_short_year = fields["year"].str.len_bytes() == 2
    fields = fields.cast(pl.Int32, strict=False)
    year, month, day, first, second = map(pl.col, _FIELDS)
    is_day_first = (order or _infer_order(fields, texts.name)) == "dmy"
    day = pl.coalesce(day, first if is_day_first else second)
    month = pl.coalesce(month, second if is_day_first else first)
    # An earlier year is a typing error or a placeholder, such as .NET's 0001-01-01.
    year = pl.when(has_short_year).then((year + 31) % 100 + 1969).when(year >= 1000).then(year)
    iso_text = pl.format("{}-{}-{}", year, month.fill_null(1), day.fill_null(1))
    date = iso_text.str.to_date("%Y-%m-%d", strict=False)
    if is_expected:
        date = pl.coalesce(date, _convert_numbers(frame["text"].cast(pl.Float64, strict=False)))
    period = (
        pl.when(year.is_null() | day.is_not_null())
        .then(0)
        .when(month.is_not_null())
        .then(list(PERIODS).index("month"))
        .otherwise(list(PERIODS).index("year"))
    )
    return fields.select(date=date, period=period)


def select_period(dates: pl.DataFrame) -> str:
    """Return the default period for `dates`, a result of `parse_dates`."""
    readable = dates.drop_nulls("date")
    days = readable["date"].unique()
    for period in list(PERIODS)[readable.select(pl.col("period").min()).item() :]:
        if format_periods(days, period).n_unique() <= MAX_PERIOD_COUNT:
            return period
    return "year"


def format_periods(dates: pl.Series, period: str) -> pl.Series:
    """Return the label of the `period` that contains each of `dates`."""
    return dates.dt.to_string(PERIODS[period])


def _normalize_dates(texts: pl.Series) -> pl.Series:
    """Reduce `texts` to ASCII digits, separators and `<N>` for month names. Drop the time."""
    texts = texts.str.to_lowercase().str.replace_many(_DIGITS)
    texts = texts.str.replace_all(r"\p{Cf}", "").str.replace_all(r"\s+", " ").str.strip_chars()
    texts = texts.str.replace(_WEEKDAY, "").str.replace(_TIME, "")
    if texts.str.contains(r"\p{L}").any():
        for number, names in enumerate(_MONTH_NAMES, 1):
            texts = texts.str.replace(rf"(^|\P{{L}})(?:{names})\b", f"${{1}}<{number}>")
    return texts


def _extract_fields(patterns: tuple[str, ...]) -> pl.Expr:
    """Return the struct of `_FIELDS` from the first of `patterns` that matches all of `text`."""
    text, matches = pl.col("text"), []
    for pattern in patterns:
        groups = text.str.extract_groups(f"^{pattern}$")
        fields = {
            name: groups.struct.field(name) if f"<{name}>" in pattern else pl.lit(None, pl.String)
            for name in _FIELDS
        }
        matches.append(
            pl.when(fields["year"].is_not_null()).then(
                pl.struct(field.alias(name) for name, field in fields.items())
            )
        )
    return pl.coalesce(matches).alias("fields")


def _infer_order(fields: pl.DataFrame, column_name: str) -> DateOrder:
    """Infer the order from the dates whose day exceeds 12. Raise if they do not determine it."""
    first, second = fields["first"], fields["second"]
    day_first_count = int((first.is_between(13, 31) & (second <= 12)).sum())
    month_first_count = int((second.is_between(13, 31) & (first <= 12)).sum())
    minority, majority = sorted((day_first_count, month_first_count))
    if minority > max(1, MAX_CONFLICTING_SHARE * majority) or 0 < minority == majority:
        problem = "has both day/month and month/day dates. Correct them, or use"
    elif not majority and ((first != second) & (first <= 12) & (second <= 12)).any():
        problem = "has no day above 12, so day and month cannot be told apart. Use"
    else:
        return "dmy" if day_first_count >= month_first_count else "mdy"
    raise UsageError(
        f"--by {column_name}: the column {problem} --by '{column_name}:dmy' for day/month/year "
        f"or --by '{column_name}:mdy' for month/day/year."
    )


def _convert_numbers(numbers: pl.Series) -> pl.Expr:
    """Read `numbers` as Excel serial numbers, or epoch seconds to nanoseconds, from 1980 on."""
    number = pl.lit(numbers)
    seconds = number
    for unit in (1e3, 1e6, 1e9):
        seconds = pl.when(number > 1e8 * unit).then(number / unit).otherwise(seconds)
    days = (
        pl.when(number < 1e5).then(number - _EXCEL_UNIX_EPOCH).otherwise(seconds / _SECONDS_PER_DAY)
    )
    return (
        pl.when(days.is_between(10 * 365, 130 * 365))
        .then(days.floor())
        .cast(pl.Int32)
        .cast(pl.Date)
    )
