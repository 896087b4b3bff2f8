"""The list of a grid's tables. It follows from the design, and names no method."""

import re
from collections.abc import Iterator
from functools import cached_property

import attrs
import numpy as np

from sentclust.data.arrays import Floats
from sentclust.experiments.analysis import grid_tables
from sentclust.experiments.analysis.comparison import Comparison
from sentclust.experiments.analysis.level_tables import build_gap_table, build_level_tables
from sentclust.experiments.analysis.step_tables import (
    build_effect_table,
    build_step_tables,
    find_level_pairs,
)
from sentclust.experiments.analysis.table import Table
from sentclust.experiments.design import AXES, Cell, Design, Measure
from sentclust.experiments.record import Record

TOP_CLUSTERER_COUNT = 4
"""The other stages are also compared on this many best clusterers, as in Ma, Yuan and Wu."""
_MAX_PREFIX_LENGTH = 80


@attrs.frozen
class TableEntry:
    """A table, with the evaluator and the stage that it is about."""

    name: str
    table: Table
    measure: Measure | None = None
    stage: str | None = None


@attrs.frozen(eq=False, slots=False)
class Analysis:
    """The tables of the `records` of a `design`."""

    design: Design
    records: dict[Cell, Record]

    @cached_property
    def _cell_scores(self) -> dict[str, Floats]:
        """For each evaluator that gave a score, an array with the shape of the design."""
        arrays = {}
        for measure in self.design.measures:
            scores = np.full(self.design.shape, np.nan)
            for cell, record in self.records.items():
                if (score := record.get_score(measure)) is not None:
                    scores[cell] = score
            if not np.isnan(scores).all():
                arrays[measure.label] = scores
        return arrays

    @cached_property
    def curves(self) -> dict[tuple[str, str], list[Measure]]:
        """Evaluators of vectors that differ in one number, by their name and that parameter."""
        measures_by_method: dict[str, list[Measure]] = {}
        for measure in self.design.measures:
            if measure.label in self._cell_scores and not measure.needs_clusters:
                measures_by_method.setdefault(measure.method, []).append(measure)
        curves = {}
        for method, measures in measures_by_method.items():
            first_values = measures[0].parameters
            varied_names = [
                name
                for name, value in first_values.items()
                if any(measure.parameters[name] != value for measure in measures)
            ]
            if len(varied_names) == 1 and type(first_values[varied_names[0]]) in (int, float):
                parameter = varied_names[0]
                curves[method, parameter] = sorted(measures, key=lambda m: m.parameters[parameter])
        return curves

    @cached_property
    def measures(self) -> list[Measure]:
        """The evaluators with scores, in the config's order. A curve's last point represents it."""
        inner_points = [point for curve in self.curves.values() for point in curve[:-1]]
        return [
            measure
            for measure in self.design.measures
            if measure.label in self._cell_scores and measure not in inner_points
        ]

    def list_stages(self, measure: Measure | None = None) -> list[str]:
        """Return the stages with several levels that can affect `measure`, last stage first."""
        needs_clusters = measure is None or measure.needs_clusters
        stages = AXES if needs_clusters else AXES[: AXES.index("cluster")]
        return [stage for stage in reversed(stages) if len(self.design.axes[stage]) > 1]

    def compare_levels(self, measure: Measure, stage: str) -> Comparison:
        """Return the comparison of the levels of `stage` by `measure`."""
        return Comparison(self.design, measure, stage, self._cell_scores[measure.label])

    @cached_property
    def entries(self) -> list[TableEntry]:
        entries = [TableEntry("datasets", grid_tables.build_datasets_table(self.design))]
        if clusters_table := grid_tables.build_clusters_table(self.design, self.records):
            entries.append(TableEntry("clusters", clusters_table))
        entries += self._build_cross_measure_entries()
        used_names = {entry.name for entry in entries}
        for measure in self.measures:
            prefix = _build_file_prefix(measure.label, used_names)
            used_names.add(prefix)
            entries += self._build_measure_entries(measure, prefix)
        return entries

    def _build_cross_measure_entries(self) -> Iterator[TableEntry]:
        all_comparisons = []
        for stage in self.list_stages():
            measures = [measure for measure in self.measures if stage in self.list_stages(measure)]
            if comparisons := [self.compare_levels(measure, stage) for measure in measures]:
                table = grid_tables.build_scores_table(comparisons)
                yield TableEntry(f"{stage}.scores", table, stage=stage)
                all_comparisons += comparisons
        for number, ((_, parameter), measures) in enumerate(self.curves.items(), 1):
            for stage in self.list_stages(measures[0]):
                points = [self.compare_levels(measure, stage) for measure in measures]
                table = grid_tables.build_curve_table(parameter, points)
                yield TableEntry(f"{stage}.curve-{number}", table, stage=stage)
        if all_comparisons and len(self.design.datasets) > 1:
            yield TableEntry("friedman", grid_tables.build_friedman_table(all_comparisons))

    def _build_measure_entries(self, measure: Measure, prefix: str) -> Iterator[TableEntry]:
        cell_scores = self._cell_scores[measure.label]
        overview = grid_tables.build_overview_table(self.design, measure, cell_scores)
        yield TableEntry(f"{prefix}.overview", overview, measure)
        for stage in self.list_stages(measure):
            comparison = self.compare_levels(measure, stage)
            tables = list(build_level_tables(comparison))
            if stage == "filter":
                tables += build_step_tables(comparison)
            tables += self._build_top_clusterer_tables(comparison)
            for name, table in tables:
                yield TableEntry(f"{prefix}.{stage}.{name}", table, measure, stage)

    def _build_top_clusterer_tables(self, comparison: Comparison) -> Iterator[tuple[str, Table]]:
        has_more = len(self.design.axes["cluster"]) > TOP_CLUSTERER_COUNT
        if not has_more or comparison.stage == "cluster" or not comparison.measure.needs_clusters:
            return
        clusterers = self.compare_levels(comparison.measure, "cluster")
        top_levels = clusterers.order[:TOP_CLUSTERER_COUNT]
        restricted = comparison.restrict_to("cluster", top_levels)
        names = ", ".join(clusterers.labels[level] for level in top_levels)
        scope = f" on the {TOP_CLUSTERER_COUNT} best clusterers ({names})"
        yield "leaders-gap", build_gap_table(restricted, "Mean", restricted.means, scope)
        if restricted.stage == "filter" and find_level_pairs(restricted):
            yield "leaders-steps", build_effect_table(restricted, "Mean", restricted.means, scope)


def _build_file_prefix(label: str, used_names: set[str]) -> str:
    """Return the evaluator's `label` as a file name that is not in `used_names`."""
    name = re.sub("[^a-z0-9]+", "-", label.lower()).strip("-")[:_MAX_PREFIX_LENGTH] or "score"
    while name in used_names:
        name += "_"
    return name
