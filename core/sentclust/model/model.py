"""The data of a fitted pipeline."""

import attrs

from sentclust.config.pipeline import Pipeline
from sentclust.data.arrays import Ints, State
from sentclust.data.aspects import AspectSet
from sentclust.data.clustering import Name
from sentclust.model.baseline import Baseline
from sentclust.pipeline.vectorize import VectorizerState


@attrs.frozen(eq=False, repr=False)
class FittedModel:
    """Every parameter and all learned state. It holds nothing per document."""

    pipeline: Pipeline
    vectorizer: VectorizerState
    state: State
    """What the clusterer learned."""
    numbers: Ints
    """The displayed number of each of the clusterer's own clusters."""
    names: tuple[Name, ...]
    """Indexed by displayed number."""
    fitted_on: tuple[str, ...] | int
    """The text columns of the training input or, for a matrix, its number of columns."""
    topics: FittedModel | None = None
    """The model of the second grouping, with `--topics`."""
    aspects: AspectSet | None = None
    """What the detector learned, with `--aspects`."""
    baseline: Baseline | None = None
    """The totals of the training corpus. None for `topics`, and in model format 1."""

    @property
    def aspect_names(self) -> tuple[str, ...]:
        return self.aspects.names if self.aspects else ()

    @property
    def text_columns(self) -> tuple[str, ...]:
        return () if isinstance(self.fitted_on, int) else self.fitted_on

    def __repr__(self) -> str:
        names = ", ".join(repr(name.text) for name in self.names)
        return f"<Model of {self.pipeline.preset}: {names}>"
