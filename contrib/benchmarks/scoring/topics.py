"""Topics against a set's classes, beside `direct-i2` and, where it is installed, BERTopic."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from corpora import DataDirectory
from numpy.typing import NDArray
from peers.bertopic_kmeans import cluster_with_bertopic
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

import sentclust
from scoring import Scores
from sentclust import Ints


def score_topics(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score `preset` on all of the set `name`, with its number of classes as k and with `auto`."""
    corpus = data.load_corpus(name)
    texts, expected, k = corpus["text"], corpus["label"].to_numpy(), corpus["label"].n_unique()
    labels = sentclust.run(texts, preset=preset, k=k).labels
    automatic = sentclust.run(texts, preset=preset, k="auto")
    baseline_labels = sentclust.run(texts, preset="topics", cluster="direct-i2", k=k).labels
    scores: Scores = {
        "Classes": str(k),
        "Accuracy": compute_matched_accuracy(expected, labels),
        "NMI": normalized_mutual_info_score(expected, labels),
        "Selected k": str(len(automatic.sizes)),
        "NMI, `-k auto`": normalized_mutual_info_score(expected, automatic.labels),
        "`direct-i2`, accuracy": compute_matched_accuracy(expected, baseline_labels),
    }
    if find_spec("bertopic"):
        peer_labels = cluster_with_bertopic(texts.to_list(), k)
        scores["BERTopic, accuracy"] = compute_matched_accuracy(expected, peer_labels)
    return scores


def compute_matched_accuracy(expected: NDArray[Any], labels: Ints) -> float:
    """Return the accuracy under the best one-to-one matching. A label of -1 is wrong."""
    is_assigned = labels >= 0
    counts = contingency_matrix(expected[is_assigned], labels[is_assigned])
    return float(np.sum(counts[linear_sum_assignment(counts, maximize=True)]) / len(labels))
