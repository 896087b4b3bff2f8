"""Euclidean k-means, on document vectors and on other clusterers' embeddings."""

from sentclust_plugins.clusterers.kmeans.method import KMeans, KMeansClusterer
from sentclust_plugins.clusterers.kmeans.search import cluster_points

__all__ = ["KMeans", "KMeansClusterer", "cluster_points"]
