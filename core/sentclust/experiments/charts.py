"""The data of a grid report's charts. Positions are shares of an axis, from 0 to 1."""

import attrs
import numpy as np

from sentclust.data.arrays import Floats
from sentclust.experiments.analysis.comparison import Comparison

_MIN_AXIS_SPAN = 0.01


@attrs.frozen
class Axis:
    """A linear axis from the first of `ticks` to the last."""

    ticks: list[float]

    def get_position(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@attrs.frozen
class LevelPanel:
    """The levels' scores on one data set."""

    dataset: str
    baseline: float | None
    scores: list[tuple[float, float] | None]
    """The mean and the best of each level, or None if it has no score."""


@attrs.frozen
class LevelChart:
    """A dot plot of each level's mean and best, with a panel per data set and a shared axis."""

    title: str
    labels: list[str]
    axis: Axis
    panels: list[LevelPanel]


@attrs.frozen
class CurvePanel:
    """The levels' curves on one data set."""

    dataset: str
    y_axis: Axis
    curves: list[list[tuple[float, float]]]
    """The (parameter value, score) points of each level."""


@attrs.frozen
class CurveChart:
    """A line per level over the values of an evaluator's parameter, with a panel per data set."""

    title: str
    parameter: str
    labels: list[str]
    x_axis: Axis
    panels: list[CurvePanel]


def build_level_chart(comparison: Comparison) -> LevelChart:
    """Chart the levels of `comparison`, best first."""
    means, bests = comparison.means[comparison.order], comparison.bests[comparison.order]
    panels = []
    for index, dataset in enumerate(comparison.design.datasets):
        pairs = zip(means[:, index].tolist(), bests[:, index].tolist(), strict=True)
        scores = [None if np.isnan(pair[0]) else pair for pair in pairs]
        baseline = dataset.baselines.get(comparison.measure.label)
        panels.append(LevelPanel(dataset.name, baseline, scores))
    return LevelChart(
        title=f"{comparison.measure.label} of each {comparison.kind} on each data set",
        labels=[comparison.labels[level] for level in comparison.order],
        axis=_build_axis(np.concatenate([means.ravel(), bests.ravel(), comparison.baselines])),
        panels=panels,
    )


def build_curve_chart(parameter: str, points: list[Comparison]) -> CurveChart:
    """Chart `points`, whose evaluators differ only in `parameter` and are sorted by it."""
    first = points[0]
    x_values = [float(point.measure.parameters[parameter]) for point in points]
    means = np.stack([point.means for point in points], axis=-1)
    panels = []
    for index, dataset in enumerate(first.design.datasets):
        curves = [
            [(x, y) for x, y in zip(x_values, y_values, strict=True) if not np.isnan(y)]
            for y_values in means[:, index].tolist()
        ]
        panels.append(CurvePanel(dataset.name, _build_axis(means[:, index].ravel()), curves))
    title = f"{first.measure.method} of each {first.kind}, by {parameter}"
    return CurveChart(title, parameter, first.labels, Axis([x_values[0], x_values[-1]]), panels)


def _build_axis(values: Floats) -> Axis:
    """Return an axis that covers `values` with about five round ticks."""
    finite_values = values[~np.isnan(values)]
    low, high = (finite_values.min(), finite_values.max()) if len(finite_values) else (0.0, 1.0)
    span = max(high - low, _MIN_AXIS_SPAN)
    candidate_steps = 10 ** np.floor(np.log10(span / 4)) * np.array([1, 2, 5, 10])
    step = candidate_steps[candidate_steps >= span / 5][0]
    first, last = np.floor(low / step + 1e-9), np.ceil(high / step - 1e-9)
    ticks = np.arange(first, max(last, first + 1) + 1) * step
    return Axis((ticks.round(10) + 0.0).tolist())  # Adding zero removes a negative zero.
