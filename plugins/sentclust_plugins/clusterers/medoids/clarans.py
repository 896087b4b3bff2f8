"""The `clarans` clusterer."""

from functools import partial

import attrs
import numpy as np

from sentclust import Ints, Task, Vectors, parallel_map, param
from sentclust_plugins.clusterers.medoids import kernels
from sentclust_plugins.clusterers.medoids.base import MedoidClusterer, Solution, select_best
from sentclust_plugins.common.numerics import similarity
from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads

# The default `maxneighbor` of Ng and Han: a fraction of the k (n - k) swaps, with a lower bound.
NEIGHBOUR_FRACTION = 0.0125
MIN_NEIGHBOURS = 250

_SWAPS_PER_BATCH = 64


@attrs.frozen
class Clarans(MedoidClusterer):
    """k-medoids by random swaps: less memory than `pam`, and a weaker optimum.

    From k random medoids it tries replacing a random medoid by a random document, keeps the swap
    if it lowers

        sum over documents of (1 - cosine to the nearest medoid)

    and stops after `maxneighbor` consecutive failures, by default max(250, 0.0125 k (n - k)).
    Ties and `cluster_score` are as in `pam`.

    Source: Ng and Han 2002.

    Cost: about n time for each swap tried. Above 6,000 documents it stores no matrix of cosines.
    """

    numlocal: int = param(2, "Searches, of which the best is kept.", ge=1)
    maxneighbor: int = param(
        0, "Consecutive failed swaps that end a search; 0 for the formula.", ge=0
    )

    def memory(self, n: int) -> int:
        return similarity.estimate_reader_memory(n)

    def find_medoids(self, vectors: Vectors, task: Task) -> Ints:
        n, k = len(vectors), task.k
        default_max_failures = max(MIN_NEIGHBOURS, int(NEIGHBOUR_FRACTION * k * (n - k)))
        max_failures = self.maxneighbor or default_max_failures
        search = partial(_search_locally, similarity.get_cosine_reader(vectors), n, k, max_failures)
        with limit_blas_threads():
            solutions = parallel_map(search, np.random.default_rng(task.seed).spawn(self.numlocal))
        return select_best(solutions).medoids


def _search_locally(
    read_cosines: similarity.CosineReader,
    n: int,
    k: int,
    max_failures: int,
    rng: np.random.Generator,
) -> Solution:
    """From `k` random medoids among `n` rows, try swaps until `max_failures` fail consecutively."""
    medoids = rng.choice(n, k, replace=False)
    medoid_cosines, medoid_range = read_cosines(medoids), np.arange(k)
    nearest = np.empty((len(kernels.NEAREST_FIELDS), n), np.float32)
    kernels.update_nearest(medoid_cosines, medoid_range, nearest)
    state, failure_count = (medoid_cosines, medoid_range, medoids, nearest), 0
    while failure_count < max_failures and k < n:
        candidates = rng.integers(n, size=_SWAPS_PER_BATCH)
        replaced = rng.integers(k, size=_SWAPS_PER_BATCH)
        failure_count = kernels.try_swaps(
            read_cosines(candidates), candidates, replaced, *state, failure_count, max_failures
        )
    return Solution(kernels.update_nearest(medoid_cosines, medoid_range, nearest), medoids)
