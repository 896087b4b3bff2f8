"""Running totals over the batches of a prediction, so that no batch stays in memory."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from sentclust.data.arrays import Ints
from sentclust.data.clustering import Outcome
from sentclust.model.model import FittedModel
from sentclust.pipeline.evaluate import compute_baselines, compute_scores
from sentclust.results.assignment import Assignment
from sentclust.results.observations import Observations

if TYPE_CHECKING:
    import polars as pl

    from sentclust.results.grouping import Grouping, GroupSpec


class RunningTotals:
    """The summary attributes of an `Assignment`, for input that arrives in batches.

    The tables are cached, so read them only after `close`.
    """

    def __init__(self, model: FittedModel, redact: bool = True) -> None:
        from sentclust.results.new_phrases import NonPositiveSample

        self.model = model
        self.sizes = np.zeros(len(model.names), np.int64)
        self.unassigned_count = 0
        self.doubtful_count = 0
        self.topic_sizes = np.zeros(len(model.topics.names) if model.topics else 0, np.int64)
        self.source: dict[str, str] = {}
        self.warnings: dict[str, None] = {}
        self.groupings: dict[str, Grouping] = {}
        self._aspect_totals = None
        if model.aspects is not None:
            from sentclust.results.aspect_summary import AspectTotals

            self._aspect_totals = AspectTotals(model)
        self._confusion: Counter[tuple[int, str]] = Counter()
        self._redact = redact
        self._by: tuple[GroupSpec, ...] = ()
        self._group_cells: list[pl.DataFrame] = []
        self._observations: list[Observations] = []
        self._non_positive_sample = NonPositiveSample(model)

    def add_batch(self, batch: Assignment) -> None:
        import polars as pl

        from sentclust.io.values import cast_to_text

        table, self._by = batch.corpus.table, batch.by
        cells = {spec.column: cast_to_text(table[spec.column]) for spec in batch.by}
        self._group_cells.append(pl.DataFrame(cells))
        self._observations.append(batch.observations)
        self._non_positive_sample.add_batch(batch.corpus.documents, batch.labels)
        self.sizes += batch.sizes
        self.unassigned_count += batch.unassigned_count
        self.doubtful_count += batch.doubtful_count
        if batch.topics is not None:
            self.topic_sizes += batch.topics.sizes
        if self._aspect_totals is not None and batch.aspects is not None:
            self._aspect_totals.add_batch(batch.aspects)
        self.source = self.source or batch.corpus.source
        self.warnings |= dict.fromkeys(batch.warnings)
        if batch.corpus.labels is not None:
            # Lower case, because batches can choose different spellings of one class.
            pairs = zip(batch.labels.tolist(), batch.corpus.labels.str.to_lowercase(), strict=True)
            self._confusion.update(pair for pair in pairs if pair[1] is not None)

    def close(self) -> None:
        """Build `groupings` after the last batch. Raise `UsageError` for ambiguous dates."""
        import polars as pl

        from sentclust.results.findings import build_groupings, list_grouping_warnings

        if self._by:
            self.groupings = build_groupings(self._by, pl.concat(self._group_cells))
            self.warnings |= dict.fromkeys(list_grouping_warnings(self.groupings))

    @cached_property
    def observations(self) -> Observations:
        return Observations.from_batches(self._observations)

    @cached_property
    def breakdowns(self) -> dict[str, pl.DataFrame]:
        from sentclust.results.findings import build_breakdowns

        return build_breakdowns(self.model, self.observations, self.groupings)

    @cached_property
    def changes(self) -> pl.DataFrame:
        from sentclust.results.findings import find_changes

        sample = self._non_positive_sample
        return find_changes(
            self.model, self.observations, self.groupings, self.aspect_table, sample, self._redact
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the summary that `predict --json` prints."""
        from sentclust.results.sheets import describe_findings

        scores, baselines = self.compute_scores()
        summary: dict[str, Any] = {
            "pipeline": self.model.pipeline.to_settings(),
            "input": self.source,
            "documents": int(self.sizes.sum()) + self.unassigned_count,
            "unplaced": self.unassigned_count,
            "clusters": _describe_sizes(self.model, self.sizes),
            "scores": scores,
            "majority_baselines": baselines,
            **describe_findings(self),
            "warnings": list(self.warnings),
        }
        if self.model.pipeline.scores_polarity:
            summary["doubtful"] = self.doubtful_count
        if self.model.topics is not None:
            summary["topics"] = _describe_sizes(self.model.topics, self.topic_sizes)
        return summary

    @cached_property
    def aspect_table(self) -> pl.DataFrame | None:
        """`Assignment.aspect_table`, over all batches."""
        return self._aspect_totals.build_table() if self._aspect_totals else None

    def compute_scores(self) -> tuple[dict[str, float], dict[str, float]]:
        """Return the scores that need no vectors, and their majority baselines."""
        if not self._confusion:
            return {}, {}
        clusters, labels = zip(*self._confusion, strict=True)
        class_names, classes = np.unique(labels, return_inverse=True)
        counts = list(self._confusion.values())
        outcome = Outcome(
            np.repeat(np.array(clusters, np.int32), counts),
            tuple(name.text for name in self.model.names),
            np.repeat(classes.astype(np.int32), counts),
            tuple(class_names.tolist()),
        )
        pipeline = self.model.pipeline
        steps = tuple(step for step in pipeline.evaluate if not step.method.needs_vectors)
        scores = compute_scores(attrs.evolve(pipeline, evaluate=steps), outcome)
        return scores, compute_baselines(pipeline, outcome, scores)


def _describe_sizes(model: FittedModel, sizes: Ints) -> list[dict[str, Any]]:
    shares = (sizes / max(int(sizes.sum()), 1)).tolist()
    return [
        {"number": number, "name": name.text, "size": int(sizes[number]), "share": shares[number]}
        for number, name in enumerate(model.names)
    ]
