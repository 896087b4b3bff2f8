"""The rule that assigns a document to a topic, in `run` and in `predict` alike.

Its state has `centroids` (k, features) and `thresholds` (k,), the cosine that a document without
decisive seed words needs for each topic. Format-1 models have no thresholds, and replace the
cosine by a linear function of their own, with `weights` (features, k) and `bonuses` (k,).
"""

import numpy as np

from sentclust import Bools, Floats, Ints, State, Vectors
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.clusterers.topics.embedding import normalize_rows
from sentclust_plugins.clusterers.topics.seeds import find_decisive_rows, fit_threshold

# It is below every cosine, so a topic without seeds accepts any document.
_NO_THRESHOLD = -2.0


def fit_rule(features: Vectors, anchors: Floats, labels: Ints, is_known: Bools, k: int) -> State:
    """Return the rule for `k` topics that approximates `labels` on the rows marked `is_known`.

    A known row with label -1 belongs to no topic. The first topics are the columns of `anchors`.
    """
    sums = features.unit.sums(np.where(is_known, labels, -1), k)
    thresholds = np.full(k, _NO_THRESHOLD, np.float32)
    rows = is_known & ~find_decisive_rows(anchors)
    for topic, total in enumerate(sums[: anchors.shape[1]]):
        is_member = labels[rows] == topic
        products = features.unit.dot(total[:, None])[rows, 0]
        # Each member is left out of its centroid, so that the threshold holds for new documents.
        squared_norms = total @ total - is_member * (2 * products - 1)
        cosines = (products - is_member) / np.sqrt(np.maximum(squared_norms, 1e-3))
        thresholds[topic] = fit_threshold(cosines, is_member)
    return {"centroids": normalize_rows(sums), "thresholds": thresholds}


def apply_rule(features: Vectors, anchors: Floats, state: State) -> tuple[Ints, Floats]:
    """Return each row's topic or -1, and its cosine to that topic's centroid."""
    # A CSR product sums each row in a fixed order, whatever the other rows are.
    matrix = features.unit.sparse
    products = cosines = matrix @ normalize_rows(state["centroids"]).T
    if "weights" in state:
        products = matrix @ state["weights"]
    is_eligible = (products != 0) & (products > state.get("thresholds", -np.inf))
    affinities = products + state.get("bonuses", np.float32(0))
    decisive_anchors = anchors * find_decisive_rows(anchors)[:, None]
    seeded_topics = slice(anchors.shape[1])
    affinities[:, seeded_topics] += tuning.SEED_BONUS * decisive_anchors
    is_eligible[:, seeded_topics] |= decisive_anchors > 0
    labels = np.where(is_eligible, affinities, -np.inf).argmax(axis=1)
    scores = cosines[np.arange(len(labels)), labels]
    return np.where(is_eligible.any(axis=1), labels, -1), scores


def fill_empty_topics(features: Vectors, anchors: Floats, state: State) -> State:
    """Return `state` with each empty unseeded topic's centroid moved to a poorly fitted row."""
    k, seeded_count = len(state["centroids"]), anchors.shape[1]
    is_movable = features.distinct & (features.norms > 0) & ~find_decisive_rows(anchors)
    centroids = state["centroids"].copy()
    # A moved centroid keeps its row, so each pass fixes at least one topic for good.
    for _ in range(k):
        labels, scores = apply_rule(features, anchors, state | {"centroids": centroids})
        empty_topics = np.setdiff1d(np.arange(seeded_count, k), labels)
        rows = np.flatnonzero(is_movable)
        rows = rows[np.argsort(scores[rows], kind="stable")[: len(empty_topics)]]
        if not len(rows):
            break
        centroids[empty_topics[: len(rows)]] = features.unit.sparse[rows].toarray()
        is_movable[rows] = False
    return state | {"centroids": centroids}
