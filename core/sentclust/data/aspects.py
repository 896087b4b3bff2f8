"""The values that pass between the aspect stages."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs
import numpy as np

from sentclust.data.arrays import Bools, Floats, Ints, State, concatenate_ranges

SENTIMENTS = ("negative", "positive", "neutral")
"""The name of each code in `Mentions.sentiments`."""
NEGATIVE, POSITIVE, NEUTRAL = range(3)


@attrs.frozen(eq=False)
class AspectTask:
    """The aspects that the user asked for."""

    auto: bool
    """Whether the detector adds aspects of its own choice."""
    seeds: Mapping[str, tuple[str, ...]]
    """The seed words of each of the user's aspects, by name."""
    catalogues: tuple[Path, ...] = ()
    """The directories of the installed catalogues. Empty outside `Detector.learn`."""


@attrs.frozen(eq=False)
class AspectSet:
    """The aspects that a detector learned, and the arrays that it needs to detect them."""

    names: tuple[str, ...]
    state: State = attrs.Factory(dict)


@attrs.frozen(eq=False)
class Detections:
    """Occurrences of aspects in segments. A segment may have several of one aspect."""

    segments: Ints
    aspects: Ints
    """Indices into `AspectSet.names`."""
    starts: Ints
    """The first token of the term that names the aspect, as an index into `tokens.ids`; or -1."""
    stops: Ints
    polarities: Ints
    """-1 or 1 if the term is itself a complaint or praise (`overpriced`), else 0."""
    confidences: Floats
    """From 0 to 1. It ranks the quotes."""

    @classmethod
    def from_mask(cls, mask: Bools) -> Detections:
        """Build detections without terms from `mask`, of shape (segments, aspects)."""
        segments, aspects = np.nonzero(mask)
        missing = np.full(len(segments), -1)
        return cls(segments, aspects, missing, missing, missing * 0, np.ones(len(segments)))

    @classmethod
    def from_parts(cls, parts: Sequence[Detections]) -> Detections:
        """Join `parts`, which refer to the same segments."""
        columns = zip(*(attrs.astuple(part, recurse=False) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.segments)

    def select(self, indices: Ints | Bools) -> Detections:
        """Return the detections at `indices`."""
        if indices.dtype == np.bool_:  # One conversion is faster than masking every column.
            indices = np.flatnonzero(indices)
        return Detections(*(column[indices] for column in attrs.astuple(self, recurse=False)))


@attrs.frozen(eq=False)
class Mentions:
    """One element per aspect of a segment, sorted by row, start and aspect.

    A million reviews have about ten million, so the types are narrow and the text is not stored.
    """

    rows: Ints
    aspects: Ints
    sentiments: Ints
    """Indices into `SENTIMENTS`."""
    scores: Floats
    """From 0, a certain complaint, to 1, certain praise."""
    clarities: Floats
    """Higher for a mention that is more certainly about its aspect alone."""
    starts: Ints
    """Character offsets into the document."""
    ends: Ints

    @classmethod
    def from_parts(cls, parts: Sequence[Mentions]) -> Mentions:
        """Join `parts` and sort the result. Each row's mentions must be adjacent in one part."""
        integers, floats = np.empty(0, np.int8), np.empty(0, np.float32)
        empty = cls(integers, integers, integers, floats, floats, integers, integers)
        rows = np.concatenate([part.rows for part in (empty, *parts)])
        firsts = np.flatnonzero(np.diff(rows, prepend=-1))
        run_order = np.argsort(rows[firsts])
        order = concatenate_ranges(firsts[run_order], np.diff(firsts, append=len(rows))[run_order])
        columns = zip(*(attrs.astuple(p, recurse=False) for p in (empty, *parts)), strict=True)
        return cls(*(np.concatenate(column).take(order) for column in columns))

    def __len__(self) -> int:
        return len(self.rows)
