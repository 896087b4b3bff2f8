"""k-means on principal components."""

import attrs
import numpy as np

from sentclust import Clustering, Floats, Task, Vectors, param
from sentclust_plugins.clusterers import kmeans
from sentclust_plugins.common.numerics.empty_clusters import complete_labels
from sentclust_plugins.common.numerics.linear_algebra import (
    build_gram_operator,
    compute_leading_eigenpairs,
)

_EIGENVALUE_TOLERANCE = 1e-4
# Times n, this is added to every eigenvalue: a zero one could never meet a relative tolerance.
_SHIFT_PER_ROW = 1 / 100


def compute_principal_components(vectors: Vectors, count: int) -> Floats:
    """Return the (n, `count`) principal component scores of the unit rows of `vectors`."""
    n = len(vectors)
    apply_gram = build_gram_operator(vectors.unit.matrix)
    shift = _SHIFT_PER_ROW * n

    def apply_centred_gram(operand: Floats) -> Floats:
        # Centring the operand and the product is equivalent to centring the matrix.
        centred = (operand - operand.mean(axis=0)).astype(np.float32)
        product = np.asarray(apply_gram(centred), np.float64)
        product += shift * operand - product.mean(axis=0)
        return product

    eigenvalues, eigenvectors = compute_leading_eigenpairs(
        apply_centred_gram, n, count, _EIGENVALUE_TOLERANCE
    )
    singular_values: Floats = np.sqrt(np.maximum(eigenvalues - shift, 0))
    return eigenvectors * singular_values


@attrs.frozen
class PcaKMeans(kmeans.KMeansClusterer):
    """Euclidean k-means on the first principal components of the unit vectors.

    With X the unit vectors minus their mean, and X = U S V' its singular value decomposition,
    `kmeans` runs on the first `dimensions` columns of

        U S

    The source gives no dimension. The default is k, as k centroids span no more. The mean is
    subtracted implicitly, so a sparse matrix stays sparse.

    Source: Ma, Yuan and Wu 2017, after Pearson 1901.

    Cost: a few products with the matrix for each dimension, then `kmeans` on n rows of that width.
    """

    dimensions: int = param(0, "Principal components to keep; 0 for k.", ge=0)

    def prepare(self) -> None:
        import scipy.sparse.linalg  # noqa: F401

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        count = min(self.dimensions or task.k, len(vectors), vectors.width)
        points = compute_principal_components(vectors, count)
        labels = kmeans.cluster_points(points, task, optimizer=self.optimizer)
        return Clustering(complete_labels(self, vectors, labels, task.k))
