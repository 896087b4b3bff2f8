"""Significant changes: in the latest period of a corpus, or since a model's training corpus."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np
import polars as pl

from sentclust.data.arrays import Ints
from sentclust.model.model import FittedModel
from sentclust.results.grouping import Grouping
from sentclust.results.observations import (
    Events,
    Observations,
    count_events,
    find_polarity_clusters,
    to_events,
)
from sentclust.results.proportions import compute_excess_p_values

CHANGE_ALPHA = 0.05
"""The probability of reporting any change between two samples of one population."""
BASELINE_PERIOD_COUNT = 12
"""The latest period is compared with up to this many before it, pooled."""
MIN_PERIOD_SIZE = 10
"""A trailing period with fewer documents, such as one mistyped date, is not the latest period."""
NEW_COMPLAINT_RATIO = 5
"""A complaint is new if its share grew by at least this factor."""
MIN_RELATIVE_CHANGE = 0.05
"""A share must also move by this fraction of itself. In a large corpus anything is significant."""

CHANGE_SCHEMA: dict[str, Any] = {
    "kind": pl.String,
    "name": pl.String,
    "column": pl.String,
    "period": pl.String,
    "count": pl.Int64,
    "size": pl.Int64,
    "share": pl.Float64,
    "baseline_share": pl.Float64,
    "p_value": pl.Float64,
    "is_new": pl.Boolean,
    "quotes": pl.List(pl.String),
    "description": pl.String,
}
_SUBJECTS = {
    "complaint": "Complaints about {name}",
    "phrase": "Non-positive reviews with “{name}”",
    "sentiment": "The {name} share",
    "topic": "The topic {name}",
    "group": "The negative share of {column} {name}",
}


@attrs.frozen
class Comparison:
    """One share, `count / size`, and its earlier value."""

    kind: str
    name: str
    count: int
    size: int
    baseline_count: int
    baseline_size: int
    column: str | None = None
    quotes: Sequence[str] = ()

    @property
    def share(self) -> float:
        return self.count / self.size

    @property
    def baseline_share(self) -> float:
        return self.baseline_count / self.baseline_size


def compare_with_baseline(model: FittedModel, observations: Observations) -> list[Comparison]:
    """Compare the shares in `observations` with those that `model` stored, if it stored any."""
    if (baseline := model.baseline) is None:
        return []
    size = len(observations.labels)
    stored_counts = (baseline.cluster_sizes, baseline.topic_sizes, baseline.complaint_counts)
    comparisons = []
    for (kind, names, events), stored in zip(
        _list_event_sets(model, observations), stored_counts, strict=True
    ):
        counts = np.bincount(events[1], minlength=len(names)).tolist()
        comparisons += [
            Comparison(kind, name, count, size, stored_count, baseline.document_count)
            for name, count, stored_count in zip(names, counts, stored, strict=True)
        ]
    return comparisons


def compare_latest_period(
    model: FittedModel, observations: Observations, groupings: Sequence[Grouping]
) -> tuple[str | None, list[Comparison]]:
    """Return the latest period of the first date column of `groupings`, and its comparisons."""
    dates = next((grouping for grouping in groupings if grouping.period), None)
    if dates is None:
        return None, []
    period_sizes = np.bincount(dates.codes)[: dates.regular_count]
    latest = int(np.flatnonzero(period_sizes >= MIN_PERIOD_SIZE).max(initial=0))
    is_baseline = (dates.codes < latest) & (dates.codes >= latest - BASELINE_PERIOD_COUNT)
    # 0 is the latest period, 1 its baseline, and 2 every other row.
    windows: Ints = np.select([dates.codes == latest, is_baseline], [0, 1], 2)
    size, baseline_size, _ = np.bincount(windows, minlength=3).tolist()
    comparisons = []
    for kind, names, events in _list_event_sets(model, observations):
        counts, baseline_counts, _ = count_events(events, len(names), windows, 3).tolist()
        comparisons += [
            Comparison(kind, name, count, size, baseline_count, baseline_size)
            for name, count, baseline_count in zip(names, counts, baseline_counts, strict=True)
        ]
    if clusters := find_polarity_clusters(model):
        negative_rows = np.flatnonzero(observations.labels == clusters["negative"])
        for grouping in groupings:
            if not grouping.period:
                comparisons += _compare_groups(grouping, windows, negative_rows)
    return dates.values[latest], comparisons


def _compare_groups(grouping: Grouping, windows: Ints, negative_rows: Ints) -> list[Comparison]:
    """Compare each group's negative share in the first two `windows`."""
    group_count = len(grouping.values)
    sizes = count_events(to_events(grouping.codes), group_count, windows, 3).T.tolist()
    negative_events = (negative_rows, grouping.codes[negative_rows])
    counts = count_events(negative_events, group_count, windows, 3).T.tolist()
    names = grouping.values.head(grouping.regular_count)
    return [
        Comparison("group", name, count[0], size[0], count[1], size[1], grouping.column)
        for name, count, size in zip(names, counts, sizes, strict=False)
    ]


def _list_event_sets(
    model: FittedModel, observations: Observations
) -> list[tuple[str, Sequence[str], Events]]:
    """Return the kind, names and events of the clusters, the topics and the complaints."""
    cluster_kind = "sentiment" if find_polarity_clusters(model) else "topic"
    topic_names = [name.text for name in model.topics.names] if model.topics else []
    return [
        (cluster_kind, [name.text for name in model.names], to_events(observations.labels)),
        ("topic", topic_names, to_events(observations.topic_labels)),
        ("complaint", model.aspect_names, observations.complaints),
    ]


def select_changes(
    comparisons: Sequence[Comparison], period: str | None, quotes: Mapping[str, Sequence[str]]
) -> pl.DataFrame:
    """Return the `comparisons` that are significant after Bonferroni's correction, as a table.

    `period` is None for a comparison with a model. `quotes` holds complaints by aspect name.
    New complaints come first, then other complaints and groups, then the overall sentiment.
    """
    comparisons = [
        item
        for item in comparisons
        if item.size and item.baseline_size and item.count + item.baseline_count
    ]
    rows = []
    for item in comparisons:
        current, baseline = (item.count, item.size), (item.baseline_count, item.baseline_size)
        has_risen = item.share > item.baseline_share
        ordered = (*current, *baseline) if has_risen else (*baseline, *current)
        p_value = 2 * len(comparisons) * float(compute_excess_p_values(*ordered))
        is_large = (
            abs(item.share - item.baseline_share) >= MIN_RELATIVE_CHANGE * item.baseline_share
        )
        if p_value < CHANGE_ALPHA and is_large:
            is_complaint = item.kind in ("complaint", "phrase")
            is_new = is_complaint and item.share >= NEW_COMPLAINT_RATIO * item.baseline_share
            # An aspect's quotes come from all periods, so they illustrate only a new complaint.
            is_quoted = item.kind == "complaint" and has_risen and (is_new or period is None)
            aspect_quotes = quotes.get(item.name, ()) if is_quoted else ()
            rows.append(
                {name: getattr(item, name, None) for name in CHANGE_SCHEMA}
                | {"period": period, "p_value": p_value, "is_new": is_new}
                | {"quotes": [*item.quotes, *aspect_quotes]}
                | {"description": _describe_change(item, period, is_new)}
            )
    table = pl.DataFrame(rows, CHANGE_SCHEMA)
    return table.sort(~pl.col("is_new"), pl.col("kind") == "sentiment", "p_value", "name")


def _describe_change(item: Comparison, period: str | None, is_new: bool) -> str:
    subject = _SUBJECTS[item.kind].format(name=item.name, column=item.column)
    verb = "rose" if item.share > item.baseline_share else "fell"
    when = f"in {period}" if period else "since the model was fitted"
    return (
        f"{'New: ' if is_new else ''}{subject} {verb} from {item.baseline_share:.1%} to "
        f"{item.share:.1%} {when} ({item.count:,} of {item.size:,})."
    )
