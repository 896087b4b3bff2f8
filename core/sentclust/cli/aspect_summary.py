"""The terminal summary of aspects: the ranked complaints, then the praise."""

from typing import TYPE_CHECKING

from sentclust.cli.terminal import create_table
from sentclust.cli.terminal import escape_control_characters as escape

if TYPE_CHECKING:
    import polars as pl
    from rich.console import RenderableType

MAX_NEGATIVE_ASPECTS = 10
MAX_POSITIVE_ASPECTS = 5
POSITIVE_QUOTE_COUNT = 2


def build_aspect_blocks(aspect_table: pl.DataFrame) -> list[RenderableType]:
    """Summarize `aspect_table`, which is `Assignment.aspect_table`."""
    negative = aspect_table.filter(aspect_table["negative"] > 0)
    positive = aspect_table.filter(aspect_table["positive"] > 0).sort(
        "positive", descending=True, maintain_order=True
    )
    positive = positive.with_columns(
        quotes=positive["positive_quotes"].list.head(POSITIVE_QUOTE_COUNT)
    )
    return [
        *_build_side_blocks("Complaints", negative, "negative", MAX_NEGATIVE_ASPECTS),
        *_build_side_blocks("Praise", positive, "positive", MAX_POSITIVE_ASPECTS),
    ]


def _build_side_blocks(
    heading: str, aspects: pl.DataFrame, side: str, max_count: int
) -> list[RenderableType]:
    """Return the table of the first `max_count` of `aspects`, counted by the column `side`."""
    from rich.text import Text

    if aspects.is_empty():
        return [f"{heading}: none found."]
    figures = ("Reviews", "Share", "Neg:pos")
    table = create_table(*figures, heading, numeric=figures)
    for aspect in aspects.head(max_count).iter_rows(named=True):
        quotes = (f"\n“{escape(quote)}”" for quote in aspect["quotes"])
        table.add_row(
            f"{aspect[side]:,}",
            f"{aspect[f'{side}_share']:.1%}",
            format_ratio(aspect["negative"], aspect["positive"]),
            Text.assemble((escape(aspect["name"]), "bold"), *quotes),
        )
    omitted_count = len(aspects) - max_count
    return [table, f"... and {omitted_count:,} more: see --json."] if omitted_count > 0 else [table]


def format_ratio(negative_count: int, positive_count: int) -> str:
    """Return the two counts as a ratio whose smaller side is 1, such as `1:2.5`, or 0."""
    unit = min(negative_count, positive_count) or 1
    parts = (
        f"{count / unit:,.1f}".removesuffix(".0") for count in (negative_count, positive_count)
    )
    return ":".join(parts)
