"""The partitional clusterers, as plugins."""

import attrs

from sentclust import Clusterer, Clustering, Task, Vectors, param
from sentclust_plugins.clusterers.partitional import bisecting, direct
from sentclust_plugins.common.numerics.criteria import CRITERIA, adapt_to_criterion

_CRITERION_HELP = "The criterion function to optimize."


@attrs.frozen(kw_only=True)
class _PartitionalClusterer(Clusterer):
    """Base class that connects `Vectors` to the two optimizers."""

    revision = 2

    optimizer: str = param(
        "annealing",
        "Simulated annealing, or CLUTO's best of ten greedy trials.",
        choices=("annealing", "greedy"),
    )

    def _run_direct(self, vectors: Vectors, task: Task, criterion: str) -> Clustering:
        is_greedy = self.optimizer == "greedy"
        optimize = direct.cluster_direct_greedy if is_greedy else direct.cluster_direct
        matrix = adapt_to_criterion(vectors, criterion).unit.sparse
        duplicates = vectors.first_duplicate_indices
        labels = optimize(matrix, task.k, criterion, task.seed, first_duplicates=duplicates)
        return Clustering(labels)

    def _run_bisecting(
        self, vectors: Vectors, task: Task, criterion: str, split: str = "best", refine: bool = True
    ) -> Clustering:
        is_greedy = self.optimizer == "greedy"
        optimize = bisecting.cluster_bisecting_greedy if is_greedy else bisecting.cluster_bisecting
        matrix = adapt_to_criterion(vectors, criterion).unit.sparse
        duplicates = vectors.first_duplicate_indices
        return Clustering(optimize(matrix, task.k, criterion, task.seed, split, refine, duplicates))


@attrs.frozen
class Direct(_PartitionalClusterer):
    """All k clusters at once, under any of CLUTO's seven criteria.

    Rows have unit length. For a cluster of n rows whose sum is C, with D the sum of all rows,
    q = C . C and t = C . D. The criteria are sums over the clusters, or ratios of two:

        i1   max  sum q / n              g1   min  sum t / q
        i2   max  sum sqrt(q)            g1p  min  sum n^2 t / q
        e1   min  sum n t / sqrt(q)      h1   max  i1 / e1          h2   max  i2 / e1

    A criterion with t needs t > 0. For centred vectors, which violate that, it is computed on the
    similarity (1 + cosine) / 2.

    Rows move one at a time (duplicates together), each by the exact change in the criterion, until
    no move improves it. Each of four runs (two for `i2`, from 1,000 rows) starts with extra
    clusters and merges down to k under simulated annealing. Above a million nonzeros (half that for
    `i2`) the runs use a random sample. The best run is then refined on every row.

    `optimizer=greedy` is the source's algorithm: the best of ten trials, each of which assigns
    the rows to k random seeds and makes improving moves for at most ten passes. The rows are
    visited in one random order, which the source redraws for each pass.

    Source: Zhao and Karypis, "Empirical and theoretical comparisons of selected criterion
    functions for document clustering", Machine Learning 55, 2004; CLUTO's `-clmethod=direct`.

    Cost: time proportional to nonzeros x ceil(k / 16) for each pass; memory proportional to the
    nonzeros.
    """

    criterion: str = param("i2", _CRITERION_HELP, choices=CRITERIA)

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        return self._run_direct(vectors, task, self.criterion)


@attrs.frozen
class DirectI2(_PartitionalClusterer):
    """Spherical k-means: maximizes the cosine of each row to its centroid.

    This is `direct:criterion=i2`. With C the sum of a cluster's unit rows, it maximizes

        I2 = sum over clusters of |C|

    Source: Zhao and Karypis 2004; the "Kmeans" of Ma, Yuan and Wu 2017.

    Cost: as `direct`, linear in the nonzeros.
    """

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        return self._run_direct(vectors, task, "i2")


@attrs.frozen
class DirectH1(_PartitionalClusterer):
    """All k clusters at once, compact and far from the corpus centroid.

    This is `direct:criterion=h1`. With C the sum of a cluster's n unit rows and D the sum of all
    rows, it maximizes

        H1 = (sum |C|^2 / n) / (sum n C . D / |C|)

    Source: Zhao and Karypis 2004; CLUTO's `-clmethod=direct -crfun=h1`.

    Cost: as `direct`, linear in the nonzeros.
    """

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        return self._run_direct(vectors, task, "h1")


@attrs.frozen
class Bisecting(_PartitionalClusterer):
    """Repeated bisection, then refinement, under any of CLUTO's seven criteria.

    One cluster is split in two until there are k. A split optimizes the criterion (see `direct`)
    over that cluster's rows alone, so D is their sum. The k clusters are then refined together
    until no move of one row improves the criterion. Unlike CLUTO, the splits and the refinement
    anneal, and the better of two trees is kept. A tree that will be refined gets one extra leaf,
    which the refinement merges, and above a million nonzeros it is built on a random sample.

    `optimizer=greedy` is the source's algorithm: one tree, ten greedy trials for each split, and at
    most ten greedy passes of refinement.

    Source: Zhao and Karypis 2004; CLUTO's `-clmethod=rbr`, or `rb` with `refine=false`.

    Cost: time proportional to nonzeros x the depth of the tree, plus the refinement, as `direct`.
    """

    criterion: str = param("i2", _CRITERION_HELP, choices=CRITERIA)
    split: str = param(
        "best",
        "The cluster to split: the one whose split is best for the criterion, or the largest.",
        choices=("best", "large"),
    )
    refine: bool = param(True, "Refine the k clusters together after the last split.")

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        return self._run_bisecting(vectors, task, self.criterion, self.split, self.refine)


@attrs.frozen
class RbrI2(_PartitionalClusterer):
    """Bisecting spherical k-means, refined at the end.

    This is `rbr:criterion=i2`. With C the sum of a cluster's unit rows, it maximizes

        I2 = sum over clusters of |C|

    Source: Zhao and Karypis 2004; the "RB-Kmeans" of Ma, Yuan and Wu 2017, who describe
    `split=large`.

    Cost: as `rbr`, linear in the nonzeros.
    """

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        return self._run_bisecting(vectors, task, "i2")


@attrs.frozen
class RbrH1(_PartitionalClusterer):
    """Repeated bisection into compact clusters far from the corpus centroid, then refinement.

    This is `rbr:criterion=h1`. With C the sum of a cluster's n unit rows and D the sum of all
    rows, it maximizes

        H1 = (sum |C|^2 / n) / (sum n C . D / |C|)

    Source: Zhao and Karypis 2004; CLUTO's `-clmethod=rbr -crfun=h1`.

    Cost: as `rbr`, linear in the nonzeros.
    """

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        return self._run_bisecting(vectors, task, "h1")
