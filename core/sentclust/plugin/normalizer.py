"""The fourth stage: removing the effect of document length from the vectors."""

from typing import ClassVar, Self

import attrs

from sentclust.data.arrays import State
from sentclust.data.vectors import Layout, Vectors
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method


@attrs.frozen
class Normalizer(Method):
    """Rescales vectors. Implement `normalize`, and `learn` if it needs corpus statistics."""

    kind = "normalizer"

    accepts: ClassVar[tuple[Layout, ...]] = ("sparse", "dense")
    layout: ClassVar[Layout | None] = None
    """The layout of its result, if that is not the layout of its input."""
    signed: ClassVar[bool] = False
    """It may turn positive weights into negative ones."""

    @property
    def lost_under_cosine(self) -> bool:
        """It only changes each vector's length, which a cosine clusterer undoes."""
        return False

    @property
    def learns(self) -> bool:
        """Whether the method overrides `learn`."""
        return type(self).learn is not Normalizer.learn

    def learn(self, vectors: Vectors) -> State:
        """Return the state that `normalize` needs, from the training `vectors`."""
        return {}

    def normalize(self, vectors: Vectors, state: State) -> Vectors:
        """Rescale the `vectors` of training or new documents, with the `state` from `learn`."""
        raise NotImplementedError("it has no `normalize` method")

    @classmethod
    @hookimpl
    def sentclust_normalizer(cls) -> type[Self]:
        return cls
