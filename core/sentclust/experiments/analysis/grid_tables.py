"""The tables that span stages or evaluators."""

from collections.abc import Mapping

import numpy as np

from sentclust.data.arrays import Floats
from sentclust.experiments.analysis.comparison import Comparison, compute_mean, get_axis
from sentclust.experiments.analysis.level_tables import SELECTION_BIAS_NOTE
from sentclust.experiments.analysis.statistics import run_friedman_test
from sentclust.experiments.analysis.table import (
    COUNT,
    ONE_DECIMAL,
    P_VALUE,
    PERCENT,
    SCORE,
    STATISTIC,
    TEXT,
    Column,
    Table,
)
from sentclust.experiments.design import Cell, Design, Measure
from sentclust.experiments.record import Record


def build_datasets_table(design: Design) -> Table:
    """Tabulate the size, k and baseline of each data set of `design`."""
    datasets = design.datasets
    columns = [
        Column.from_values("dataset", TEXT, (item.name for item in datasets)),
        Column.from_values("documents", COUNT, (item.documents for item in datasets)),
        Column.from_values("classes", COUNT, (item.classes or None for item in datasets)),
        Column.from_values("k", TEXT, (str(item.k) for item in datasets)),
        Column.from_values("majority baseline", SCORE, (item.majority for item in datasets)),
        Column.from_values("text column", TEXT, (item.source.get("text") for item in datasets)),
        Column.from_values("label column", TEXT, (item.source.get("label") for item in datasets)),
    ]
    return Table("Data sets", "The majority baseline is the share of the largest class.", columns)


def build_clusters_table(design: Design, records: Mapping[Cell, Record]) -> Table | None:
    """Tabulate the cluster counts and unassigned shares in `records`, if any has them.

    The table is collapsed unless a clusterer marked noise or did not find the configured k.
    """
    counts: dict[tuple[int, int], list[tuple[int | None, ...]]] = {}
    is_notable = False
    for cell, record in sorted(records.items(), key=lambda item: item[0]):
        if record.error is None and record.clusters is not None:
            key = (cell[0], cell[get_axis("cluster")])
            counts.setdefault(key, []).append((record.clusters, record.unassigned, record.noise))
            is_notable |= bool(record.noise) or record.clusters != design.datasets[cell[0]].k
    if not counts:
        return None
    datasets = [design.datasets[dataset] for dataset, _ in counts]
    clusterers = [design.axes["cluster"][clusterer].label for _, clusterer in counts]
    arrays = [np.array(rows, float) for rows in counts.values()]
    mean_clusters, mean_unassigned, mean_noise = np.array([a.mean(axis=0) for a in arrays]).T
    row_counts = np.array([dataset.documents for dataset in datasets])
    return Table(
        "Clusters found, and documents with no cluster",
        "Over all levels of the other stages. Noise is the part of the unassigned documents that "
        "the clusterer itself left out; the rest have no usable word.",
        [
            Column.from_values("dataset", TEXT, (dataset.name for dataset in datasets)),
            Column.from_values("clusterer", TEXT, clusterers),
            Column.from_values("mean clusters", ONE_DECIMAL, mean_clusters),
            Column.from_values("minimum", COUNT, (array[:, 0].min() for array in arrays)),
            Column.from_values("maximum", COUNT, (array[:, 0].max() for array in arrays)),
            Column.from_values("unassigned %", PERCENT, 100 * mean_unassigned / row_counts),
            Column.from_values("noise %", PERCENT, 100 * mean_noise / row_counts),
        ],
        is_collapsed=not is_notable,
    )


def build_overview_table(design: Design, measure: Measure, cell_scores: Floats) -> Table:
    """Tabulate the mean and the best of `cell_scores` on each data set."""
    sign = 1 if measure.higher_is_better else -1
    runs = cell_scores.reshape(len(cell_scores), -1, len(design.seeds))
    scores = runs.mean(axis=-1)
    best_indices = np.nan_to_num(sign * scores, nan=-np.inf).argmax(axis=1)
    best_scores = scores[np.arange(len(scores)), best_indices]
    baselines = [dataset.baselines.get(measure.label) for dataset in design.datasets]
    columns = [
        Column.from_values("dataset", TEXT, (dataset.name for dataset in design.datasets)),
        Column.from_values("baseline", SCORE, baselines),
        Column.from_values("mean", SCORE, compute_mean(scores)),
        Column.from_values("best", SCORE, best_scores),
    ]
    if len(design.seeds) > 1:
        deviations = compute_mean(runs.std(axis=-1, ddof=1))
        columns.append(Column.from_values("sd over seeds", SCORE, deviations))
    best_pipelines = (
        None if np.isnan(score) else _format_pipeline(design, index)
        for index, score in zip(best_indices, best_scores, strict=True)
    )
    columns.append(Column.from_values("best pipeline", TEXT, best_pipelines))
    return Table(f"Mean and best {measure.label} on each data set", SELECTION_BIAS_NOTE, columns)


def _format_pipeline(design: Design, flat_index: int) -> str:
    """Name the varied levels of the pipeline at `flat_index` in the product of the axes."""
    level_indices = map(int, np.unravel_index(flat_index, design.shape[1:-1]))
    levels = design.get_levels((0, *level_indices, 0))
    varied_labels = [level.label for stage, level in levels.items() if len(design.axes[stage]) > 1]
    return " > ".join(varied_labels or [levels["cluster"].label])


def build_scores_table(comparisons: list[Comparison]) -> Table:
    """Tabulate each level's mean under every evaluator. `comparisons` share one stage."""
    first = comparisons[0]
    row_names = [*(first.labels[level] for level in first.order), "(majority baseline)"]
    columns = [Column.from_values(first.kind, TEXT, row_names)]
    for comparison in comparisons:
        means = [*compute_mean(comparison.means)[first.order], compute_mean(comparison.baselines)]
        columns.append(Column.from_values(comparison.measure.label, SCORE, means))
    note = "The baseline is the score of a single cluster with every document."
    if losses := [item.measure.label for item in comparisons if not item.measure.higher_is_better]:
        note += f" Lower is better for {', '.join(losses)}."
    return Table(f"Mean of every score for each {first.kind}", note + first.exclusion_note, columns)


def build_curve_table(parameter: str, points: list[Comparison]) -> Table:
    """Tabulate each level's mean at `points`, whose evaluators differ only in `parameter`."""
    first = points[0]
    dataset_names = [dataset.name for dataset in first.design.datasets]
    columns = [
        Column.from_values("dataset", TEXT, (name for name in dataset_names for _ in first.labels)),
        Column.from_values(first.kind, TEXT, first.labels * len(dataset_names)),
    ]
    for point in points:
        heading = f"{parameter}={point.measure.parameters[parameter]}"
        columns.append(Column.from_values(heading, SCORE, point.means.T.ravel()))
    title = f"Mean {first.measure.method} of each {first.kind}, by {parameter}"
    return Table(title, "It scores the vectors, not the clusters.", columns, is_collapsed=True)


def build_friedman_table(comparisons: list[Comparison]) -> Table:
    """Tabulate a Friedman test for each of `comparisons`."""
    tests = [run_friedman_test(comparison.means) for comparison in comparisons]
    columns = [
        Column.from_values("stage", TEXT, (item.stage for item in comparisons)),
        Column.from_values("score", TEXT, (item.measure.label for item in comparisons)),
        Column.from_values("data sets", COUNT, (test.sample_size for test in tests)),
        Column.from_values("chi-square", STATISTIC, (test.statistic for test in tests)),
        Column.from_values("p", P_VALUE, (test.p_value for test in tests)),
    ]
    note = (
        "Whether the levels of a stage rank differently, with each data set as one observation. "
        "The t-tests apply only to these data sets; this test generalizes to similar ones."
    )
    return Table("Friedman tests over the data sets", note, columns)
