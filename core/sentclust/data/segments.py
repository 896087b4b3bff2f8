"""Sentences or clauses of many documents, in columns."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.data.arrays import Ints
from sentclust.data.tokens import Tokens

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen(eq=False)
class Segments:
    """Segment s is `documents[rows[s]][starts[s]:ends[s]]`. Sorted by row, then by start."""

    document_count: int
    rows: Ints
    """The index of each segment's document."""
    starts: Ints
    """Character offsets into the document."""
    texts: pl.Series
    _tokens: Tokens | None = None

    @classmethod
    def from_spans(
        cls, documents: Sequence[str], spans: Iterable[Iterable[tuple[int, int]]]
    ) -> Segments:
        """Build the segments from `spans`, the `(start, end)` offsets in each of `documents`."""
        import polars as pl

        flat = [(row, *span) for row, listed in enumerate(spans) for span in sorted(listed)]
        texts = pl.Series([documents[row][start:end] for row, start, end in flat], dtype=pl.String)
        rows, starts, _ = np.array(flat, np.int64).reshape(-1, 3).T
        return cls(len(documents), rows, starts, texts)

    @classmethod
    def from_parts(cls, parts: Sequence[Segments]) -> Segments:
        """Join the untokenized `parts`, which hold the segments of consecutive documents."""
        import polars as pl

        first_rows = np.cumsum([0, *(part.document_count for part in parts)])
        rows = [part.rows + first for part, first in zip(parts, first_rows, strict=False)]
        starts = np.concatenate([part.starts for part in parts])
        texts = pl.concat([part.texts for part in parts])
        return cls(int(first_rows[-1]), np.concatenate(rows), starts, texts)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ends(self) -> Ints:
        """The character offset after each segment."""
        return np.asarray(self.starts + self.texts.str.len_chars().to_numpy())

    @property
    def tokens(self) -> Tokens:
        """The unfiltered tokens, one token document per segment. The executor sets them."""
        if self._tokens is None:
            raise ValueError("the segments are not tokenized; call with_tokens() first")
        return self._tokens

    def with_tokens(self, tokens: Tokens) -> Segments:
        """Return a copy that holds `tokens`, the tokenizer's output for `texts`."""
        return attrs.evolve(self, tokens=tokens)
