"""The tables that compare the levels of one stage. Most follow Ma, Yuan and Wu (2017)."""

from collections.abc import Iterator

import attrs
import numpy as np

from sentclust.data.arrays import Floats
from sentclust.experiments.analysis.comparison import (
    Comparison,
    compute_mean,
    compute_percent_difference,
)
from sentclust.experiments.analysis.statistics import (
    ALPHA,
    TIE_TOLERANCE,
    assign_significance_groups,
    count_stars,
    run_friedman_test,
)
from sentclust.experiments.analysis.table import (
    COUNT,
    MARGIN,
    ONE_DECIMAL,
    P_VALUE,
    PERCENT,
    SCORE,
    STATISTIC,
    TEXT,
    Column,
    Table,
)

MIN_BASELINE_MARGIN = 0.01
"""Splitting off a few outliers can produce a smaller margin over the baseline."""
SELECTION_BIAS_NOTE = "A best is selected by its score, so an unsupervised run cannot expect it."


def build_level_tables(comparison: Comparison) -> Iterator[tuple[str, Table]]:
    """Yield each table of `comparison`, after the last part of its name."""
    yield "summary", _build_summary_table(comparison)
    yield "mean", _build_dataset_table(comparison, "Mean", comparison.means)
    yield "best", _build_dataset_table(comparison, "Best", comparison.bests)
    yield "mean-gap", build_gap_table(comparison, "Mean", comparison.means)
    yield "best-gap", build_gap_table(comparison, "Best", comparison.bests)
    yield "significance", _build_significance_table(comparison)
    yield "t-tests", _build_t_test_table(comparison)
    if not np.isnan(comparison.baselines).all():
        yield "baseline", _build_baseline_table(comparison)
    if len(comparison.design.seeds) > 1:
        yield "seeds", _build_seed_table(comparison)


def _build_ranked_table(
    comparison: Comparison, title: str, note: str, columns: list[Column]
) -> Table:
    """Return a row per level, best first. The values of `columns` are in the config's order."""
    ranked_columns = [
        attrs.evolve(column, values=[column.values[level] for level in comparison.order])
        for column in (Column.from_values(comparison.kind, TEXT, comparison.labels), *columns)
    ]
    return Table(title, note + comparison.exclusion_note, ranked_columns)


def _build_dataset_columns(comparison: Comparison, format: str, values: Floats) -> list[Column]:
    """Return a column per data set from `values`, which is indexed by level and data set."""
    pairs = zip(comparison.design.datasets, values.T, strict=True)
    return [Column.from_values(dataset.name, format, column) for dataset, column in pairs]


def _build_summary_table(comparison: Comparison) -> Table:
    means = compute_mean(comparison.means)
    scored_levels = comparison.order[~np.isnan(means[comparison.order])]
    groups = np.full(len(means), np.nan)
    p_values = comparison.corrected_p_values[np.ix_(scored_levels, scored_levels)]
    groups[scored_levels] = assign_significance_groups(p_values)
    average_ranks = comparison.compute_average_ranks(comparison.means)
    columns = [
        Column.from_values("mean", SCORE, means),
        Column.from_values("best", SCORE, comparison.select_best(comparison.bests, -1)),
        Column.from_values("average rank", ONE_DECIMAL, average_ranks),
        Column.from_values("group", COUNT, groups),
    ]
    if comparison.stage == "cluster" and (families := comparison.design.families):
        columns.insert(0, Column.from_values("family", TEXT, map(families.get, comparison.labels)))
    note = _describe_significance(comparison, groups)
    friedman = run_friedman_test(comparison.means)
    if not np.isnan(friedman.p_value):
        note += f" Friedman test over {friedman.sample_size} data sets: p = {friedman.p_value:.2g}."
    is_scored_dataset = ~np.isnan(comparison.means).all(axis=0)
    if not np.isnan(baseline := compute_mean(comparison.baselines[is_scored_dataset])):
        note += f" The majority baseline averages {baseline:.3f}."
    title = f"{comparison.kind.capitalize()}s by {comparison.measure.label}"
    return _build_ranked_table(comparison, title, note, columns)


def _describe_significance(comparison: Comparison, groups: Floats) -> str:
    p_values, method = comparison.corrected_p_values, "(paired t-tests, Holm-corrected, p < 0.05)"
    if np.isnan(p_values).all():
        return "There are too few scores for a significance test: add data sets or other axes."
    if not (p_values < ALPHA).any():
        return f"No difference is significant {method}."
    if np.nanmax(groups) == 1:
        return f"Only some pairs differ significantly {method}: see the significance table."
    note = f"Each {comparison.kind} is significantly better than all in later groups {method}."
    if (p_values[groups[:, None] == groups] < ALPHA).any():
        note += " Some in one group differ too: see the significance table."
    return note


def _build_dataset_table(comparison: Comparison, aggregate: str, values: Floats) -> Table:
    return _build_ranked_table(
        comparison,
        f"{aggregate} {comparison.measure.label} of each {comparison.kind}",
        SELECTION_BIAS_NOTE if aggregate == "Best" else "Over all levels of the other stages.",
        [
            *_build_dataset_columns(comparison, SCORE, values),
            Column.from_values("mean", SCORE, compute_mean(values)),
        ],
    )


def build_gap_table(
    comparison: Comparison, aggregate: str, values: Floats, scope: str = ""
) -> Table:
    """Tabulate `values` relative to the best level. `aggregate` and `scope` form the title."""
    best = comparison.select_best(values, 0)
    gaps = comparison.sign * compute_percent_difference(values, best)
    gaps[np.abs(values - best) < TIE_TOLERANCE] = 0
    average_ranks = comparison.compute_average_ranks(values)
    return _build_ranked_table(
        comparison,
        f"{aggregate} {comparison.measure.label} of each {comparison.kind}{scope}: "
        "difference from the best",
        "In percent of the best on that data set. Equal scores share their mean rank.",
        [
            *_build_dataset_columns(comparison, PERCENT, gaps),
            Column.from_values("average rank", ONE_DECIMAL, average_ranks),
        ],
    )


def _build_significance_table(comparison: Comparison) -> Table:
    p_values, positions = comparison.corrected_p_values, np.argsort(comparison.order)

    def format_cell(row: int, column: int) -> str | None:
        if np.isnan(p_values[row, column]):
            return None
        symbol = "<" if positions[row] > positions[column] else ">"
        return symbol * count_stars(p_values[row, column]) or "≈"

    rows = range(len(p_values))
    columns = [
        Column.from_values(str(position), TEXT, (format_cell(row, level) for row in rows))
        for position, level in enumerate(comparison.order, 1)
    ]
    return _build_ranked_table(
        comparison,
        f"Significance of the differences in {comparison.measure.label} between {comparison.kind}s",
        "The row is better (>) or worse (<) than the column, by paired t-tests with Holm's "
        "correction. One, two and three marks are p < 0.05, 0.01 and 0.001; ≈ is none of them.",
        [Column.from_values("#", COUNT, positions + 1), *columns],
    )


def _build_t_test_table(comparison: Comparison) -> Table:
    labels, means = comparison.labels, compute_mean(comparison.means)
    better, worse = np.array(list(comparison.t_tests)).T
    tests = comparison.t_tests.values()
    return Table(
        f"Paired t-tests of {comparison.measure.label} between {comparison.kind}s",
        "Two-sided. A pair differs in this stage alone; seeds are averaged first."
        + comparison.exclusion_note,
        [
            Column.from_values(comparison.kind, TEXT, (labels[level] for level in better)),
            Column.from_values("against", TEXT, (labels[level] for level in worse)),
            Column.from_values("pairs", COUNT, (test.sample_size for test in tests)),
            Column.from_values("difference", MARGIN, means[better] - means[worse]),
            Column.from_values("t", STATISTIC, (test.statistic for test in tests)),
            Column.from_values("p", P_VALUE, (test.p_value for test in tests)),
            Column.from_values("Holm p", P_VALUE, comparison.corrected_p_values[better, worse]),
        ],
        is_collapsed=True,
    )


def _build_baseline_table(comparison: Comparison) -> Table:
    baselines = comparison.baselines
    mean_margins = comparison.sign * (comparison.means - baselines)
    run_margins = comparison.sign * (comparison.runs - baselines[:, None, None])
    is_above = run_margins > MIN_BASELINE_MARGIN + TIE_TOLERANCE
    share_above = compute_mean(np.where(np.isnan(run_margins), np.nan, is_above), (1, 2, 3))
    columns = [
        *_build_dataset_columns(comparison, MARGIN, mean_margins),
        Column.from_values(f"% of runs over +{MIN_BASELINE_MARGIN}", PERCENT, 100 * share_above),
    ]
    note = "The margin over a single cluster with every document."
    if not (np.abs(comparison.runs) > 1).any():
        max_margins = 1 - baselines if comparison.measure.higher_is_better else baselines
        corrected = compute_mean(mean_margins / np.where(max_margins, max_margins, np.nan))
        columns.append(Column.from_values("corrected", MARGIN, corrected))
        note += " The corrected score is 0 at that baseline and 1 for a perfect clustering."
    label = comparison.measure.label
    title = f"Mean {label} of each {comparison.kind} against the majority baseline"
    return _build_ranked_table(comparison, title, note, columns)


def _build_seed_table(comparison: Comparison) -> Table:
    deviations = compute_mean(comparison.runs.std(axis=-1, ddof=1))
    max_ranges = np.fmax.reduce(np.ptp(comparison.runs, axis=-1), (1, 2))
    seed_count = len(comparison.design.seeds)
    return _build_ranked_table(
        comparison,
        f"Spread of {comparison.measure.label} over {seed_count} seeds for each {comparison.kind}",
        "The mean standard deviation of runs that differ only in their seed.",
        [
            *_build_dataset_columns(comparison, SCORE, deviations),
            Column.from_values("widest range", SCORE, max_ranges),
        ],
    )
