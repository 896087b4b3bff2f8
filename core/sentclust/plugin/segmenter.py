"""The first aspect stage: documents to sentences or clauses."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import attrs

from sentclust.data.segments import Segments
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen
class Segmenter(Method):
    """Splits documents into segments. Implement `find_spans`, or `segment` for whole columns."""

    kind = "segmenter"

    def find_spans(self, text: str) -> Iterable[tuple[int, int]]:
        """Return the `(start, end)` character offsets of the segments of `text`."""
        raise NotImplementedError("it has no `find_spans` method")

    def segment(self, texts: pl.Series) -> Segments:
        """Return the segments of `texts`. Those of one text must not depend on the others."""
        documents = texts.to_list()
        return Segments.from_spans(documents, map(self.find_spans, documents))

    @classmethod
    @hookimpl
    def sentclust_segmenter(cls) -> type[Self]:
        return cls
