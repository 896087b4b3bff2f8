"""The sixth stage: naming the clusters."""

from typing import Self

import attrs

from sentclust.data.clustering import Clustering, Name
from sentclust.data.vectors import Vectors
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method


@attrs.frozen
class Namer(Method):
    """Names clusters. Implement `name`."""

    kind = "namer"

    def name(self, vectors: Vectors, clustering: Clustering, k: int) -> list[Name]:
        """Return a distinct name for each of the `k` clusters in `clustering`, even if empty.

        A name with no text is displayed as `cluster NUMBER`.
        """
        raise NotImplementedError("it has no `name` method")

    @classmethod
    @hookimpl
    def sentclust_namer(cls) -> type[Self]:
        return cls
