"""`-k auto`: asking the clusterer to score the candidate numbers of clusters."""

import attrs

from sentclust.config.pipeline import Pipeline
from sentclust.data.clustering import Task
from sentclust.data.vectors import Vectors
from sentclust.pipeline.steps import execute_step

MAX_AUTO_K = 150
"""The largest k that `-k auto` considers."""


def score_k_candidates(
    pipeline: Pipeline, vectors: Vectors, task: Task, distinct_count: int
) -> dict[int, float]:
    """Return the score of each candidate k, best first. No k exceeds `distinct_count`."""
    max_k = min(distinct_count, max(MAX_AUTO_K, pipeline.seeded_cluster_count))
    with execute_step(pipeline.cluster, "choose k") as clusterer:
        scores = clusterer.rank_k(vectors, attrs.evolve(task, k=max_k))
        if not scores:
            raise ValueError("rank_k() must return at least one candidate; got none")
        ranked = sorted(scores, key=lambda k: (-scores[k], k))
        return {int(k): float(scores[k]) for k in ranked}
