"""Breakdowns and changes, for a whole corpus or for the batches of one."""

from collections.abc import Mapping, Sequence

import polars as pl

from sentclust.data.redaction import redact_texts
from sentclust.model.model import FittedModel
from sentclust.results.breakdown import build_breakdown
from sentclust.results.changes import compare_latest_period, compare_with_baseline, select_changes
from sentclust.results.grouping import Grouping, GroupSpec, build_grouping
from sentclust.results.new_phrases import NonPositiveSample, find_new_phrases
from sentclust.results.observations import Observations


def build_groupings(specs: Sequence[GroupSpec], table: pl.DataFrame) -> dict[str, Grouping]:
    """Group the rows of `table` by each of `specs`."""
    return {spec.key: build_grouping(spec, table[spec.column]) for spec in specs}


def list_grouping_warnings(groupings: Mapping[str, Grouping]) -> list[str]:
    """Return a warning for each of `groupings` that has unreadable dates."""
    return [
        f"--by {key}: rows with an unreadable date, listed last: {grouping.unreadable_count:,}."
        for key, grouping in groupings.items()
        if grouping.unreadable_count
    ]


def build_breakdowns(
    model: FittedModel, observations: Observations, groupings: Mapping[str, Grouping]
) -> dict[str, pl.DataFrame]:
    """Return the table of each of `groupings`."""
    return {key: build_breakdown(model, observations, item) for key, item in groupings.items()}


def find_changes(
    model: FittedModel,
    observations: Observations,
    groupings: Mapping[str, Grouping],
    aspect_table: pl.DataFrame | None,
    new_documents: NonPositiveSample | None,
    redact: bool,
) -> pl.DataFrame:
    """Return the significant changes since `model` was fitted, then those in the latest period.

    `new_documents` is None if `observations` are of the training corpus. `aspect_table` supplies
    quotes, and `redact` masks personal data in the other quotes.
    """
    quotes = {} if aspect_table is None else dict(aspect_table["name", "quotes"].iter_rows())
    comparisons = []
    if new_documents is not None:
        texts = redact_texts(new_documents.texts) if redact else new_documents.texts
        comparisons += compare_with_baseline(model, observations)
        comparisons += find_new_phrases(model, texts, new_documents.represented_count)
    period, period_comparisons = compare_latest_period(model, observations, [*groupings.values()])
    return pl.concat(
        [
            select_changes(comparisons, None, quotes),
            select_changes(period_comparisons, period, quotes),
        ]
    )
