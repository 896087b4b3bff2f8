"""The default ranking for `-k auto`: cluster at several k, and score each without labels."""

from collections.abc import Callable
from math import isqrt

import attrs
import numpy as np

from sentclust.data.arrays import Floats, Ints, draw_sample_mask
from sentclust.data.clustering import Clustering, Task
from sentclust.data.vectors import Vectors
from sentclust.errors import UsageError
from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics

SAMPLE_SIZE = 2500
"""The number of distinct documents that each candidate k is tried on."""
MIN_MEAN_CLUSTER_SIZE = 20
"""No candidate k gives fewer documents per cluster, unless k is below the square root of n."""
MAX_STALLED_CANDIDATES = 8
"""The search stops after this many candidates in a row that do not improve on the best."""


def rank_k(
    cluster: Callable[[Vectors, Task], Clustering],
    k_range: tuple[int, int] | None,
    vectors: Vectors,
    task: Task,
) -> dict[int, float]:
    """Return `score_clustering` for the result of `cluster` at each k tried, in ascending order.

    The candidates are within `k_range`, and do not exceed `task.k`.
    """
    mask = vectors.distinct
    mask[mask] = draw_sample_mask(int(mask.sum()), max(SAMPLE_SIZE, task.k), task.seed)
    sample = vectors.select(mask)
    min_k, max_k = k_range or (2, task.k)
    min_k, max_k = max(min_k, len(task.words)), min(max_k, task.k)
    if min_k > max_k:
        raise UsageError(f"-k auto needs {min_k} or more clusters, and only {max_k} are possible.")
    if len(sample) < min_k:  # Distinct texts can have equal vectors.
        return {min_k: 0.0}
    scores: dict[int, float] = {}
    for k in list_k_candidates(min_k, max_k, len(sample)):
        with record_diagnostics(Diagnostics()):  # A trial's warnings do not concern the result.
            clustering = cluster(sample, attrs.evolve(task, k=k))
        scores[k] = score_clustering(sample, np.asarray(clustering.labels), k)
        stalled_count = len(scores) - 1 - np.argmax(list(scores.values()))
        if stalled_count >= MAX_STALLED_CANDIDATES:
            break
    return scores


def list_k_candidates(min_k: int, max_k: int, row_count: int) -> list[int]:
    """Return `min_k` and larger k up to `max_k`: all up to 10, then in steps of about a sixth.

    The list ends sooner if `row_count` documents are too few for `max_k` clusters.
    """
    max_k = min(max_k, max(isqrt(row_count), row_count // MIN_MEAN_CLUSTER_SIZE))
    candidates = [min_k]
    while candidates[-1] < max_k:
        step = max(1, (candidates[-1] + 2) // 6)
        candidates.append(min(max_k, candidates[-1] + step))
    return candidates


def score_clustering(vectors: Vectors, labels: Ints, k: int) -> float:
    """Return `surprise * silhouette ** 2` for `labels` in [-1, `k`), on cosines of `vectors`.

    The surprise grows with k while clusters stay cohesive. The silhouette falls when a split only
    divides one topic into similar parts.
    """
    unit_vectors = vectors.unit
    rows = np.flatnonzero((labels >= 0) & (vectors.norms > 0))
    sums, sizes = unit_vectors.sums(labels, k), np.bincount(labels[rows], minlength=k)
    precise_sums = sums.astype(np.float64)
    links: Floats = precise_sums @ precise_sums.T - np.diag(sizes)
    links = _zero_rounding_errors(links, np.sqrt(np.outer(sizes, sizes)))
    is_member = labels[rows, None] == np.arange(k)
    cosine_totals = _zero_rounding_errors(unit_vectors.dot(sums.T)[rows] - is_member, 1)
    mean_cosines = cosine_totals / np.maximum(sizes - is_member, 1)
    return compute_surprise(links) * max(compute_silhouette(mean_cosines, labels[rows]), 0) ** 2


def compute_surprise(links: Floats) -> float:
    """Return how much more of the link weight lies inside the clusters than chance predicts.

    `links` is the symmetric (k, k) weight between clusters. With q the share on its diagonal and
    e the sum of the squared shares of its columns, the result is 0 if q <= e, and otherwise

        q ln(q / e) + (1 - q) ln((1 - q) / (1 - e))

    This is the asymptotical surprise of Traag, Aldecoa and Delvenne (2015), except that e follows
    the degrees of the clusters, as in modularity, and not their sizes.
    """
    shares = np.maximum(links, 0)
    shares /= shares.sum() or 1
    q, e = np.trace(shares), np.square(shares.sum(axis=0)).sum()
    if q <= e + 1e-9:
        return 0.0
    return float(q * np.log(q / e) + (1 - q) * np.log(max(1 - q, 1e-30) / (1 - e)))


def compute_silhouette(mean_cosines: Floats, labels: Ints) -> float:
    """Return the mean of (a - b) / max(a, b) over the rows of the (n, k) `mean_cosines`.

    a is a row's mean cosine to its own cluster in `labels`, and b the largest to another cluster.
    """
    other_cosines, own_entries = np.maximum(mean_cosines, 0), (np.arange(len(labels)), labels)
    a = other_cosines[own_entries]
    other_cosines[own_entries] = 0
    b = other_cosines.max(axis=1)
    return float(((a - b) / np.maximum(np.maximum(a, b), 1e-30)).sum() / max(len(labels), 1))


def _zero_rounding_errors(totals: Floats, row_counts: Floats | int) -> Floats:
    """Zero the `totals` that are only the residue of subtracting `row_counts` self-cosines."""
    return np.where(np.abs(totals) < 1e-4 * row_counts, 0, totals)
