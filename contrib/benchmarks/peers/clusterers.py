"""Other libraries' versions of the clusterers. Each takes unit `vectors` and `k`."""

from typing import Any

import fastcluster
import kmedoids
import numpy as np
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import squareform
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import NMF, PCA, TruncatedSVD
from sklearn.manifold import spectral_embedding
from sklearn.metrics.pairwise import cosine_distances
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize

from sentclust import Vectors
from sentclust_plugins.clusterers.kmeans.tuning import DEFAULT_START_COUNT
from sentclust_plugins.clusterers.nc_nmf import NcNmf
from sentclust_plugins.clusterers.nc_nmf.method import apply_nc_weighting
from sentclust_plugins.common.numerics.similarity import DEFAULT_NEIGHBOUR_COUNT

LSA_COMPONENT_COUNT = 64


def run_fastcluster(linkage: str, vectors: Vectors, k: int) -> Any:
    """Return the merge heights of the tree, after cutting it into `k` clusters."""
    distances = squareform(cosine_distances(vectors.matrix), checks=False)
    tree = fastcluster.linkage(distances, linkage, preserve_input=False)
    fcluster(tree, k, "maxclust")
    return tree[:, 2]


def run_agglomerative(linkage: str, vectors: Vectors, k: int) -> Any:
    """Return the merge heights of the tree, after cutting it into `k` clusters."""
    model = AgglomerativeClustering(
        k, metric="precomputed", linkage=linkage, compute_distances=True
    )
    return model.fit(cosine_distances(vectors.matrix)).distances_


def run_fasterpam(vectors: Vectors, k: int) -> Any:
    return kmedoids.fasterpam(cosine_distances(vectors.matrix), k, random_state=0).labels


def run_kmeans(vectors: Vectors, k: int) -> Any:
    return _cluster_points(vectors.matrix, k)


def run_pca_kmeans(vectors: Vectors, k: int) -> Any:
    components = PCA(k, svd_solver="arpack", random_state=0).fit_transform(vectors.matrix)
    return _cluster_points(components, k)


def run_lsa_kmeans(vectors: Vectors, k: int) -> Any:
    components = TruncatedSVD(LSA_COMPONENT_COUNT, random_state=0).fit_transform(vectors.matrix)
    return _cluster_points(normalize(components), k)


def run_spectral(variant: str, eigen_solver: str, vectors: Vectors, k: int) -> Any:
    """Return the labels for the Laplacian `variant`: `un`, `rw` or `sy`."""
    graph = kneighbors_graph(
        vectors.matrix, DEFAULT_NEIGHBOUR_COUNT, mode="distance", metric="cosine"
    )
    graph.data = 1 - graph.data
    points = spectral_embedding(
        graph.maximum(graph.T).astype(np.float64),
        n_components=k,
        eigen_solver=eigen_solver,
        random_state=0,
        norm_laplacian=variant != "un",
        drop_first=False,
    )
    return _cluster_points(normalize(points) if variant == "sy" else points, k)


def run_nmf(vectors: Vectors, k: int) -> Any:
    """Return the document and term factors of the normalized-cut weighted matrix."""
    model = NMF(k, random_state=0)
    document_factors = model.fit_transform(apply_nc_weighting(vectors, NcNmf().regularization))
    return document_factors.T, model.components_


def _cluster_points(points: Any, k: int) -> Any:
    return KMeans(k, n_init=DEFAULT_START_COUNT, random_state=0).fit_predict(points)
