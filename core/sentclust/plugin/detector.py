"""The second aspect stage: which aspects each segment is about."""

from typing import ClassVar, Self

import attrs

from sentclust.data.aspects import AspectSet, AspectTask, Detections
from sentclust.data.segments import Segments
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method


@attrs.frozen
class Detector(Method):
    """Finds the aspects of segments. Implement `detect`, and `learn` if the corpus matters."""

    kind = "detector"

    finds_aspects: ClassVar[bool] = False
    """It can choose aspects itself, for `--aspects auto`."""

    def learn(self, segments: Segments, task: AspectTask) -> AspectSet:
        """Return the aspects to detect, the user's first, given a sample of the corpus."""
        return AspectSet(tuple(task.seeds))

    def detect(self, segments: Segments, task: AspectTask, aspects: AspectSet) -> Detections:
        """Return the occurrences of `aspects`. A document's must not depend on other documents."""
        raise NotImplementedError("it has no `detect` method")

    @classmethod
    @hookimpl
    def sentclust_detector(cls) -> type[Self]:
        return cls
