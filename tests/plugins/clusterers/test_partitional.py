"""The direct and bisecting clusterers: invariants, and criterion values against CLUTO."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import sentclust
from sentclust.config.resolve import resolve_pipeline
from sentclust.pipeline.vectorize import StageExecutor
from sentclust.runtime.threads import limit_threads
from sentclust_plugins.clusterers.partitional import DirectH1, DirectI2, RbrH1, RbrI2, tuning
from sentclust_plugins.clusterers.partitional.bisecting import (
    cluster_bisecting,
    cluster_bisecting_greedy,
)
from sentclust_plugins.clusterers.partitional.direct import cluster_direct, cluster_direct_greedy
from sentclust_plugins.clusterers.partitional.greedy import assign_to_seeds
from sentclust_plugins.common.numerics.criteria import (
    CRITERIA,
    MINIMIZED_CRITERIA,
    evaluate_criterion,
)
from support.vectors import is_same_partition, normalize_rows

each_optimizer = pytest.mark.parametrize("optimize", [cluster_direct, cluster_bisecting])


def make_unit_matrix(rows):
    return csr_array(normalize_rows(rows).astype(np.float32))


def make_sparse_matrix(n, width=60, low=0.0, seed=0):
    rng = np.random.default_rng(seed)
    is_nonzero = rng.random((n, width)) < np.geomspace(0.6, 0.005, width)
    is_nonzero[:, 0] = is_nonzero[:, 1] = True
    return make_unit_matrix(rng.uniform(low, 1, (n, width)) * is_nonzero)


def make_dense_blobs(n, k, width=24, offset=0.0):
    rng = np.random.default_rng(0)
    groups = np.arange(n) % k
    return make_unit_matrix(
        rng.normal(offset, 1, (k, width))[groups] + rng.normal(0, 0.1, (n, width))
    ), groups


def compute_statistics(matrix, labels):
    """Return the cluster sums of `matrix` under `labels`, and their q, n and t."""
    membership = labels == np.arange(labels.max() + 1)[:, None]
    sums = membership @ matrix.astype(np.float64)
    return sums, (sums**2).sum(1), membership.sum(1).astype(float), sums @ sums.sum(0)


def compute_max_gain(matrix, labels, criterion):
    """Return the largest gain of a single-row move, relative to the `criterion` value per row."""
    sums, q, n, t = compute_statistics(matrix, labels)
    current, identity = evaluate_criterion(criterion, q, n, t), np.eye(len(n))
    gains = [0.0]
    for dots, source in zip(matrix @ sums.T, labels, strict=True):
        for target in np.flatnonzero((identity[source] == 0) & (n[source] > 1)):
            signs = identity[target] - identity[source]
            moved_q = q + abs(signs) + 2 * signs * dots
            moved = evaluate_criterion(criterion, moved_q, n + signs, t + signs * dots.sum())
            gains.append(current - moved if criterion in MINIMIZED_CRITERIA else moved - current)
    return max(gains) * len(labels) / abs(current)


@each_optimizer
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("low", [0.0, -0.5])
def test_result_is_local_optimum(optimize, criterion, low):
    matrix = make_sparse_matrix(150, low=low)
    assert compute_max_gain(matrix, np.arange(150) % 5, criterion) > 1e-2
    assert compute_max_gain(matrix, optimize(matrix, 5, criterion), criterion) < 1e-4


@each_optimizer
@pytest.mark.parametrize("k", [70, 410])
def test_large_k_result_is_local_optimum(optimize, k):
    matrix = make_sparse_matrix(k + 30, 300)
    labels = optimize(matrix, k)
    assert len(set(labels)) == k
    assert compute_max_gain(matrix, labels, "i2") < 1e-4


@each_optimizer
@pytest.mark.parametrize("criterion", ["i2", "h1"])
def test_sampled_search_is_local_optimum_on_all_rows(optimize, criterion, monkeypatch):
    monkeypatch.setattr(tuning, "MIN_SAMPLE_ROWS", 1)
    for name in ("DIRECT_PLAN", "SPHERICAL_PLAN", "BISECTING_PLAN"):
        monkeypatch.setattr(tuning, name, getattr(tuning, name)._replace(sample_nonzeros=1))
    matrix = make_sparse_matrix(1500)
    assert compute_max_gain(matrix, optimize(matrix, 3, criterion), criterion) < 1e-4


@given(st.data(), st.integers(1, 20), st.sampled_from(CRITERIA), st.sampled_from([0.0, -1.0]))
def test_returns_k_clusters_without_splitting_duplicates(data, n, criterion, low):
    k = data.draw(st.integers(1, n))
    duplicated = data.draw(st.lists(st.integers(0, n - 1), max_size=30))
    first_duplicates = np.array([*range(n), *duplicated])
    matrix = make_sparse_matrix(n, 8, low)[first_duplicates]
    options = [(split, refine) for split in ("best", "large") for refine in (True, False)]
    for labels in [
        cluster_direct(matrix, k, criterion, first_duplicates=first_duplicates),
        cluster_direct_greedy(matrix, k, criterion, first_duplicates=first_duplicates),
        *(
            cluster_bisecting_greedy(matrix, k, criterion, 0, *option, first_duplicates)
            for option in options
        ),
        *(
            cluster_bisecting(matrix, k, criterion, 0, *option, first_duplicates)
            for option in options
        ),
    ]:
        assert sorted(set(labels)) == list(range(k))
        assert (labels == labels[first_duplicates]).all()


@each_optimizer
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("rows", [np.eye(3), np.ones((9, 2)), np.array([[1.0], [-1], [1], [-1]])])
def test_handles_orthogonal_identical_and_opposite_rows(optimize, criterion, rows):
    assert set(optimize(make_unit_matrix(rows), 2, criterion)) == {0, 1}


@each_optimizer
@pytest.mark.parametrize(("k", "criterion"), [(2, "i2"), (12, "i2"), (12, "h1"), (30, "i1")])
def test_recovers_separated_dense_groups(optimize, k, criterion):
    matrix, groups = make_dense_blobs(600, k, offset=1.0)
    assert is_same_partition(optimize(matrix, k, criterion), groups)


@each_optimizer
def test_labels_depend_on_seed_but_not_thread_count(optimize):
    matrix, results = make_sparse_matrix(400), []
    for jobs, seed in [(1, 0), (3, 0), (1, 1)]:
        with limit_threads(jobs):
            results.append(optimize(matrix, 9, "h1", seed).tolist())
    assert results[0] == results[1] != results[2]


@pytest.mark.parametrize("criterion", ["i2", "h1"])
def test_split_selects_best_or_largest_leaf(criterion):
    # Thirty nearly identical rows, and two small groups at cosine 0.5.
    groups = np.repeat([0, 1, 2], [30, 8, 8])
    centres = np.array([[1.0, 0, 0, 0], [0, 1, 1, 0], [0, 1, 0, 1]])
    matrix = make_unit_matrix(centres[groups] + np.random.default_rng(0).uniform(0, 0.05, (46, 4)))
    assert is_same_partition(
        cluster_bisecting(matrix, 3, criterion, split="best", refine=False), groups
    )
    large = cluster_bisecting(matrix, 3, criterion, split="large", refine=False)
    assert (len(set(large[:30])), len(set(large[30:]))) == (2, 1)


def test_unrefined_bisection_is_local_optimum_of_its_rows():
    matrix = make_sparse_matrix(200)
    labels = cluster_bisecting(matrix, 3, "h1", refine=False)
    pairs = [np.flatnonzero(labels != excluded) for excluded in range(3)]
    gains = [
        compute_max_gain(matrix[p], np.unique(labels[p], return_inverse=True)[1], "h1")
        for p in pairs
    ]
    assert min(gains) < 1e-4 < compute_max_gain(matrix, labels, "h1")


@pytest.mark.parametrize("method", ["direct:criterion=g1p", "rbr:criterion=e1,refine=false"])
def test_many_duplicates_leave_no_cluster_empty(method):
    texts = ["good thing"] * 300 + ["red apple", "red pear", "blue sky", "blue sea thing"]
    assert len(set(sentclust.run(texts, cluster=method, k=4).labels)) == 4


def test_greedy_start_assigns_rows_to_nearest_seed():
    matrix, seeds = make_sparse_matrix(50, low=-1), np.array([[3, 7, 20], [0, 49, 7]])
    cosines = (matrix @ matrix.T).toarray()
    assert (assign_to_seeds(matrix, seeds) == cosines[:, seeds].argmax(axis=2)).all()


@pytest.mark.parametrize("optimize", [cluster_direct_greedy, cluster_bisecting_greedy])
@pytest.mark.parametrize(("k", "criterion"), [(2, "h1"), (5, "i2"), (70, "i2")])
def test_greedy_passes_reach_local_optimum_within_pass_limit(optimize, k, criterion, monkeypatch):
    matrix = make_sparse_matrix(150, 300)
    monkeypatch.setattr(tuning, "GREEDY_MAX_PASSES", 0)
    assert compute_max_gain(matrix, optimize(matrix, k, criterion), criterion) > 1e-3
    monkeypatch.setattr(tuning, "GREEDY_MAX_PASSES", 100)
    assert compute_max_gain(matrix, optimize(matrix, k, criterion), criterion) < 1e-4


@pytest.mark.parametrize("name", ["tr23", "re0", "wap", "k1b", "la1"])
@pytest.mark.parametrize(("optimizer", "min_ratio"), [("annealing", 0.999), ("greedy", 0.99)])
def test_reaches_cluto_criterion_value(shared, name, optimizer, min_ratio):
    reference = json.loads((shared / "cluto" / "reference.json").read_text())[name]
    corpus = sentclust.read(shared / "cluto" / "matrices" / f"{name}.mat")
    settings = resolve_pipeline({"filter": "min-df:from-rows=500"}, input_kind="counts")
    vectors, _ = StageExecutor(corpus.documents).compute_vectors(settings)
    methods = {"direct-i2": DirectI2, "direct-h1": DirectH1, "rbr-i2": RbrI2, "rbr-h1": RbrH1}
    for method, clusterer in methods.items():
        criterion, values = method[-2:], []
        for seed in range(5):
            labels = (
                clusterer(optimizer=optimizer)
                .cluster(vectors, sentclust.Task(reference["k"], seed))
                .labels
            )
            values.append(
                evaluate_criterion(criterion, *compute_statistics(vectors.unit.sparse, labels)[1:])
            )
        assert np.mean(values) >= min_ratio * reference["runs"][method][criterion], method
