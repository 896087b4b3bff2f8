"""The `kmeans` clusterer."""

import attrs

from sentclust import Clusterer, Clustering, Task, Vectors, param
from sentclust_plugins.clusterers.kmeans.search import cluster_vectors
from sentclust_plugins.clusterers.kmeans.tuning import DEFAULT_START_COUNT


@attrs.frozen(kw_only=True)
class KMeansClusterer(Clusterer):
    """Base class of the methods whose last step is k-means."""

    optimizer: str = param(
        "hartigan",
        "The k-means algorithm: single-document moves, or Lloyd's batch updates.",
        choices=("hartigan", "lloyd"),
    )


@attrs.frozen
class KMeans(KMeansClusterer):
    """Euclidean k-means without rescaling the vectors, so the normalizer affects the result.

    It minimizes

        sum over documents of |vector - mean of its cluster|^2

    Each start draws its seeds by greedy k-means++. Documents then move one at a time, whenever that
    lowers the error (Hartigan's rule). This escapes many local optima of Lloyd's algorithm on
    sparse text, and still ends with every document at its nearest centroid. Half the starts use
    ten extra clusters and merge them by Ward's cost, which preserves small, compact groups. The
    starts use a sample of 20,000 documents or 1,000 per cluster; the best is refined on all.

    `optimizer=lloyd` is the textbook algorithm, from the same seeding: each start alternates
    between assigning all documents and recomputing all means, until no label changes. The last
    document of a cluster stays in it.

    Source: Omar and Hamouda 2020; Lloyd 1982; Hartigan 1975; Arthur and Vassilvitskii 2007.

    Cost: about k + 10 times the number of nonzero weights for each pass of each start.
    """

    accepts = ("sparse", "offset", "dense")
    geometry = "euclidean"

    starts: int = param(DEFAULT_START_COUNT, "Random starts, of which the best is kept.", ge=1)

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        return Clustering(cluster_vectors(vectors, task, self.starts, self.optimizer))
