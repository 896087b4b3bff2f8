"""The effect of each filter: the lists that have it, against the same lists without it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sentclust.data.arrays import Floats
from sentclust.experiments.analysis.comparison import (
    Comparison,
    compute_mean,
    compute_percent_difference,
)
from sentclust.experiments.analysis.level_tables import SELECTION_BIAS_NOTE
from sentclust.experiments.analysis.statistics import (
    apply_holm_correction,
    count_stars,
    run_paired_t_test,
)
from sentclust.experiments.analysis.table import (
    COUNT,
    P_VALUE,
    SCORE,
    SIGNED_PERCENT,
    STATISTIC,
    TEXT,
    Column,
    Table,
)


class LevelPairs(NamedTuple):
    """The indices of levels that differ, pair by pair, in one step alone."""

    with_step: list[int]
    without_step: list[int]


def build_step_tables(comparison: Comparison) -> Iterator[tuple[str, Table]]:
    """Yield each table after the last part of its name, if two levels differ in one step."""
    if find_level_pairs(comparison):
        yield "steps-mean", build_effect_table(comparison, "Mean", comparison.means)
        yield "steps-best", build_effect_table(comparison, "Best", comparison.bests)
        yield "steps-t-tests", _build_t_test_table(comparison)


def find_level_pairs(comparison: Comparison) -> dict[str, LevelPairs]:
    """Return, for each step, the scored levels of `comparison` that differ in it alone."""
    levels = [level.specs for level in comparison.design.axes[comparison.stage]]
    is_scored = ~np.isnan(compute_mean(comparison.means))
    pairs_by_step: dict[str, LevelPairs] = {}
    for index, specs in enumerate(levels):
        for step in dict.fromkeys(specs):
            other_specs = [spec for spec in specs if spec != step]
            if other_specs in levels and is_scored[index] and is_scored[levels.index(other_specs)]:
                pairs = pairs_by_step.setdefault(step, LevelPairs([], []))
                pairs.with_step.append(index)
                pairs.without_step.append(levels.index(other_specs))
    return pairs_by_step


def _build_key_columns(comparison: Comparison) -> list[Column]:
    """Return the columns that give each step a row per data set, and one for all of them."""
    steps = find_level_pairs(comparison)
    dataset_names = [*(dataset.name for dataset in comparison.design.datasets), "(all)"]
    return [
        Column.from_values("step", TEXT, (step for step in steps for _ in dataset_names)),
        Column.from_values("dataset", TEXT, dataset_names * len(steps)),
    ]


def build_effect_table(
    comparison: Comparison, aggregate: str, values: Floats, scope: str = ""
) -> Table:
    """Tabulate `values` with and without each step. `aggregate` and `scope` form the title."""

    def average_levels(level_indices: list[int]) -> Floats:
        by_dataset = compute_mean(values[level_indices], 0)
        return np.append(by_dataset, compute_mean(by_dataset))

    all_pairs = find_level_pairs(comparison).values()
    with_step = np.concatenate([average_levels(pairs.with_step) for pairs in all_pairs])
    without_step = np.concatenate([average_levels(pairs.without_step) for pairs in all_pairs])
    differences = compute_percent_difference(with_step, without_step)
    note = "Averaged over the pairs of filter lists that differ in that step alone."
    if aggregate == "Best":
        note += f" {SELECTION_BIAS_NOTE}"
    return Table(
        f"{aggregate} {comparison.measure.label} with and without each step{scope}",
        note + comparison.exclusion_note,
        [
            *_build_key_columns(comparison),
            Column.from_values("with", SCORE, with_step),
            Column.from_values("without", SCORE, without_step),
            Column.from_values("difference %", SIGNED_PERCENT, differences),
        ],
    )


def _build_t_test_table(comparison: Comparison) -> Table:
    scores = comparison.scores
    selections: list[int | slice] = [*range(len(comparison.design.datasets)), slice(None)]
    tests = [
        run_paired_t_test(scores[pairs.with_step, datasets], scores[pairs.without_step, datasets])
        for pairs in find_level_pairs(comparison).values()
        for datasets in selections
    ]
    p_values = np.array([test.p_value for test in tests]).reshape(-1, len(selections))
    per_dataset = apply_holm_correction(p_values[:, :-1].ravel()).reshape(len(p_values), -1)
    corrected = np.column_stack([per_dataset, apply_holm_correction(p_values[:, -1])]).ravel()
    return Table(
        f"Paired t-tests of {comparison.measure.label} with and without each step",
        "A positive t is a higher score with the step. Holm's correction takes the rows for single "
        "data sets as one family, and those for all as another." + comparison.exclusion_note,
        [
            *_build_key_columns(comparison),
            Column.from_values("pairs", COUNT, (test.sample_size for test in tests)),
            Column.from_values("t", STATISTIC, (test.statistic for test in tests)),
            Column.from_values("p", P_VALUE, p_values.ravel()),
            Column.from_values("Holm p", P_VALUE, corrected),
            Column.from_values("significance", TEXT, ("*" * count_stars(p) for p in corrected)),
        ],
    )
