"""The fifth stage: vectors to clusters."""

from typing import ClassVar, Literal, Self

import attrs
import numpy as np

from sentclust.data.arrays import Floats, Ints, State
from sentclust.data.clustering import Clustering, Task
from sentclust.data.vectors import Layout, Vectors
from sentclust.plugin.k_ranking import rank_k
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method

type ScoreKind = Literal["similarity", "polarity"]
type WordGroups = Literal["any", "polarity", "topics"]


@attrs.frozen
class Clusterer(Method):
    """Groups vectors. Implement `cluster`, and `assign` if there is a rule for new documents."""

    kind = "clusterer"

    accepts: ClassVar[tuple[Layout, ...]] = ("sparse", "dense")
    geometry: ClassVar[Literal["cosine", "euclidean"]] = "cosine"
    """A cosine method works on `vectors.unit`."""
    needs_non_negative: ClassVar[bool] = False
    score_kind: ClassVar[ScoreKind] = "similarity"
    """The meaning of `Clustering.scores`: similarity to the row's own cluster, or, for `polarity`,
    the probability that the row is positive."""
    reads_words: ClassVar[bool] = False
    """It also reads the tokens or texts, so it receives the rows whose vector is zero too."""
    takes_words: ClassVar[bool] = False
    """It uses `task.words`."""
    word_groups: ClassVar[WordGroups] = "any"
    """The groups that it accepts in `task.words`. `polarity` is only `negative`, `positive` and
    `neutral`. With `topics`, each group seeds a cluster, and `negative` and `positive` are refused.
    """
    takes_answers: ClassVar[bool] = False
    """It learns from `task.answers`. The core refuses `--learn-from` for any other clusterer."""
    k_range: ClassVar[tuple[int, int] | None] = None
    """The minimum and maximum number of clusters, if they are limited."""
    finds_k: ClassVar[bool] = False
    """It determines the number of clusters itself, so `task.k` is to be ignored. Its labels may be
    any non-negative integers, and -1 for noise."""
    sample: ClassVar[int | None] = None
    """Above this many documents, the pipeline is fitted on a sample and `assign` does the rest."""

    def memory(self, n: int) -> int:
        """Return the peak bytes for `n` documents, if that far exceeds the size of the vectors."""
        return 0

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        """Group `vectors`, of which none is zero and at least `task.k` are distinct.

        The rows are sorted by content, so their order is not random. `task.seed` must be the only
        source of randomness.
        """
        raise NotImplementedError("it has no `cluster` method")

    def rank_k(self, vectors: Vectors, task: Task) -> dict[int, float]:
        """Score each candidate k up to `task.k`, for `-k auto`. Higher is better."""
        return rank_k(self.cluster, self.k_range, vectors, task)

    def assign(self, vectors: Vectors, state: State) -> Clustering:
        """Assign each row of `vectors` independently. The default is the nearest centroid.

        A method that overrides this returns its `state` from `cluster`, together with the labels
        and scores that this rule gives the training documents.
        """
        centroids = state["centroids"]
        affinities = cosines = vectors.cosines_to(centroids)
        if self.geometry == "euclidean":
            # |x|^2 - |x - c|^2 = |c| (2 |x| cos - |c|), which is highest at the nearest c.
            centroid_norms = np.linalg.norm(centroids, axis=1)
            affinities = centroid_norms * (2 * vectors.norms[:, None] * cosines - centroid_norms)
        labels = np.where(state["sizes"] > 0, affinities, -np.inf).argmax(axis=1)
        return Clustering(labels, cosines[np.arange(len(labels)), labels], state=state)

    def predict(self, vectors: Vectors, state: State) -> Clustering:
        """Return `assign(vectors, state)` for documents from outside the fitted corpus.

        Override it to raise `SentclustError` for a corpus that `cluster` would have refused.
        """
        return self.assign(vectors, state)

    @property
    def has_custom_assign(self) -> bool:
        """Whether the method overrides `assign`."""
        return type(self).assign is not Clusterer.assign

    def compute_centroids(self, vectors: Vectors, labels: Ints, k: int) -> State:
        """Return the state of the default `assign`: the mean and size of each of `k` clusters."""
        sizes = np.bincount(labels[labels >= 0], minlength=k)
        sums: Floats = (vectors.unit if self.geometry == "cosine" else vectors).sums(labels, k)
        means = sums / np.maximum(sizes, 1).astype(np.float32)[:, None]
        return {"centroids": means.astype(np.float32, copy=False), "sizes": sizes}

    @classmethod
    @hookimpl
    def sentclust_clusterer(cls) -> type[Self]:
        return cls
