"""The tree, medoid, spectral, NMF, k-means and topic clusterers beside their fastest Python peers.

    python contrib/benchmarks/clusterers.py [--method NAME]... [--matrix NAME]...

Both sides start from the same unit vectors and end with labels. The note has the objective of each.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np
from corpora import DataDirectory, parse_arguments
from peers import clusterers as peers
from timing import Row, copy_without_caches, measure_call, print_rows
from workspace import Workspace

from sentclust import Clusterer, Floats, Ints, Task, Vectors
from sentclust_plugins.clusterers import hierarchical, kmeans, medoids, nc_nmf, pca_kmeans, spectral
from sentclust_plugins.clusterers.hierarchical.linkage import get_linkage
from sentclust_plugins.clusterers.nc_nmf.descent import factorize_by_descent
from sentclust_plugins.clusterers.nc_nmf.method import apply_nc_weighting
from sentclust_plugins.clusterers.topics import Topics

MATRICES = ("re0", "4000")
"""A CLUTO matrix, and a number of generated reviews."""
REPEAT_COUNT = 2

type Solver = Callable[[Vectors, int], Any]


@attrs.frozen
class Comparison:
    """A method and its peers. `compute_cost` scores a solution; lower is better."""

    method: Clusterer
    peers: dict[str, Solver]
    objective: str
    compute_cost: Callable[[Vectors, int, Any], float]
    compute_solution: Solver | None = None
    """The method's solution, where that is not its labels. It is not timed."""


def _run_method(method: Clusterer, vectors: Vectors, k: int) -> Ints:
    return method.cluster(copy_without_caches(vectors), Task(k)).labels


def _compute_medoid_loss(vectors: Vectors, k: int, labels: Ints) -> float:
    """Return the summed distance to the best medoid of each cluster."""
    similarities = vectors.dot(vectors.sums(labels, k).T)
    maxima = (similarities[labels == cluster, cluster].max() for cluster in np.unique(labels))
    return len(labels) - float(sum(maxima))


def _compute_squared_error(vectors: Vectors, k: int, labels: Ints) -> float:
    sums, sizes = vectors.sums(labels, k).astype(np.float64), np.bincount(labels, minlength=k)
    return float((vectors.norms**2).sum() - ((sums**2).sum(axis=1) / np.maximum(sizes, 1)).sum())


def _compute_dense_error(points: Floats, labels: Ints) -> float:
    groups = (points[labels == cluster] for cluster in np.unique(labels))
    return float(sum(len(group) * group.var(axis=0).sum() for group in groups))


def _compute_pca_error(vectors: Vectors, k: int, labels: Ints) -> float:
    return _compute_dense_error(pca_kmeans.compute_principal_components(vectors, k), labels)


def _compute_negated_i2(vectors: Vectors, k: int, labels: Ints) -> float:
    return -float(np.linalg.norm(vectors.sums(labels, k), axis=1).sum())


def _compute_nmf_factors(vectors: Vectors, k: int) -> Any:
    matrix = apply_nc_weighting(vectors, nc_nmf.NcNmf().regularization)
    return factorize_by_descent(matrix, k, 0)[:2]


def _compute_nmf_error(vectors: Vectors, k: int, factors: tuple[Floats, Floats]) -> float:
    """Return |X - V'U|², for the weighted matrix X and the `factors` V and U."""
    matrix = apply_nc_weighting(vectors, nc_nmf.NcNmf().regularization)
    v, u = (factor.astype(np.float64) for factor in factors)
    squared_norm = np.square(matrix.data, dtype=np.float64).sum()
    return float(squared_norm - 2 * np.vdot(v.T, matrix @ u.T) + np.vdot(v @ v.T, u @ u.T))


def _build_linkage_comparison(method: Any, linkage: str) -> Comparison:
    solvers: dict[str, Solver] = {
        "fastcluster": partial(peers.run_fastcluster, linkage),
        "scikit-learn": partial(peers.run_agglomerative, linkage),
    }
    return Comparison(
        method,
        solvers,
        "sum of heights",
        lambda vectors, k, heights: heights.sum(),
        lambda vectors, k: get_linkage(vectors, method.scheme)[:, 2],
    )


def _build_spectral_comparison(method: Any, variant: str) -> Comparison:
    solvers: dict[str, Solver] = {
        f"scikit-learn ({eigen_solver})": partial(peers.run_spectral, variant, eigen_solver)
        for eigen_solver in ("lobpcg", "arpack")
    }

    def compute_error(vectors: Vectors, k: int, labels: Ints) -> float:
        rows, points = method.embed_vectors(vectors, k)
        return _compute_dense_error(points, labels[rows])

    return Comparison(method, solvers, "squared error", compute_error)


# The baselines of the methods that have no Python peer.
_UPGMA: dict[str, Solver] = {"baseline: `upgma`": partial(_run_method, hierarchical.Upgma())}
_PAM: dict[str, Solver] = {"baseline: `pam`": partial(_run_method, medoids.Pam())}

COMPARISONS = {
    "upgma": _build_linkage_comparison(hierarchical.Upgma(), "average"),
    "slink": _build_linkage_comparison(hierarchical.Slink(), "single"),
    "clink": _build_linkage_comparison(hierarchical.Clink(), "complete"),
    "agglo-i2": Comparison(hierarchical.AggloI2(), _UPGMA, "-I2", _compute_negated_i2),
    "agglo-h1": Comparison(hierarchical.AggloH1(), _UPGMA, "-I2", _compute_negated_i2),
    "clarans": Comparison(medoids.Clarans(), _PAM, "loss", _compute_medoid_loss),
    "pam": Comparison(
        medoids.Pam(), {"kmedoids.fasterpam": peers.run_fasterpam}, "loss", _compute_medoid_loss
    ),
    "spect-un": _build_spectral_comparison(spectral.SpectUn(), "un"),
    "spect-rw": _build_spectral_comparison(spectral.SpectRw(), "rw"),
    "spect-sy": _build_spectral_comparison(spectral.SpectSy(), "sy"),
    "kmeans": Comparison(
        kmeans.KMeans(), {"scikit-learn": peers.run_kmeans}, "squared error", _compute_squared_error
    ),
    "pca-kmeans": Comparison(
        pca_kmeans.PcaKMeans(),
        {"scikit-learn": peers.run_pca_kmeans},
        "squared error",
        _compute_pca_error,
    ),
    "topics": Comparison(
        Topics(), {"TruncatedSVD and KMeans": peers.run_lsa_kmeans}, "-I2", _compute_negated_i2
    ),
    "nc-nmf": Comparison(
        nc_nmf.NcNmf(),
        {"scikit-learn": peers.run_nmf},
        "squared error",
        _compute_nmf_error,
        _compute_nmf_factors,
    ),
}


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    return compare_methods(workspace.data, MATRICES, tuple(COMPARISONS))


def compare_methods(
    data: DataDirectory, matrices: Sequence[str], methods: Sequence[str]
) -> Iterator[Row]:
    """Yield a row for each of `methods` on each of `matrices`, beside its fastest peer."""
    for matrix in matrices:
        vectors, k = data.load_vectors(matrix)
        for name in methods:
            yield _compare_method(name, data.describe_vectors(matrix), vectors, k)


def _compare_method(name: str, input_title: str, vectors: Vectors, k: int) -> Row:
    comparison = COMPARISONS[name]
    comparison.method.prepare()
    run = partial(_run_method, comparison.method, vectors, k)
    seconds, solution = measure_call(run, REPEAT_COUNT)
    if comparison.compute_solution is not None:
        solution = comparison.compute_solution(vectors, k)
    peer_runs = {
        peer: measure_call(partial(solve, vectors, k), REPEAT_COUNT)
        for peer, solve in comparison.peers.items()
    }
    peer = min(peer_runs, key=lambda peer: peer_runs[peer][0])
    peer_seconds, peer_solution = peer_runs[peer]
    cost, peer_cost = (comparison.compute_cost(vectors, k, s) for s in (solution, peer_solution))
    note = f"{comparison.objective} {cost:.6g} against {peer_cost:.6g}"
    return Row(f"`{name}`", input_title, seconds, peer, peer_seconds, note)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", action="append", choices=COMPARISONS)
    parser.add_argument("--matrix", action="append", help="a matrix, a corpus or a review count")
    data, arguments = parse_arguments(parser)
    methods = arguments.method or tuple(COMPARISONS)
    with warnings.catch_warnings(action="ignore"):
        print_rows(compare_methods(data, arguments.matrix or MATRICES, methods))


if __name__ == "__main__":
    main()
