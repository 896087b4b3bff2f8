"""The last aspect stage: the sentiment of each detection."""

from collections.abc import Callable
from functools import partial
from typing import Self

import attrs

from sentclust.data.arrays import Floats
from sentclust.data.aspects import Detections
from sentclust.data.segments import Segments
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method


@attrs.frozen
class Scorer(Method):
    """Scores the sentiment towards each detected aspect. Implement `score`."""

    kind = "scorer"

    def score(self, segments: Segments, detections: Detections, document_scores: Floats) -> Floats:
        """Return a score per detection: 0 is a certain complaint, 1 praise and 0.5 no opinion.

        `document_scores` is each document's probability of being positive. It is 0.5 for a neutral
        or unassigned document, and for every document if the clusterer gives no sentiment.
        """
        raise NotImplementedError("it has no `score` method")

    def bind(self, segments: Segments, detections: Detections) -> Callable[[Floats], Floats]:
        """Return `score` as a function of `document_scores` alone.

        Override it to do the work that needs no document scores while the clusterer still runs.
        """
        return partial(self.score, segments, detections)

    @classmethod
    @hookimpl
    def sentclust_scorer(cls) -> type[Self]:
        return cls
