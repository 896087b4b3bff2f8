"""The last stage: applying a pipeline's evaluators to an outcome."""

from collections.abc import Collection

import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.data.clustering import Outcome
from sentclust.pipeline.steps import execute_step


def compute_scores(pipeline: Pipeline, outcome: Outcome) -> dict[str, float]:
    """Return the score of `outcome` from each evaluator of `pipeline` that applies."""
    scores = {}
    for step in pipeline.evaluate:
        if outcome.class_names or not step.method.needs_labels:
            with execute_step(step, "evaluate") as evaluator:
                score = evaluator.score(outcome)
                if score is not None and np.isfinite(score):
                    scores[step.to_spec()] = float(score)
    return scores


def compute_baselines(
    pipeline: Pipeline, outcome: Outcome, score_names: Collection[str]
) -> dict[str, float]:
    """Return the majority baseline of each evaluator in `score_names` that defines one."""
    steps = (step for step in pipeline.evaluate if step.to_spec() in score_names)
    baselines = {step.to_spec(): step.method.baseline(outcome) for step in steps}
    return {name: baseline for name, baseline in baselines.items() if baseline is not None}
