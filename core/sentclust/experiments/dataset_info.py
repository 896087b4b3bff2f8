"""Describing a data set that has been read: its k, its baselines and its warnings."""

from collections.abc import Iterator
from contextlib import suppress

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.config.seed_words import POLARITIES
from sentclust.data.clustering import Outcome
from sentclust.data.corpus import Corpus
from sentclust.errors import SentclustError
from sentclust.experiments.config import GridConfig
from sentclust.experiments.datasets import hash_corpus
from sentclust.experiments.design import DatasetInfo, Level
from sentclust.experiments.sampling import require_labels
from sentclust.pipeline.evaluate import compute_scores
from sentclust.plugin.fingerprints import hash_json


def describe_dataset(
    name: str, corpus: Corpus, config: GridConfig, overrides: dict[str, Level]
) -> DatasetInfo:
    """Describe `corpus` under `config`. `overrides` has the levels that the preset adapts to it."""
    labels = require_labels(corpus, 'k = "classes"') if config.k == "classes" else corpus.labels
    class_sizes = {} if labels is None else dict(sorted(labels.drop_nulls().value_counts().rows()))
    k = len(class_sizes) if config.k == "classes" else config.k or config.base.k
    return DatasetInfo(
        name=name,
        fingerprint=hash_json(hash_corpus(corpus), k),
        source=corpus.source,
        documents=len(corpus),
        classes=len(class_sizes),
        k=k,
        majority=max(class_sizes.values()) / sum(class_sizes.values()) if class_sizes else None,
        baselines=_compute_baselines(config.base, class_sizes) if class_sizes else {},
        warnings=[*corpus.warnings, *_warn_about_omissions(name, len(class_sizes), config)],
        instead=overrides,
    )


def _warn_about_omissions(name: str, class_count: int, config: GridConfig) -> Iterator[str]:
    """Yield a warning for each setting that `config` probably omits by mistake."""
    base = config.base
    supervised_names = dict.fromkeys(s.name for s in base.evaluate if s.method.needs_labels)
    if not class_count and supervised_names:
        yield (
            f"The dataset {name} has no labels, so it gets no {', '.join(supervised_names)}. "
            'Name their column: label = "COLUMN".'
        )
    needs_k = not all(steps[0].method.finds_k for steps in config.axes["cluster"])
    uses_default_k = needs_k and config.k is None and base.cluster.method.k_range is None
    if uses_default_k and class_count and base.k not in (class_count, "auto"):
        yield (
            f"The dataset {name} has {class_count} classes, and gets the preset's {base.k} "
            'clusters. Set k = "classes" to match them.'
        )


def _compute_baselines(base: Pipeline, class_sizes: dict[str, int]) -> dict[str, float]:
    """Score a single cluster with each evaluator of `base`, under its most favourable name."""
    classes = np.repeat(np.arange(len(class_sizes)), list(class_sizes.values()))
    outcomes = [
        Outcome(np.zeros_like(classes), (name,), classes, tuple(class_sizes)) for name in POLARITIES
    ]
    baselines = {}
    for step in base.evaluate:
        evaluator = step.method
        if not evaluator.needs_labels or not evaluator.needs_clusters or evaluator.needs_vectors:
            continue
        pipeline = attrs.evolve(base, evaluate=(step,))
        # An evaluator that fails here has no baseline. Its cells report the error.
        with suppress(SentclustError):
            scores = [
                score
                for outcome in outcomes
                for score in compute_scores(pipeline, outcome).values()
            ]
            if scores:
                baselines[step.to_spec()] = (max if evaluator.higher_is_better else min)(scores)
    return baselines
