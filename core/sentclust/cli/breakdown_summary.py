"""The terminal summary of breakdowns and changes."""

from typing import TYPE_CHECKING, Any

from sentclust.cli.terminal import create_table
from sentclust.cli.terminal import escape_control_characters as escape

if TYPE_CHECKING:
    import polars as pl
    from rich.console import RenderableType

MAX_PRINTED_GROUPS = 12
MAX_PRINTED_PERIODS = 40
MAX_PRINTED_CHANGES = 10


def build_breakdown_block(key: str, breakdown: pl.DataFrame, period: str | None) -> RenderableType:
    """Show the `breakdown` of the column `key`: its latest periods, or its leading groups."""
    regular, residual = (breakdown.filter(is_residual=value) for value in (False, True))
    shown = regular.tail(MAX_PRINTED_PERIODS) if period else regular.head(MAX_PRINTED_GROUPS)
    has_polarity = "negative" in breakdown.columns
    numeric = ("Size", "Negative", "95% interval", "Positive") if has_polarity else ("Size",)
    list_columns = [name for name in ("topics", "complaints") if name in breakdown.columns]
    list_columns = [name for name in list_columns if breakdown[name].list.len().sum()]
    table = create_table(
        f"By {key}" + (f" ({period})" if period else ""),
        *numeric,
        *(f"{name.capitalize()} that stand out" for name in list_columns),
        numeric=numeric,
    )
    rows = [
        (
            escape(group["value"][:60]),
            f"{group['size']:,}",
            *(_format_shares(group) if has_polarity else ()),
            *(escape("; ".join(group[name])) for name in list_columns),
        )
        for group in shown.vstack(residual).iter_rows(named=True)
    ]
    if omitted_count := len(regular) - len(shown):
        index, adjective = (0, "earlier") if period else (len(shown), "more")
        rows.insert(index, (f"... {omitted_count:,} {adjective}: see --json",))
    for row in rows:
        table.add_row(*row)
    return table


def _format_shares(group: dict[str, Any]) -> tuple[str, str, str]:
    interval = f"{group['negative_low']:.0%} to {group['negative_high']:.0%}"
    return f"{group['negative_share']:.0%}", interval, f"{group['positive_share']:.0%}"


def build_change_block(changes: pl.DataFrame) -> RenderableType:
    """Show the leading `changes`, each with a quote, or say that there is none."""
    if changes.is_empty():
        return "No significant change."
    table = create_table("Significant changes")
    for description, quotes in changes["description", "quotes"].head(MAX_PRINTED_CHANGES).rows():
        table.add_row("\n  - ".join(map(escape, [description, *quotes[:1]])))
    if len(changes) > MAX_PRINTED_CHANGES:
        table.add_row(f"... and {len(changes) - MAX_PRINTED_CHANGES:,} more: see --json")
    return table
