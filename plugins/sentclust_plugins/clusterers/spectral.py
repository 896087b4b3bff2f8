"""Spectral clustering: k-means on the eigenvectors of the neighbour graph's Laplacian."""

from typing import ClassVar

import attrs
import numpy as np

from sentclust import Clustering, Floats, Ints, Sparse, Task, Vectors, param, warn
from sentclust_plugins.clusterers import kmeans
from sentclust_plugins.common.numerics import similarity
from sentclust_plugins.common.numerics.empty_clusters import complete_labels
from sentclust_plugins.common.numerics.linear_algebra import compute_leading_eigenpairs

MIN_COMPONENT_FRACTION = 1 / 20
"""A connected component with less than this fraction of n / k documents is not a cluster."""
EIGENVALUE_TOLERANCE = 1e-8
"""Small enough to separate the nearly equal eigenvalues of weakly connected groups."""


def get_neighbour_graph(vectors: Vectors, count: int) -> Sparse:
    """Return W (n, n): the positive cosines to `count` nearest neighbours, symmetrized by union."""
    from scipy.sparse import csr_array

    def build_graph() -> Sparse:
        n, neighbours = len(vectors), similarity.get_neighbours(vectors, count)
        is_edge = neighbours.cosines > 0
        indptr = np.append(0, np.cumsum(is_edge.sum(axis=1))).astype(np.int32)
        weights = neighbours.cosines[is_edge].astype(np.float64)
        graph = csr_array((weights, neighbours.indices[is_edge], indptr), shape=(n, n))
        return graph.maximum(graph.T)

    return vectors.shared(("neighbour graph", count), build_graph)


def _select_components(graph: Sparse, k: int) -> list[Ints]:
    """Return the vertices of up to `k` of the largest connected components of `graph`."""
    from scipy.sparse.csgraph import connected_components

    component_count, labels = connected_components(graph, connection="strong")
    sizes = np.bincount(labels)
    largest = np.argsort(-sizes, kind="stable")[:k]
    # Small components are included only until there are k vertices to cluster.
    is_required = np.cumsum(sizes[largest]) - sizes[largest] < k
    is_large = sizes[largest] >= max(2, MIN_COMPONENT_FRACTION * len(labels) / k)
    selected = largest[is_required | is_large]
    components: list[Ints] = [np.flatnonzero(labels == label) for label in selected]
    if component_count > 1:
        message = (
            f"The neighbour graph has {component_count:,} connected components. Spectral "
            f"clustering used the largest {len(components):,}"
        )
        if omitted_count := len(labels) - sizes[selected].sum():
            message += (
                f", and assigned the other {omitted_count:,} documents to the nearest centroid"
            )
        warn(f"{message}.")
    return components


def _solve_laplacian(graph: Sparse, count: int, is_normalized: bool) -> tuple[Floats, Floats]:
    """Return the `count` smallest Laplacian eigenvalues of a connected `graph`, with vectors."""
    from scipy.sparse import diags_array

    n, degrees = graph.shape[0], graph.sum(axis=1)
    if count == 1 or n == 1:
        null_vector = np.sqrt(degrees) if is_normalized and n > 1 else np.ones(n)
        return np.zeros(1), null_vector[:, None] / np.sqrt(np.square(null_vector).sum())
    # Lanczos finds the largest eigenvalues without a factorization, so solve shift * I - L.
    if is_normalized:
        scaling = diags_array(degrees**-0.5)
        shift, shifted = 2.0, scaling @ graph @ scaling + diags_array(np.ones(n))
    else:
        shift = degrees.mean()
        shifted = graph + diags_array(shift - degrees)
    eigenvalues, eigenvectors = compute_leading_eigenpairs(
        shifted.__matmul__, n, min(count, n), EIGENVALUE_TOLERANCE
    )
    # Only the first is exactly 0, so every component's null vector sorts before all others.
    return np.append(0, np.maximum(shift - eigenvalues[1:], 1e-300)), eigenvectors


def _embed_components(graph: Sparse, components: list[Ints], k: int, is_normalized: bool) -> Floats:
    """Return the `k` lowest eigenvectors, with one row per vertex of the concatenated `components`.

    Each component is solved separately, because Lanczos misses repeated eigenvalues.
    """
    from scipy.linalg import block_diag

    eigenvalues, eigenvectors = [], []
    for vertices in components:
        subgraph = graph if len(vertices) == graph.shape[0] else graph[vertices][:, vertices]
        values, columns = _solve_laplacian(subgraph, k - len(components) + 1, is_normalized)
        eigenvalues.append(values)
        eigenvectors.append(columns)
    is_selected = np.argsort(np.argsort(np.concatenate(eigenvalues), kind="stable")) < k
    masks = np.split(is_selected, np.cumsum([len(values) for values in eigenvalues])[:-1])
    blocks = [columns[:, mask] for columns, mask in zip(eigenvectors, masks, strict=True)]
    return np.asarray(block_diag(*blocks))


@attrs.frozen
class _SpectralClusterer(kmeans.KMeansClusterer):
    """Base class of the three variants, which differ in their Laplacian and row scaling."""

    _is_normalized: ClassVar[bool] = True

    neighbours: int = param(
        similarity.DEFAULT_NEIGHBOUR_COUNT, "Neighbours of each document.", ge=1
    )

    def scale_rows(self, eigenvectors: Floats, degrees: Floats) -> Floats:
        """Return the input of k-means, given `eigenvectors` (m, k) and vertex `degrees` (m,)."""
        return eigenvectors

    def prepare(self) -> None:
        import scipy.sparse.csgraph  # noqa: F401

    def memory(self, n: int) -> int:
        return similarity.estimate_reader_memory(n) + 100 * n * min(n, self.neighbours)

    def embed_vectors(self, vectors: Vectors, k: int) -> tuple[Ints, Floats]:
        """Return the m rows of `vectors` in the selected components, and their (m, `k`) points."""
        graph = get_neighbour_graph(vectors, self.neighbours)
        components = _select_components(graph, k)
        eigenvectors = vectors.shared(
            ("eigenvectors", self.neighbours, k, self._is_normalized),
            lambda: _embed_components(graph, components, k, self._is_normalized),
        )
        vertices = np.concatenate(components)
        rows = similarity.get_permutation(len(vectors))[vertices]
        return rows, self.scale_rows(eigenvectors, graph.sum(axis=1)[vertices])

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        rows, points = self.embed_vectors(vectors, task.k)
        labels = np.full(len(vectors), -1)
        labels[rows] = kmeans.cluster_points(points, task, optimizer=self.optimizer)
        return Clustering(complete_labels(self, vectors, labels, task.k))


@attrs.frozen
class SpectUn(_SpectralClusterer):
    """Spectral clustering with the unnormalized Laplacian.

    W holds the positive cosines between documents of which either is among the other's nearest
    neighbours, and G is the diagonal matrix of its row sums. k-means runs on the eigenvectors for
    the k smallest eigenvalues of

        L = G - W

    If the graph is not connected, up to k of its largest components are used, with a warning. The
    documents in the others, and in any smaller than n / 20k, join the nearest centroid.

    Source: von Luxburg 2007.

    Cost: up to n^2 time for the neighbours. Above 6,000 documents memory grows only as n.
    """

    _is_normalized = False


@attrs.frozen
class SpectRw(_SpectralClusterer):
    """Spectral clustering with the random-walk Laplacian (normalized cuts).

    With W, G and components as in `spect-un`, k-means gets the k lowest solutions of

        (G - W) u = lambda G u

    Source: Shi and Malik 2000; von Luxburg 2007.

    Cost: up to n^2 time for the neighbours. Above 6,000 documents memory grows only as n.
    """

    def scale_rows(self, eigenvectors: Floats, degrees: Floats) -> Floats:
        return eigenvectors / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]


@attrs.frozen
class SpectSy(_SpectralClusterer):
    """Spectral clustering with the symmetric Laplacian.

    With W, G and components as in `spect-un`, it takes the k lowest eigenvectors of

        I - G^(-1/2) W G^(-1/2)

    and scales each document's row of them to unit length before k-means.

    Source: Ng, Jordan and Weiss 2002; von Luxburg 2007.

    Cost: up to n^2 time for the neighbours. Above 6,000 documents memory grows only as n.
    """

    def scale_rows(self, eigenvectors: Floats, degrees: Floats) -> Floats:
        norms: Floats = np.linalg.norm(eigenvectors, axis=1, keepdims=True)
        return eigenvectors / np.maximum(norms, 1e-30)
