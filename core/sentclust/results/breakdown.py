"""The table of one `--by` column: each group's size, sentiment and distinctive complaints."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from sentclust.config.seed_words import OPINION_GROUPS, POLARITIES
from sentclust.data.arrays import Ints
from sentclust.model.model import FittedModel
from sentclust.results.grouping import Grouping
from sentclust.results.observations import (
    Observations,
    count_events,
    find_polarity_clusters,
    to_events,
)
from sentclust.results.proportions import compute_excess_p_values, compute_wilson_interval

MIN_RANKED_SIZE = 10
"""Smaller groups rank after all the others."""
PRIOR_DOCUMENT_COUNT = 20
"""For ranking, each group is mixed with this many documents at the overall negative share."""
DISTINCTIVE_ALPHA = 0.05
"""The significance level of a group's distinctive complaints, Bonferroni-corrected per group."""
MAX_DISTINCTIVE_COUNT = 3


def build_breakdown(
    model: FittedModel, observations: Observations, grouping: Grouping
) -> pl.DataFrame:
    """Return a row per group of `grouping`: periods in order, other values most negative first."""
    codes, group_count = grouping.codes, len(grouping.values)
    sizes = np.bincount(codes, minlength=group_count)
    counts = count_events(to_events(observations.labels), len(model.names), codes, group_count)
    columns: dict[str, Any] = {"value": grouping.values, "size": sizes}
    rank_scores = sizes.astype(np.float64)
    if clusters := find_polarity_clusters(model):
        for name in OPINION_GROUPS:
            columns[name] = counts[:, clusters[name]] if name in clusters else np.zeros_like(sizes)
        for name in POLARITIES:
            low, high = compute_wilson_interval(columns[name], sizes)
            columns |= {f"{name}_share": columns[name] / sizes}
            columns |= {f"{name}_low": low, f"{name}_high": high}
        prior_count = PRIOR_DOCUMENT_COUNT * columns["negative"].sum() / max(sizes.sum(), 1)
        rank_scores = (columns["negative"] + prior_count) / (sizes + PRIOR_DOCUMENT_COUNT)
    else:
        columns["counts"] = pl.Series(counts.tolist(), dtype=pl.List(pl.Int64))
        columns["topics"] = _list_distinctive(counts, sizes, [name.text for name in model.names])
    aspect_names = model.aspect_names
    if clusters or aspect_names:
        complaints = count_events(observations.complaints, len(aspect_names), codes, group_count)
        columns["complaints"] = _list_distinctive(complaints, sizes, aspect_names)
    columns["is_residual"] = is_residual = np.arange(group_count) >= grouping.regular_count
    table = pl.DataFrame(columns)
    if grouping.period:
        return table
    return table[np.lexsort((-rank_scores, sizes < MIN_RANKED_SIZE, is_residual))]


def _list_distinctive(counts: Ints, sizes: Ints, names: Sequence[str]) -> pl.Series:
    """List, per group, the `names` that are significantly more frequent than in the other groups.

    `counts` has the shape (groups, names), and `sizes` holds each group's number of documents.
    """
    sizes = sizes[:, None]
    totals = counts.sum(axis=0)
    p_values = compute_excess_p_values(counts, sizes, totals - counts, sizes.sum() - sizes)
    is_distinctive = p_values * max(int(np.count_nonzero(totals)), 1) < DISTINCTIVE_ALPHA
    strongest = np.argsort(p_values, axis=1, kind="stable")[:, :MAX_DISTINCTIVE_COUNT]
    lists = [
        [names[index] for index in indices if is_distinctive[group, index]]
        for group, indices in enumerate(strongest)
    ]
    return pl.Series(lists, dtype=pl.List(pl.String))
