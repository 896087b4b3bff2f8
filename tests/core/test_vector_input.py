"""Vectors as input, and clusterers that find their own k."""

import json

import attrs
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import sentclust
from sentclust import Clusterer, Clustering, SentclustError, UsageError
from sentclust.testing import check

POINTS, CLASSES = make_blobs(90, centers=10 * np.eye(3, 5), random_state=0)
WITH_OUTLIER = np.vstack([POINTS, np.full(5, -60.0)])


class NonNegativeClusterer(Clusterer):
    needs_non_negative = True


class FirstColumn(Clusterer):
    """Gives cluster 0 to the rows with a weight in the first column, whatever the answers are."""

    takes_answers = True

    def cluster(self, vectors, task):
        return Clustering((vectors.sparse.toarray()[:, 0] == 0).astype(int))


@pytest.mark.parametrize(
    "convert", [np.asarray, np.ndarray.tolist, sparse.coo_matrix, sparse.csr_array, pd.DataFrame]
)
def test_clusters_vectors_in_any_container(convert):
    result = sentclust.run(convert(POINTS), k=3, labels=CLASSES)
    assert result.scores["ari"] == 1
    assert np.array_equal(result.model.predict(convert(POINTS)).labels, result.labels)


def test_names_clusters_of_unlabelled_columns_by_number():
    result = sentclust.run(np.array([[0, 1.0], [1, 0], [0.9, 0.1], [1, 0.1]]), k=2)
    assert result.names == ["cluster 1", "cluster 0", "cluster 0", "cluster 0"]
    assert result.labels.tolist() == [1, 0, 0, 0]


def test_clusterer_receives_the_given_values():
    fit = sentclust.run(POINTS, k=3).fit
    np.testing.assert_array_equal(fit.vectors.matrix, POINTS[fit.rows].astype(np.float32))


@pytest.mark.parametrize("name", ["points.npy", "points.npz"])
def test_command_reads_array_file(cli, tmp_path, name):
    np.save(tmp_path / "points.npy", POINTS)
    sparse.save_npz(tmp_path / "points.npz", sparse.csr_array(POINTS))
    summary = json.loads(cli("run", name, "-k", 3, "--json", "--save", "model").stdout)
    assert [cluster["size"] for cluster in summary["clusters"]] == [30, 30, 30]
    assert cli("predict", "model", name, "-o", "out.csv").returncode == 0


@pytest.mark.parametrize("matrix_class", [sparse.csr_array, sparse.csc_array])
def test_rejects_sparse_file_with_index_out_of_range(tmp_path, matrix_class):
    matrix = matrix_class(POINTS)
    matrix.indices[5] = 10**8
    sparse.save_npz(path := tmp_path / "points.npz", matrix)
    with pytest.raises(SentclustError, match="not a valid sparse matrix"):
        sentclust.run(path, k=3)


def test_rejects_pickled_array_file(tmp_path):
    np.save(path := tmp_path / "objects.npy", np.array([[{}]]), allow_pickle=True)
    with pytest.raises(SentclustError, match="cannot be read as an array"):
        sentclust.run(path)


@pytest.mark.parametrize("preset", [None, "topics"])
def test_names_given_vectors_from_texts(preset, tmp_path):
    subjects = ("battery", "courier", "refund")
    texts = [f"the {subjects[label]} number {index}" for index, label in enumerate(CLASSES)]
    texts[0] = ""
    result = sentclust.run(texts, vectors=POINTS, k=3, preset=preset)
    assert adjusted_rand_score(CLASSES, result.labels) == 1
    assert all(subjects[c] in name for c, name in zip(CLASSES, result.names, strict=True))
    assert np.array_equal(result.model.predict(texts, vectors=POINTS).labels, result.labels)
    result.report(tmp_path / "report.html")


@pytest.mark.parametrize(
    ("documents", "settings", "message"),
    [
        ([1.5, 2.5, 3.5], {}, "got float"),
        ([object(), "text"], {}, "got object"),
        ([b"good", b"bad"], {}, "got bytes"),
        (np.ones((3, 2, 2)), {}, r"shape \(3, 2, 2\)"),
        ([[1, 2], [3]], {}, "equal length"),
        ([[1, np.nan], [3, 4]], {}, "NaN"),
        (["a", "b"], {"vectors": POINTS}, "90 vectors for 2 documents"),
        (POINTS, {"cluster": NonNegativeClusterer()}, "negative values"),
        (POINTS, {"preset": "sentiment"}, "needs text"),
    ],
)
def test_rejects_input_that_is_neither_text_nor_vectors(documents, settings, message):
    with pytest.raises(UsageError, match=message):
        sentclust.run(documents, **settings)


@pytest.mark.parametrize(
    "estimator", [KMeans(3), AgglomerativeClustering(3), GaussianMixture(3), HDBSCAN()], ids=repr
)
def test_accepts_scikit_learn_clusterer(estimator):
    result = sentclust.run(POINTS, cluster=estimator, labels=CLASSES)
    assert (len(result.clusters), result.scores["ari"]) == (3, 1)
    assert not hasattr(estimator, "labels_")


def test_k_overrides_estimator_on_text(reviews):
    assert len(sentclust.run(reviews, cluster=AgglomerativeClustering(), k=4).clusters) == 4


def test_reports_noise_apart_from_empty_rows():
    result = sentclust.run(np.vstack([WITH_OUTLIER, np.zeros(5)]), cluster=HDBSCAN())
    summary = result.to_dict()
    assert (summary["unplaced"], summary["noise"]) == (2, 1)
    assert np.flatnonzero(result.is_noise).tolist() == [90]


@attrs.frozen
class SparseLabels(Clusterer):
    """Labels by length, with gaps in the numbers, and marks long documents as noise."""

    finds_k = True
    max_length: int = sentclust.param(12, "Longer documents are noise.")

    def cluster(self, vectors, task):
        lengths = vectors.counts.lengths.astype(int)
        return Clustering(np.where(lengths > self.max_length, -1, lengths % 3 * 10))


def test_found_clusters_have_no_gaps(reviews):
    assert all(sentclust.run(reviews, cluster=SparseLabels(99), k=7).sizes > 0)


@pytest.mark.parametrize("max_length", [0, 12])
def test_clusterer_with_own_k_conforms(max_length):
    check(SparseLabels(max_length))


@pytest.mark.parametrize(
    ("answer", "expected"), [("col1", "cluster 1"), ("cluster 1", "cluster 1 (2)")]
)
def test_generated_name_has_displayed_number_after_answers_move_rows(answer, expected):
    rows = np.vstack([np.eye(1, 3, 0).repeat(2, 0), np.eye(1, 3, 1).repeat(4, 0)])
    rows[:, 2] = np.arange(6) / 100
    answers = [answer, answer, None, None, answer, answer]
    result = sentclust.run(rows, cluster=FirstColumn(), k=2, learn_from=answers)
    assert [(cluster.name, cluster.size) for cluster in result.clusters] == [
        (answer, 4),
        (expected, 2),
    ]
