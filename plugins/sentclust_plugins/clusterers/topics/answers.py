"""`--learn-from`: topics that are named by known rows.

Known rows fix the first topics. Their labels spread to the other documents by spherical k-means on
the embedding, in which known rows never move (constrained k-means: Basu, Banerjee and Mooney 2002).
Any further topics start from the unsupervised clusters that have the fewest known rows.
The centroids are then refined to separate the known rows.
"""

import attrs
import numpy as np

from sentclust import Answers, Floats, Ints, State, UsageError, Vectors
from sentclust_plugins.clusterers.topics.embedding import normalize_rows
from sentclust_plugins.clusterers.topics.rule import apply_rule
from sentclust_plugins.clusterers.topics.seeds import find_decisive_rows

# Chosen with 40 to 600 known rows of StackOverflow, BBC News, Sky News, Banking77 and R8.
INFERRED_ROWS_WEIGHT = 10
"""In a centroid, all of a topic's inferred rows together weigh at most this many known rows."""
SPREADING_PASSES = 4
MIN_MARGIN, REFINEMENT_PASSES = 0.1, 8
"""A known row moves the centroids while its own leads the next by less than this cosine."""

# Limits, which were not tuned.
MAX_SINGLETON_SHARE = 0.1
"""If more of the known rows have a name of their own, the corpus has topics without a name."""
SIGNIFICANCE_LEVEL, SIMULATION_COUNT = 0.01, 2000


@attrs.frozen(eq=False)
class NamedTopicSearch:
    """What the fits for all folds share. None of it depends on the answers."""

    features: Vectors
    """All the fitted documents."""
    anchors: Floats
    """Their anchor matrix, from seed words."""
    sample_rows: Ints
    points: Floats
    """The embedding of `sample_rows`."""
    clusters: Ints
    """The unsupervised cluster in [0, k) of each of `sample_rows`."""
    named_count: int
    k: int

    def fit_rule(self, answers: Answers) -> State:
        """Return the state for `apply_rule`, whose first topics are those of `answers`."""
        labels = answers.labels
        if self.anchors.shape[1]:
            is_anchor = ~answers.is_known & find_decisive_rows(self.anchors)
            labels = np.where(is_anchor, self.anchors.argmax(axis=1), labels)
        inferred_labels = np.full(len(labels), -1)
        inferred_labels[self.sample_rows] = self._spread_labels(labels[self.sample_rows])
        features = self.features.unit
        known_sums = features.sums(labels, self.k)
        sums = _blend_sums(known_sums, features.sums(inferred_labels, self.k), inferred_labels)
        is_known = labels >= 0
        centroids = _refine_centroids(sums, features.select(is_known), labels[is_known])
        return {"centroids": centroids}

    def cross_validate(self, answers: Answers) -> Ints:
        """Return each known row's topic under a rule fitted without the `answers` of its fold."""
        held_out_labels = np.full(len(answers.labels), -1)
        for rows, training_answers in answers.iter_folds():
            rule = self.fit_rule(training_answers)
            held_out_labels[rows] = apply_rule(
                self.features.select(rows), self.anchors[rows], rule
            )[0]
        return held_out_labels

    def _spread_labels(self, known_labels: Ints) -> Ints:
        """Return the topic of each sampled row that `known_labels` lacks, and -1 for the others."""
        is_known = known_labels >= 0
        sizes = np.bincount(self.clusters, minlength=self.k)
        # The added 0.5 ranks the larger of two clusters with no known row first.
        densities = (np.bincount(self.clusters, is_known, self.k) + 0.5) / (sizes + 1e-9)
        free_clusters = np.argsort(densities, kind="stable")[: self.k - self.named_count]
        topic_by_cluster = np.full(self.k, -1)
        topic_by_cluster[free_clusters] = np.arange(self.named_count, self.k)
        labels = np.where(is_known, -1, topic_by_cluster[self.clusters])
        known_sums = self._sum_points(known_labels)
        for _ in range(SPREADING_PASSES):
            centroids = normalize_rows(_blend_sums(known_sums, self._sum_points(labels), labels))
            cosines = np.where(centroids.any(axis=1), self.points @ centroids.T, -np.inf)
            labels = np.where(is_known | ~np.isfinite(cosines).any(), -1, cosines.argmax(axis=1))
        return labels

    def _sum_points(self, labels: Ints) -> Floats:
        return np.asarray((labels == np.arange(self.k)[:, None]).astype(np.float32) @ self.points)


def merge_seeded_names(
    answers: Answers, seeded_names: list[str], state: State
) -> tuple[list[str], State]:
    """Return the names of `answers` then the other `seeded_names`, and `state` in that order."""
    index_by_key = {name.casefold(): index for index, name in enumerate(answers.names)}
    names = [
        *answers.names,
        *(name for name in seeded_names if name.casefold() not in index_by_key),
    ]
    indices = [index_by_key.get(name.casefold(), -1) for name in seeded_names]
    indices = [
        names.index(name) if i < 0 else i for name, i in zip(seeded_names, indices, strict=True)
    ]
    return names, state | {"seed_groups": np.array(indices, np.int64)[state["seed_groups"]]}


def require_topic_count(named_count: int, k: int) -> None:
    """Raise `UsageError` if `k` topics cannot hold `named_count` names."""
    if k < named_count:
        raise UsageError(
            f"-k {k} is too few for the {named_count} names in --learn-from and --words. "
            f"Give -k {named_count} or more."
        )


def count_unnamed_topics(clusters: Ints, known_labels: Ints, seed: int) -> int:
    """Return how many of the unsupervised `clusters` are topics that `known_labels` do not name.

    Those are the clusters with no known row. They count only if many names occur once, which
    predicts unseen ones (Good 1953), or if randomly drawn rows would have left less uncovered.
    """
    is_known = known_labels >= 0
    known_count = int(is_known.sum())
    shares = np.bincount(clusters) / len(clusters)
    is_uncovered = (np.bincount(clusters, is_known) == 0) & (shares > 0)
    draws = np.random.default_rng(seed).multinomial(known_count, shares, SIMULATION_COUNT)
    p_value = np.mean((draws == 0) @ shares >= is_uncovered @ shares - 1e-9)
    singleton_count = np.count_nonzero(np.bincount(known_labels[is_known]) == 1)
    is_incomplete = singleton_count > MAX_SINGLETON_SHARE * known_count
    return int(is_uncovered.sum()) if is_incomplete or p_value < SIGNIFICANCE_LEVEL else 0


def _blend_sums(known_sums: Floats, inferred_sums: Floats, inferred_labels: Ints) -> Floats:
    """Return the weighted total of the sums of each topic's known and inferred rows."""
    sizes = np.bincount(inferred_labels[inferred_labels >= 0], minlength=len(known_sums))
    weights = INFERRED_ROWS_WEIGHT / np.maximum(sizes, INFERRED_ROWS_WEIGHT)
    return np.asarray(known_sums + weights[:, None] * inferred_sums, np.float32)


def _refine_centroids(sums: Floats, known_features: Vectors, known_labels: Ints) -> Floats:
    """Return unit centroids from `sums`, after batch perceptron updates on the known rows.

    A row short of `MIN_MARGIN` is added to its own topic and subtracted from the nearest other.
    Plain centroids lose rows of a broad topic to narrow ones, however many rows are known.
    """
    rows, k = np.arange(len(known_labels)), len(sums)
    for _ in range(REFINEMENT_PASSES):
        cosines = np.where(sums.any(axis=1), known_features.dot(normalize_rows(sums).T), -1)
        own_cosines = cosines[rows, known_labels]
        cosines[rows, known_labels] = -1
        is_short = own_cosines - cosines.max(axis=1) < MIN_MARGIN
        if not is_short.any():
            break
        added, subtracted = np.where(is_short, [known_labels, cosines.argmax(axis=1)], -1)
        sums = sums + known_features.sums(added, k) - known_features.sums(subtracted, k)
    return normalize_rows(sums).astype(np.float32)
