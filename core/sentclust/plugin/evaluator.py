"""The last stage: scoring a clustering."""

from typing import ClassVar, Self

import attrs

from sentclust.data.clustering import Outcome
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method


@attrs.frozen
class Evaluator(Method):
    """Scores a clustering. Implement `score`."""

    kind = "evaluator"

    needs_labels: ClassVar[bool] = True
    """It is skipped when no document has a label."""
    needs_names: ClassVar[bool] = False
    """It reads `outcome.names`. A grid runs the namer only then."""
    needs_vectors: ClassVar[bool] = False
    """It reads `outcome.vectors`, so `predict`, which keeps none, skips it."""
    needs_clusters: ClassVar[bool] = True
    """False if it scores only the vectors, so that a grid does not rank clusterers by it."""
    higher_is_better: ClassVar[bool] = True

    def score(self, outcome: Outcome) -> float | None:
        """Return the score of `outcome`, or None if the measure does not apply."""
        raise NotImplementedError("it has no `score` method")

    def baseline(self, outcome: Outcome) -> float | None:
        """Return the score of always predicting the majority class of `outcome`, if defined."""
        return None

    @classmethod
    @hookimpl
    def sentclust_evaluator(cls) -> type[Self]:
        return cls
