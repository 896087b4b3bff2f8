"""The `topics` clusterer."""

import attrs
import numpy as np

from sentclust import (
    Answers,
    Clusterer,
    Clustering,
    Floats,
    Ints,
    Name,
    SentclustError,
    Sparse,
    State,
    Task,
    Vectors,
    draw_sample_mask,
    list_k_candidates,
    param,
)
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.clusterers.topics.answers import (
    NamedTopicSearch,
    count_unnamed_topics,
    merge_seeded_names,
    require_topic_count,
)
from sentclust_plugins.clusterers.topics.coverage import find_foreign_rows, fit_coverage
from sentclust_plugins.clusterers.topics.embedding import embed_documents
from sentclust_plugins.clusterers.topics.partition import partition_documents
from sentclust_plugins.clusterers.topics.rule import apply_rule, fill_empty_topics, fit_rule
from sentclust_plugins.clusterers.topics.seeds import (
    compute_anchors,
    find_decisive_rows,
    fit_seed_words,
    propagate_anchors,
)
from sentclust_plugins.clusterers.topics.topic_count import score_topic_counts
from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads
from sentclust_plugins.common.numerics.similarity import get_cosines, get_permutation


@attrs.frozen(eq=False)
class _Sample:
    """The distinct documents that topics are searched in, in random order."""

    rows: Ints
    """Their indices among all fitted documents."""
    matrix: Sparse
    """Their unit vectors."""
    similarities: Floats
    """Their pairwise cosines."""
    seeded_labels: Ints
    """Each one's seeded topic, or -1."""
    seeded_names: list[str]
    anchors: Floats
    """The anchor matrix of all fitted documents."""
    state: State
    """The seed words, and what `Topics.extract_features` needs."""


@attrs.frozen(slots=False)  # `TopicsNeural` has a second base class.
class Topics(Clusterer):
    """Topics in short or long text, from a neighbour-smoothed embedding. It takes seed words.

    Up to 3,000 distinct documents are projected on their 64 leading singular vectors (2k for many
    topics). With Z those points at unit length, and A the graph of each document's 5 nearest
    neighbours weighted by cosine, the embedding is

        Y = unit((A + A') unit((A + A') Z))

    In each trial `direct-i2` clusters Y or the terms, with up to four extra clusters that are then
    merged by angle. The result is refined on the terms, and last on Y. The trial with the highest
    surprise is kept: that of a random walk, weighted by squared cosine, staying in its cluster.
    Each document then goes to the nearest centroid of terms, in `run` and in `predict`. The score
    is that cosine.

    A seeded topic takes the documents with its seed words, and those above a fitted cosine to its
    centroid. The other topics are found among the remaining documents. A document is unassigned if
    no topic takes it, or if it has under 55% of the usual share of known words.

    Source: this project's combination of latent semantic analysis (Deerwester et al. 1990),
    neighbour smoothing, the I2 criterion (Zhao and Karypis 2004) and asymptotical surprise (Traag,
    Aldecoa and Delvenne 2015).

    Cost: quadratic in the bounded sample, then linear in the nonzero weights times k. The
    centroids are fitted on 10,000 documents at most.
    """

    is_thread_safe = True
    revision = 2
    reads_words = True
    takes_words = True
    takes_answers = True
    word_groups = "topics"
    sample = 10_000

    trials: int = param(6, "Searches, of which the best is kept.", ge=1, le=1000)
    most: int = param(150, "The maximum number of topics that `auto` may choose.", ge=2, le=150)

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        if task.answers is not None:
            return self._cluster_with_answers(vectors, task, task.answers)
        with limit_blas_threads():
            sample = self._get_sample(vectors, task)
            labels = np.full(len(vectors), -1)
            labels[sample.rows] = self._label_sample(sample, task)
            features = self.extract_features(vectors, sample.state)
            rule = _fit_rule_on_all_rows(features, sample, labels, task.k)
        state = sample.state | rule | fit_coverage(vectors.counts)
        labels, scores = _assign_features(features, sample.anchors, state)
        if not np.isin(np.arange(len(sample.seeded_names), task.k), labels).all():
            state = fill_empty_topics(features, sample.anchors, state)
            labels, scores = _assign_features(features, sample.anchors, state)
        names = {topic: Name(name) for topic, name in enumerate(sample.seeded_names)}
        return Clustering(labels, scores, state=state, names=names)

    def assign(self, vectors: Vectors, state: State) -> Clustering:
        features = self.extract_features(vectors, state)
        labels, scores = _assign_features(features, compute_anchors(vectors.counts, state), state)
        return Clustering(labels, scores, state=state)

    def rank_k(self, vectors: Vectors, task: Task) -> dict[int, float]:
        with limit_blas_threads():
            sample = self._get_sample(vectors, attrs.evolve(task, k=2))
            if task.answers is not None:
                return {self._choose_k_with_answers(sample, task, task.answers): 0.0}
            unseeded_count = int(np.count_nonzero(sample.seeded_labels < 0))
            seeded_count = len(sample.seeded_names)
            min_k = max(2, seeded_count + min(unseeded_count, 1))
            max_k = min(task.k, self.most, seeded_count + unseeded_count)
            candidates = list_k_candidates(min_k, max_k, len(sample.rows))
            if len(candidates) == 1:
                return {min_k: 0.0}
            return score_topic_counts(sample.similarities, candidates, task.seed)

    def fit_features(self, vectors: Vectors, seed: int) -> tuple[Vectors, State]:
        """Return the vectors in which topics are searched, and the state for `extract_features`.

        The search skips zero rows, so a subclass can use `seed` to sample the documents.
        """
        return vectors, {}

    def extract_features(self, vectors: Vectors, state: State) -> Vectors:
        """Return the vectors that the centroids in `state` are compared with."""
        return vectors

    def _get_sample(self, vectors: Vectors, task: Task) -> _Sample:
        """Return the sample for `task`. It is cached, so `rank_k` and `cluster` share it."""
        features, state = vectors.shared(
            (self, task.seed), lambda: self.fit_features(vectors, task.seed)
        )
        if not features.norms.any() and not task.words:
            raise SentclustError(
                "No document has a word left after the filters and the weighting, as when no two "
                "share one. Give more documents, and check that --text names the right column."
            )
        # Distinct documents only, so that duplicates do not outweigh other texts.
        mask = features.distinct & (features.norms > 0)
        if (distinct_count := int(mask.sum())) < (1 if task.words else task.k):
            raise SentclustError(
                f"{distinct_count} distinct document{'s' * (distinct_count != 1)} for {task.k} "
                "clusters after the filters and the weighting. Give more documents or a smaller "
                "-k, and check that --text names the right column."
            )
        size = max(tuning.GRAPH_SAMPLE_SIZE, task.k)

        def build_sample() -> _Sample:
            mask[mask] = draw_sample_mask(distinct_count, size, task.seed)
            if task.answers is not None:
                answers = task.answers.keep_known(features.norms > 0)
                mask[:] = answers.extend_sample(mask, size // 3, task.seed)
            selected = features.select(mask)
            order = get_permutation(len(selected))
            rows, matrix = np.flatnonzero(mask)[order], selected.unit.sparse[order]
            similarities = get_cosines(selected)
            names, seed_state = fit_seed_words(task.words, vectors.counts)
            if task.answers is not None:
                names, seed_state = merge_seeded_names(task.answers, names, seed_state)
            anchors = compute_anchors(vectors.counts, seed_state)
            labels = np.full(len(rows), -1)
            if names and task.answers is None:
                labels = propagate_anchors(similarities, anchors[rows], task.seed)
            return _Sample(rows, matrix, similarities, labels, names, anchors, state | seed_state)

        key = self, size, task.seed, tuple(task.words.items()), task.answers
        return vectors.shared(key, build_sample)

    def _cluster_with_answers(self, vectors: Vectors, task: Task, answers: Answers) -> Clustering:
        with limit_blas_threads():
            sample = self._get_sample(vectors, task)
            names, k = sample.seeded_names, task.k
            require_topic_count(len(names), k)
            clusters: Ints = np.zeros(len(sample.rows), np.int64)
            if k > len(names):
                clusters = self._partition_sample(sample, k, task.seed)
            features = self.extract_features(vectors, sample.state)
            points = embed_documents(sample.similarities, k, task.seed)
            search = NamedTopicSearch(
                features, sample.anchors, sample.rows, points, clusters, len(names), k
            )
            state = sample.state | search.fit_rule(answers) | fit_coverage(vectors.counts)
            held_out_labels = search.cross_validate(answers)
        labels, scores = _assign_features(features, sample.anchors, state)
        own_names = dict(enumerate(map(Name, names)))
        return Clustering(labels, scores, None, state, own_names, held_out_labels=held_out_labels)

    def _choose_k_with_answers(self, sample: _Sample, task: Task, answers: Answers) -> int:
        """Return the number of named topics, plus that of the clusters that `answers` miss."""
        named_count, row_count = len(sample.seeded_names), len(sample.rows)
        known_labels = answers.labels[sample.rows]
        max_k = min(task.k, self.most, row_count)
        if max_k <= max(named_count, 2) or answers.is_known.all() or known_labels.max() < 0:
            return named_count
        candidates = list_k_candidates(max(named_count, 2), max_k, row_count)
        scores = score_topic_counts(sample.similarities, candidates, task.seed)
        clusters = self._partition_sample(sample, max(scores, key=scores.__getitem__), task.seed)
        return min(named_count + count_unnamed_topics(clusters, known_labels, task.seed), max_k)

    def _partition_sample(self, sample: _Sample, k: int, seed: int) -> Ints:
        return partition_documents(sample.matrix, sample.similarities, k, seed, self.trials)

    def _label_sample(self, sample: _Sample, task: Task) -> Ints:
        """Return the seeded labels of `sample`, with its other rows clustered into other topics."""
        labels, seeded_count = sample.seeded_labels.copy(), len(sample.seeded_names)
        rows = np.flatnonzero(labels < 0)
        if (k := min(task.k - seeded_count, len(rows))) > 0:
            matrix, similarities = sample.matrix, sample.similarities
            if seeded_count:
                matrix, similarities = matrix[rows], similarities[np.ix_(rows, rows)]
            clusters = partition_documents(matrix, similarities, k, task.seed, self.trials)
            labels[rows] = seeded_count + clusters
        return labels


def _fit_rule_on_all_rows(features: Vectors, sample: _Sample, labels: Ints, k: int) -> State:
    """Fit the rule on the `labels` of `sample`, then on its own labels for all distinct rows."""
    is_distinct = features.distinct & (features.norms > 0)
    is_known = np.zeros(len(features), bool)
    is_known[sample.rows] = True
    is_outside_anchor = is_distinct & ~is_known & find_decisive_rows(sample.anchors)
    if is_outside_anchor.any():
        labels = np.where(is_outside_anchor, sample.anchors.argmax(axis=1), labels)
    rule = fit_rule(features, sample.anchors, labels, is_known | is_outside_anchor, k)
    if is_known[is_distinct].all():
        return rule
    labels = np.where(is_known, labels, apply_rule(features, sample.anchors, rule)[0])
    return fit_rule(features, sample.anchors, labels, is_distinct | is_known, k)


def _assign_features(features: Vectors, anchors: Floats, state: State) -> tuple[Ints, Floats]:
    """Return the labels and scores of `apply_rule`, with -1 for text in an unseen language."""
    labels, scores = apply_rule(features, anchors, state)
    labels[find_foreign_rows(features.counts, state)] = -1
    return labels, scores
