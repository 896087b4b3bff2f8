"""The scores of one evaluator, arranged to compare the levels of one stage."""

from functools import cached_property
from itertools import combinations
from typing import Self

import attrs
import numpy as np

from sentclust.config.pipeline import STAGES
from sentclust.data.arrays import Floats, Ints
from sentclust.experiments.analysis.statistics import (
    SignificanceResult,
    apply_holm_correction,
    compute_ranks,
    run_paired_t_test,
)
from sentclust.experiments.design import AXES, Design, Measure


def compute_mean(values: Floats, axis: int | tuple[int, ...] = -1) -> Floats:
    """Return `np.nanmean(values, axis)`, without its warning for an all-NaN slice."""
    counts = (~np.isnan(values)).sum(axis)
    return np.asarray(np.nansum(values, axis) / np.where(counts, counts, np.nan))


def compute_percent_difference(values: Floats, references: Floats) -> Floats:
    """Return `values - references` in percent of `references`, or NaN where those are 0."""
    magnitudes = np.abs(np.where(references, references, np.nan))
    return np.asarray(100 * (values - references) / magnitudes)


def get_axis(stage: str) -> int:
    """Return the axis of `stage` in an array with the shape of a design."""
    return 1 + AXES.index(stage)


@attrs.frozen(eq=False, slots=False)
class Comparison:
    """A setting is one data set with one level of each other stage. Seeds are averaged first."""

    design: Design
    measure: Measure
    stage: str
    cell_scores: Floats
    """The score of every cell, or NaN. It has the shape of the design."""

    @property
    def kind(self) -> str:
        return STAGES[self.stage]

    @property
    def labels(self) -> list[str]:
        return [level.label for level in self.design.axes[self.stage]]

    @property
    def sign(self) -> int:
        return 1 if self.measure.higher_is_better else -1

    @cached_property
    def _all_runs(self) -> Floats:
        scores = self.cell_scores
        if not self.measure.needs_clusters:  # Each clusterer would repeat the same pair.
            scores = compute_mean(scores, (get_axis("cluster"), get_axis("name")))
        by_level = np.moveaxis(scores, get_axis(self.stage), 0)
        return by_level.reshape(*by_level.shape[:2], -1, by_level.shape[-1])

    @cached_property
    def runs(self) -> Floats:
        """Scores by level, data set, setting and seed, for the settings in which every level ran.

        A mean over fewer or easier settings would favour a level that failed in the others.
        """
        is_missing = np.asarray(np.isnan(self._all_runs).any(axis=-1))
        has_any_score = ~is_missing.all(axis=(1, 2))
        is_excluded = is_missing | is_missing[has_any_score].any(axis=0)
        return np.where(is_excluded[..., None], np.nan, self._all_runs)

    @property
    def exclusion_note(self) -> str:
        """A sentence that counts the scores that `runs` excludes, or an empty string."""
        count = np.isnan(self.runs).sum() - np.isnan(self._all_runs).sum()
        runs = "1 run" if count == 1 else f"{count:,} runs"
        return (
            f" Left out: {runs} in settings where some {self.kind} has no score." if count else ""
        )

    @cached_property
    def scores(self) -> Floats:
        """Scores by level, data set and setting."""
        return np.asarray(self.runs.mean(axis=-1))

    @cached_property
    def means(self) -> Floats:
        """The mean score by level and data set."""
        return compute_mean(self.scores)

    @cached_property
    def bests(self) -> Floats:
        """The best score by level and data set."""
        return self.select_best(self.scores, -1)

    @cached_property
    def order(self) -> Ints:
        """The level indices from the best mean to the worst."""
        return np.argsort(-self.sign * compute_mean(self.means).round(12), kind="stable")

    @cached_property
    def t_tests(self) -> dict[tuple[int, int], SignificanceResult]:
        """A paired t-test for each pair of levels. The level with the better mean is first."""
        return {
            (better, worse): run_paired_t_test(self.scores[better], self.scores[worse])
            for better, worse in combinations(self.order.tolist(), 2)
        }

    @cached_property
    def corrected_p_values(self) -> Floats:
        """The Holm-corrected p-values of `t_tests`, as a symmetric matrix by level."""
        p_values = np.array([test.p_value for test in self.t_tests.values()])
        matrix = np.full((len(self.order),) * 2, np.nan)
        better, worse = np.array(list(self.t_tests)).T
        matrix[better, worse] = matrix[worse, better] = apply_holm_correction(p_values)
        return matrix

    @property
    def baselines(self) -> Floats:
        """By data set, the score of a single cluster with every document."""
        label = self.measure.label
        return np.array([dataset.baselines.get(label, np.nan) for dataset in self.design.datasets])

    def select_best(self, values: Floats, axis: int) -> Floats:
        """Return the best of `values` along `axis`, ignoring NaN."""
        return np.asarray(self.sign * np.fmax.reduce(self.sign * values, axis))

    def compute_average_ranks(self, values: Floats) -> Floats:
        """Rank the levels by `values` on each data set, and return each level's mean rank."""
        return compute_mean(compute_ranks(self.sign * values))

    def restrict_to(self, stage: str, level_indices: Ints) -> Self:
        """Return this comparison over only the levels `level_indices` of another `stage`."""
        return attrs.evolve(self, cell_scores=self.cell_scores.take(level_indices, get_axis(stage)))
