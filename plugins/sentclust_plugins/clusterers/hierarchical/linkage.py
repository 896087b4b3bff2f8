"""Building a SciPy linkage matrix by greedy agglomeration, and cutting it."""

import numpy as np

from sentclust import Floats, Ints, Vectors
from sentclust_plugins.clusterers.hierarchical import kernels
from sentclust_plugins.common.numerics import criteria, similarity

_LINK_SCHEMES = ("slink", "clink", "upgma")


def get_linkage(vectors: Vectors, scheme: str) -> Floats:
    """Return the (n - 1, 4) linkage matrix of `vectors`. It is cached: do not modify it.

    `scheme` is "slink", "clink" or "upgma", whose heights are 1 - cosine, or one of
    `criteria.CRITERIA`, whose heights are the cumulative absolute change in the criterion.
    """

    def build_linkage() -> Floats:
        n = len(vectors)
        linkage, initial_ratio = _compute_merges(vectors, scheme)
        scores = linkage[:, 2]
        if scheme in _LINK_SCHEMES:
            # The running maximum only removes inversions caused by rounding.
            linkage[:, 2] = np.maximum.accumulate(np.maximum(1 - scores, 0))
        else:
            is_ratio = scheme in criteria.RATIO_CRITERIA
            changes = np.diff(scores, prepend=initial_ratio) if is_ratio else scores
            linkage[:, 2] = np.cumsum(np.abs(changes))
        nodes = np.append(similarity.get_permutation(n), np.arange(n, 2 * n))
        linkage[:, :2] = np.sort(nodes[linkage[:, :2].astype(np.intp)], axis=1)
        return linkage

    return vectors.shared(("linkage", scheme), build_linkage)


def _compute_merges(vectors: Vectors, scheme: str) -> tuple[Floats, float]:
    """Return `kernels.run_agglomeration`'s merges, and a ratio criterion's initial value."""
    if scheme in criteria.CRITERIA:
        vectors = criteria.adapt_to_criterion(vectors, scheme)
    n, cosines = len(vectors), similarity.get_cosines(vectors)
    is_ratio = scheme in criteria.RATIO_CRITERIA
    base_scheme = criteria.RATIO_CRITERIA[scheme][0] if is_ratio else scheme
    ids = np.zeros((len(kernels.ID_FIELDS), 2 * n), np.int64)
    ids[[kernels.NODE, kernels.SLOT], :n] = np.arange(n)
    ids[kernels.POOL_ROW] = -1
    statistics = np.zeros((len(kernels.STATISTIC_FIELDS), 2 * n))
    statistics[[kernels.Q, kernels.N]] = 1
    q, sizes, t = (statistics[field, :n] for field in (kernels.Q, kernels.N, kernels.T))
    if scheme not in _LINK_SCHEMES:
        rows = vectors.unit.sparse
        t[:] = (rows @ (rows.T @ np.ones(n)))[similarity.get_permutation(n)]
        sign = -1 if scheme in criteria.MINIMIZED_CRITERIA else 1
        statistics[kernels.NUM, :n] = sign * criteria.compute_terms(base_scheme, q, sizes, t)
        statistics[kernels.DEN, :n] = criteria.compute_terms("e1", q, sizes, t)
    numerator, denominator = statistics[kernels.NUM].sum(), statistics[kernels.DEN].sum()
    # At most n / 2 merged clusters exist at once, and only the rows in use are paged in.
    pool, free_rows = np.zeros((n // 2, n), np.float32), np.arange(n // 2)[::-1].copy()
    scratch, merges = np.zeros((len(kernels.SCRATCH_FIELDS), 2 * n)), np.empty((n - 1, 4))
    scheme_code = kernels.SCHEME_NAMES.index(base_scheme)
    arrays = cosines, pool, statistics, ids, scratch, free_rows, merges
    kernels.run_agglomeration(scheme_code, is_ratio, *arrays, numerator, denominator)
    return merges, numerator / max(denominator, criteria.MIN_DENOMINATOR)


def cut_linkage(linkage: Floats, k: int) -> Ints:
    """Return the (n,) labels before the last `k` - 1 merges of `linkage`, ignoring its heights."""
    n = len(linkage) + 1
    parents = np.arange(2 * n - k)
    parents[linkage[: n - k, :2].astype(np.intp)] = np.arange(n, 2 * n - k)[:, None]
    for _ in range(n.bit_length()):  # Pointer jumping: each step halves the distance to the root.
        parents = parents[parents]
    return np.unique(parents[:n], return_inverse=True)[1]
