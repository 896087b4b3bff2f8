"""Multi-start k-means: seeding, refinement and selection of the best start."""

from operator import attrgetter

import numpy as np

from sentclust import Floats, Ints, Sparse, Task, Vectors, draw_sample_mask, parallel_map
from sentclust_plugins.clusterers.kmeans import tuning
from sentclust_plugins.clusterers.kmeans.points import Points, Solution
from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads, project_on_offset


def cluster_points(
    points: Floats,
    task: Task,
    start_count: int = tuning.DEFAULT_START_COUNT,
    optimizer: str = "hartigan",
) -> Ints:
    """Return the (n,) k-means labels of the dense `points` (n, width).

    The best of `start_count` starts is kept. `optimizer` is "hartigan" or "lloyd".
    """
    from scipy.sparse import csr_array

    n, width = points.shape
    # Centring preserves distances, and prevents a large mean from cancelling their digits.
    centred = (points - points.mean(axis=0, dtype=np.float64)).astype(np.float32)
    indices = np.tile(np.arange(width, dtype=np.int32), n)
    indptr = np.arange(n + 1, dtype=np.int32) * width
    matrix = csr_array((centred.ravel(), indices, indptr), points.shape)
    return _cluster_matrix(matrix, np.zeros(n), np.zeros(n), task, start_count, optimizer)


def cluster_vectors(vectors: Vectors, task: Task, start_count: int, optimizer: str) -> Ints:
    """Like `cluster_points`, for `vectors` in any layout."""
    if vectors.layout == "dense":
        return cluster_points(vectors.matrix, task, start_count, optimizer)
    stored, shifted = project_on_offset(vectors)
    return _cluster_matrix(vectors.sparse, stored, shifted, task, start_count, optimizer)


def _cluster_matrix(
    matrix: Sparse, stored: Floats, shifted: Floats, task: Task, start_count: int, optimizer: str
) -> Ints:
    """Cluster the CSR `matrix`. `stored` and `shifted` are from `project_on_offset`."""
    points = sample = Points.from_matrix(matrix, stored, shifted)
    if optimizer == "lloyd":
        return _run_starts(points, task, start_count, optimizer)
    sample_size = max(tuning.MIN_SAMPLE_SIZE, tuning.SAMPLE_ROWS_PER_CLUSTER * task.k)
    is_sampled = draw_sample_mask(points.row_count, sample_size, task.seed)
    if not is_sampled.all():
        sample = Points.from_matrix(matrix[is_sampled], stored[is_sampled], shifted[is_sampled])
    labels = np.full((1, points.row_count), -1, np.int32)
    labels[0, is_sampled] = _run_starts(sample, task, start_count, optimizer)
    rng = np.random.default_rng(task.seed)
    solution = points.run_hartigan(labels, task.k, tuning.MAX_PASSES, rng, tuning.BOUNDARY_PASSES)
    return solution.labels


def _run_starts(points: Points, task: Task, start_count: int, optimizer: str) -> Ints:
    """Return the labels of `points` from the best of `start_count` starts of `optimizer`."""
    k = task.k

    def run_group(first_start: int) -> Solution:
        rng = np.random.default_rng([task.seed, first_start])
        is_odd_group = first_start // tuning.STARTS_PER_GROUP % 2
        extra_count = tuning.EXTRA_CLUSTERS if is_odd_group and optimizer == "hartigan" else 0
        initial_k = min(points.row_count, k + extra_count)
        group_size = min(tuning.STARTS_PER_GROUP, start_count - first_start)
        labels = points.draw_initial_labels(initial_k, group_size, rng)
        batch_count = min(group_size, 1 + initial_k * group_size // tuning.MAX_LANES)
        solutions = [
            run_batch(batch, initial_k, rng) for batch in np.array_split(labels, batch_count)
        ]
        return max(solutions, key=attrgetter("score"))

    def run_batch(labels: Ints, initial_k: int, rng: np.random.Generator) -> Solution:
        if optimizer == "lloyd":
            return points.run_lloyd(labels, k, tuning.MAX_PASSES)
        if initial_k > k:
            points.run_hartigan(labels, initial_k, tuning.PASSES_BEFORE_MERGING, rng)
            labels[:] = [points.merge_by_ward(start, initial_k, k) for start in labels]
        return points.run_hartigan(labels, k, tuning.RANKING_PASSES, rng)

    with limit_blas_threads():
        solutions = parallel_map(run_group, range(0, start_count, tuning.STARTS_PER_GROUP))
    return max(solutions, key=attrgetter("score")).labels
