"""The `pam` clusterer."""

from functools import reduce

import attrs
import numpy as np

from sentclust import Floats, Ints, Task, Vectors, parallel_map, param
from sentclust_plugins.clusterers.medoids import kernels
from sentclust_plugins.clusterers.medoids.base import MedoidClusterer, Solution, select_best
from sentclust_plugins.common.numerics import similarity

# Tuned for summed distance against time, as measured by contrib/benchmarks/clusterers.py.
MEDOIDS_PER_PERTURBATION = 7
"""How many medoids each of the `kicks` replaces at random."""
MIN_SHORTLIST_LENGTH = 48
SHORTLIST_STEP = 16
"""The shortlist grows by this many candidates, one SIMD vector, per `CLUSTERS_PER_STEP`."""
CLUSTERS_PER_STEP = 8

# Swap gains are summed over blocks of rows that depend on n and k, never on the thread count.
_MAX_BLOCKS = 8
_MIN_BLOCK_ROWS_PER_CLUSTER = 32


@attrs.frozen
class Pam(MedoidClusterer):
    """Partitioning around medoids: swaps the k medoids until no swap lowers the distance.

    It minimizes, over the choice of k documents as medoids,

        sum over documents of (1 - cosine to the nearest medoid)

    and ends where no swap of a medoid for any other document improves. The source starts with a
    greedy BUILD and stops at the first local optimum. Here the start is random, one pass over all
    pairs shortlists the best candidates, and best swaps are made among those until the next pass.
    At a local optimum it restarts `kicks` times, each with seven medoids replaced at random.

    A document that is equally near several medoids joins the one with the nearest centroid.
    `cluster_score` is the cosine to the medoid.

    Source: Kaufman and Rousseeuw 1990; Schubert and Rousseeuw 2021 for the swap table.

    Cost: a few passes of n^2 time, and 4 n^2 bytes.
    """

    kicks: int = param(16, "Random perturbations tried at each local optimum.", ge=0)

    def memory(self, n: int) -> int:
        return 4 * n * n

    def find_medoids(self, vectors: Vectors, task: Task) -> Ints:
        n, k = len(vectors), task.k
        cosines, rng = similarity.get_cosines(vectors), np.random.default_rng(task.seed)
        score, medoids = -np.inf, rng.choice(n, k, replace=False)
        shortlist_length = MIN_SHORTLIST_LENGTH + SHORTLIST_STEP * (k // CLUSTERS_PER_STEP)
        while True:
            gains = compute_swap_gains(cosines, medoids)
            candidates = np.argsort(-gains, kind="stable")[: n - k]
            shortlist = np.append(medoids, candidates)[:shortlist_length]
            perturbation_count = self.kicks if gains.max() <= kernels.MIN_GAIN else 0
            solution = _search_shortlist(cosines[shortlist], k, perturbation_count, rng)
            if solution.score <= score + kernels.MIN_GAIN:
                return medoids
            score, medoids = solution.score, shortlist[solution.medoids]


def compute_swap_gains(cosines: Floats, medoids: Ints) -> Floats:
    """Return each document's maximum gain from replacing one of `medoids`; -inf for a medoid.

    `cosines` has shape (n, n).
    """
    n, k = len(cosines), len(medoids)
    nearest = np.empty((len(kernels.NEAREST_FIELDS), n), np.float32)
    kernels.update_nearest(cosines, medoids, nearest)
    block_size = max(-(-n // _MAX_BLOCKS), _MIN_BLOCK_ROWS_PER_CLUSTER * k)

    def accumulate_block(start: int) -> Floats:
        block_table = np.zeros((k + 1, n))
        kernels.accumulate_swaps(
            cosines, start, min(start + block_size, n), nearest, 1.0, block_table
        )
        return block_table

    swap_table = reduce(np.add, parallel_map(accumulate_block, range(0, n, block_size)))
    gains: Floats = swap_table[k] - swap_table[:k].min(axis=0)
    gains[medoids] = -np.inf
    return gains


def _search_shortlist(
    cosines: Floats, k: int, perturbation_count: int, rng: np.random.Generator
) -> Solution:
    """Return the best `k` medoids found among the rows of `cosines` (candidates, documents).

    The search starts from the first `k`, then restarts from `perturbation_count` perturbations.
    """
    candidate_count, document_count = cosines.shape
    transposed, medoids = np.ascontiguousarray(cosines.T), np.arange(k)
    nearest = np.empty((len(kernels.NEAREST_FIELDS), document_count), np.float32)
    swap_table = np.zeros((k + 1, candidate_count))
    kernels.update_nearest(cosines, medoids, nearest)
    kernels.accumulate_swaps(transposed, 0, document_count, nearest, 1.0, swap_table)
    score = kernels.apply_best_swaps(
        cosines, transposed, medoids, nearest, nearest.copy(), swap_table
    )

    def search_perturbed(rng: np.random.Generator) -> Solution:
        replaced_count = min(MEDOIDS_PER_PERTURBATION, k, candidate_count - k)
        non_medoids = np.delete(np.arange(candidate_count), medoids)
        replacements = rng.permutation(non_medoids)[:replaced_count]
        perturbed = medoids.copy()
        perturbed[rng.permutation(k)[:replaced_count]] = replacements
        state = nearest.copy(), nearest.copy(), swap_table.copy()
        return Solution(kernels.apply_best_swaps(cosines, transposed, perturbed, *state), perturbed)

    restarts = parallel_map(search_perturbed, rng.spawn(perturbation_count))
    return select_best([Solution(score, medoids), *restarts])
