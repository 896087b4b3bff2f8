"""The `nc-nmf` clusterer."""

import attrs
import numpy as np

from sentclust import Clusterer, Clustering, Sparse, Task, Vectors, build_csr, param
from sentclust_plugins.clusterers.nc_nmf.descent import factorize_by_descent
from sentclust_plugins.clusterers.nc_nmf.multiplicative import factorize_by_multiplication
from sentclust_plugins.common.numerics.empty_clusters import complete_labels


@attrs.frozen
class NcNmf(Clusterer):
    """Non-negative matrix factorization: each document joins its largest of k components.

    X has the unit rows. Negative weights, if any, become positive weights in columns of their own.
    Dense vectors first lose the component that all of them share.
    With d_i the sum of the dot products of row i with all rows, that row is divided by

        sqrt(d_i + regularization * mean(d))

    Then, over V, U >= 0 of rank k:

        minimize |X - V U'|^2,    cluster of i = the c with the largest V[i, c] |U[:, c]|

    A document with no component joins the nearest centroid, and an empty cluster takes the
    document that is least similar to its own centroid.

    The source is `optimizer=multiplicative,regularization=0`: the best of ten random starts. There
    a document that resembles few others has a large weight, and the minimum often spends a whole
    component on it. Multiplicative updates sometimes avoid that, by stopping before they converge.
    The default regularization bounds the weights instead, and `descent` converges by coordinate
    descent from two NNDSVD starts, one with extra components that it removes.

    Source: Xu, Liu and Gong 2003; Boutsidis and Gallopoulos 2008 for the start.

    Cost: about k times the number of nonzero weights for each of a few dozen iterations per start.
    """

    revision = 2

    optimizer: str = param(
        "descent",
        "Coordinate descent, or the source's multiplicative updates.",
        choices=("descent", "multiplicative"),
    )
    regularization: float = param(
        1.0, "Added to each degree, in units of the mean degree; 0 as in the source.", ge=0, le=1000
    )

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        is_descent = self.optimizer == "descent"
        factorize = factorize_by_descent if is_descent else factorize_by_multiplication
        v, u, _ = factorize(apply_nc_weighting(vectors, self.regularization), task.k, task.seed)
        loadings = v * np.linalg.norm(u, axis=1, keepdims=True)
        labels = np.where(loadings.any(axis=0), loadings.argmax(axis=0), -1)
        return Clustering(complete_labels(self, vectors, labels, task.k))


def apply_nc_weighting(vectors: Vectors, regularization: float) -> Sparse:
    """Return the weighted matrix X of `NcNmf` for `vectors` and `regularization`, as CSR."""
    if vectors.layout == "dense":
        vectors = _remove_common_component(vectors)
    rows = _split_signs(vectors.unit.sparse)
    degrees = rows @ (rows.T @ np.ones(len(vectors), np.float32))
    degrees += regularization * degrees.mean()
    data = rows.data / np.repeat(np.sqrt(degrees), np.diff(rows.indptr))
    return build_csr(data, rows.indices, rows.indptr, rows.shape[1])


def _remove_common_component(vectors: Vectors) -> Vectors:
    """Translate each column of the dense unit `vectors` toward 0, as far as no sign changes.

    Embeddings often share a large component, which would be the largest part of every document.
    """
    matrix = vectors.unit.matrix
    return Vectors(matrix - np.clip(0, matrix.min(axis=0), matrix.max(axis=0)), vectors.counts)


def _split_signs(matrix: Sparse) -> Sparse:
    """Return `abs(matrix)`, with its negative entries moved to additional columns.

    Clipping them instead would discard half of a signed embedding, and all of a negative row.
    """
    is_negative, width = matrix.data < 0, matrix.shape[1]
    if not is_negative.any():
        return matrix
    signed_columns, ranks = np.unique(matrix.indices[is_negative], return_inverse=True)
    indices = matrix.indices.copy()
    indices[is_negative] = width + ranks
    return build_csr(np.abs(matrix.data), indices, matrix.indptr, width + len(signed_columns))
