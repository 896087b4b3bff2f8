"""Projecting a sample of the documents to two dimensions, for a report's map."""

from collections.abc import Callable

import numpy as np

from sentclust.data.arrays import Floats, Ints, draw_sample_mask
from sentclust.data.vectors import Vectors
from sentclust.pipeline.output import TrainingData
from sentclust.report.data import DocumentMap

MAX_MAP_POINTS = 600
MAX_MAP_CLUSTERS = 60
MAX_TOOLTIP_LENGTH = 70
POWER_ITERATION_COUNT = 20
ATTRACTION_EXPONENT = 3
"""Sharpens the cosines, so that a point lies near its own cluster in the radial layout."""


def project_documents(
    training_data: TrainingData,
    labels: Ints,
    probabilities: Floats | None,
    get_excerpts: Callable[[Ints], list[str]],
) -> DocumentMap | None:
    """Map a sample of `training_data`, or return None if it has no assigned document.

    `labels` and `probabilities` (of being positive, for a polarity clusterer) are indexed by
    corpus row. `get_excerpts` returns the tooltips of some rows.
    """
    training_labels = labels[training_data.rows]
    is_shown = (training_labels >= 0) & (training_labels < MAX_MAP_CLUSTERS)
    is_shown[is_shown.copy()] = draw_sample_mask(int(is_shown.sum()), MAX_MAP_POINTS, 0)
    if not is_shown.any():
        return None
    vectors, rows = training_data.vectors.select(is_shown).unit, training_data.rows[is_shown]
    clusters, excerpts = labels[rows], get_excerpts(rows)
    if probabilities is not None:
        clipped = np.clip(np.nan_to_num(probabilities[rows], nan=0.5), 1e-6, 1 - 1e-6)
        points = _project_along(vectors, np.log(clipped / (1 - clipped)))
        return DocumentMap(points, clusters, excerpts, "polarity")
    if (cluster_count := int(clusters.max()) + 1) > 2:
        points, anchors = _project_radially(vectors, clusters, cluster_count)
        return DocumentMap((points + 1) / 2, clusters, excerpts, "radial", (anchors + 1) / 2)
    cosines = vectors.cosines_to(vectors.sums(clusters, 2))
    points = _project_along(vectors, cosines[:, 1] - cosines[:, 0])
    return DocumentMap(points, clusters, excerpts, "pair")


def _project_radially(vectors: Vectors, labels: Ints, k: int) -> tuple[Floats, Floats]:
    """RadViz: return the points, and the `k` anchors on the unit circle, similar ones adjacent."""
    cosines = np.maximum(vectors.cosines_to(vectors.sums(labels, k)), 0) + 1e-9
    weights = (cosines / cosines.max(axis=1, keepdims=True)) ** ATTRACTION_EXPONENT
    weights /= weights.sum(axis=1, keepdims=True)
    norms = np.linalg.norm(cosines, axis=0)
    similarities = cosines.T @ cosines / np.outer(norms, norms)
    order = [0]
    while len(order) < k:
        similarities[:, order[-1]] = -1
        order.append(int(similarities[order[-1]].argmax()))
    angles = 2 * np.pi * np.argsort(order) / k
    anchors = np.column_stack([np.sin(angles), -np.cos(angles)])
    return weights @ anchors, anchors


def _project_along(vectors: Vectors, x: Floats) -> Floats:
    """Return points of `x` and the first principal component of `vectors` uncorrelated with it."""
    basis = np.linalg.qr(np.column_stack([np.ones(len(x)), x]))[0]
    matrix = vectors.sparse
    y = np.random.default_rng(0).standard_normal(len(x))
    for _ in range(POWER_ITERATION_COUNT):
        y = matrix @ (matrix.T @ y.astype(np.float32))
        y = y - basis @ (basis.T @ y)
        y /= np.linalg.norm(y) or 1
    return np.column_stack([_rescale_coordinates(x), _rescale_coordinates(y)])


def _rescale_coordinates(values: Floats) -> Floats:
    """Map `values` to [0, 1], compressing outliers so that they do not crowd the rest."""
    low, median, high = np.percentile(values, [10, 50, 90])
    compressed = np.arctan((values - median) / (high - low or 1))
    extent = np.ptp(compressed)
    return np.asarray((compressed - compressed.min()) / extent if extent else compressed + 0.5)
