"""The geometry of the charts. The templates draw them."""

import math
from collections.abc import Sequence

import attrs
import numpy as np

from sentclust.report.data import Breakdown, Confusion, Group, Tree

MAX_AXIS_INTERVALS = 5
BAR_HEADROOM = 1.2
"""An axis extends this far beyond the longest bar, so that only 100% fills it."""
MIN_RELIABLE_GROUP_SIZE = 10
MAX_TREND_PERIODS = 120
MAX_DENDROGRAM_LEAVES = 40
MAX_CONFUSION_CLASSES = 30
DENDROGRAM_ROW_HEIGHT, DENDROGRAM_WIDTH = 18, 220

_AXIS_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2)


def compute_ticks(max_share: float) -> list[float]:
    """Return round shares from 0 to at least `max_share`, for an axis."""
    step = next((step for step in _AXIS_STEPS if step * MAX_AXIS_INTERVALS >= max_share), 0.2)
    interval_count = max(1, math.ceil(max_share / step - 1e-9))
    return [step * index for index in range(interval_count + 1)]


def compute_bar_ticks(max_share: float) -> list[float]:
    """Return the ticks of an axis for bars of up to `max_share`."""
    return compute_ticks(min(1, BAR_HEADROOM * max_share))


@attrs.frozen
class Trend:
    """The negative share by period. Coordinates are percentages of the plot, with y downward."""

    periods: Sequence[Group]
    ticks: Sequence[float]
    lines: Sequence[str]
    """The `points` of a polyline for each run of periods with documents."""
    bands: Sequence[str]
    """The `points` of a polygon around each line, for the confidence interval."""


def compute_trend(breakdown: Breakdown) -> Trend:
    """Lay out the latest periods of `breakdown`."""
    periods = [group for group in breakdown.groups if not group.is_residual][-MAX_TREND_PERIODS:]
    ticks = compute_ticks(
        max((group.interval[1] for group in periods if group.interval), default=1)
    )
    runs: list[list[tuple[float, ...]]] = [[]]
    for position, group in enumerate(periods):
        if group.negative_share is None or group.interval is None:
            runs.append([])
            continue
        heights = (100 - 100 * y / ticks[-1] for y in (group.negative_share, *group.interval))
        runs[-1].append((100 * (position + 0.5) / len(periods), *heights))
    lines, bands = [], []
    for run in filter(None, runs):
        lines.append(" ".join(f"{x:.2f},{y:.2f}" for x, y, _, _ in run))
        outline = [(x, low) for x, _, low, _ in run] + [(x, high) for x, _, _, high in run[::-1]]
        bands.append(" ".join(f"{x:.2f},{y:.2f}" for x, y in outline))
    return Trend(periods, ticks, lines, bands)


@attrs.frozen
class Dendrogram:
    """The top of a tree. A cluster of -1 stands for several."""

    branches: list[tuple[str, int]]
    """The SVG path and the cluster of each branch."""
    leaves: list[tuple[float, int, int]]
    """The y coordinate, size and cluster of each leaf."""


def compute_dendrogram(tree: Tree) -> Dendrogram:
    """Lay out the last merges of `tree`, spaced by their order: criteria need not be monotonic."""
    leaf_count, children = len(tree.linkage) + 1, tree.linkage[:, :2].astype(int)
    root = 2 * leaf_count - 2
    merge_count = min(len(tree.linkage), MAX_DENDROGRAM_LEAVES - 1)
    clusters = tree.clusters.tolist()
    for left, right in children.tolist():
        clusters.append(clusters[left] if clusters[left] == clusters[right] else -1)
    sizes = np.append(np.ones(leaf_count), tree.linkage[:, 3]).astype(int)
    dendrogram = Dendrogram([], [])

    def position_node(node: int) -> tuple[float, float]:
        if node <= root - merge_count:
            y = DENDROGRAM_ROW_HEIGHT * (len(dendrogram.leaves) + 0.5)
            dendrogram.leaves.append((y, int(sizes[node]), clusters[node]))
            return DENDROGRAM_WIDTH, y
        x = 4 + (DENDROGRAM_WIDTH - 4) * (root - node) / merge_count
        ends = [(child, *position_node(child)) for child in children[node - leaf_count]]
        y = (ends[0][2] + ends[1][2]) / 2
        for child, child_x, child_y in ends:
            path = f"M{x:.1f} {y:.1f}V{child_y:.1f}H{child_x:.1f}"
            dendrogram.branches.append((path, clusters[child]))
        return x, y

    position_node(root)
    return dendrogram


def select_classes(confusion: Confusion) -> list[tuple[int, int]]:
    """Return the index and size of the largest classes of `confusion`, in their order."""
    totals = confusion.counts.sum(axis=0)
    indices = np.sort(np.argsort(-totals, kind="stable")[:MAX_CONFUSION_CLASSES])
    return [(int(index), int(totals[index])) for index in indices]
