"""Words whose polarity depends on the aspect: a `high` price is bad, and a `high` salary good."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from sentclust import Detections, Ints, Tokens, native_kernel
from sentclust_plugins.detectors.catalogue.phrases import PhraseMatcher
from sentclust_plugins.detectors.catalogue.syntax import has_break

MAX_DISTANCE_BEFORE = 2
"""How far before its term a modifier may be: `high room rate`."""
MAX_DISTANCE_AFTER = 4
"""And how far after it: `prices were a bit high`."""


class Modifier(NamedTuple):
    """The polarity, -1 or 1, of one word beside a term of one aspect."""

    word: str
    aspect: int
    polarity: int


class ModifierTable:
    """The polarity of each of `modifiers` for each of `aspect_count` aspects."""

    def __init__(self, modifiers: Sequence[Modifier], aspect_count: int) -> None:
        words = {word: index for index, word in enumerate(sorted({m.word for m in modifiers}))}
        self._matcher = PhraseMatcher(list(words))
        # The last column is for the index -1.
        self._polarities = np.zeros((aspect_count, len(words) + 1), np.int8)
        for word, aspect, polarity in modifiers:
            self._polarities[aspect, words[word]] = polarity

    def find_modifiers(self, tokens: Tokens, terms: Detections) -> Detections:
        """Return a detection for each modifier that is beside one of its aspect's `terms`."""
        indices = np.flatnonzero(
            self._polarities.any(axis=1)[terms.aspects] & (terms.polarities == 0)
        )
        nouns = (terms.starts[indices], terms.stops[indices], terms.aspects[indices])
        words = self._matcher.match_words(tokens)
        pairs = np.empty((len(indices) * (MAX_DISTANCE_BEFORE + MAX_DISTANCE_AFTER), 2), np.int64)
        count = _pair_modifiers(tokens.ids, tokens.gaps, words, self._polarities, *nouns, pairs)
        modified, starts = terms.select(indices[pairs[:count, 0]]), pairs[:count, 1]
        polarities = self._polarities[modified.aspects, words[tokens.ids[starts]]]
        return attrs.evolve(modified, starts=starts, stops=starts + 1, polarities=polarities)


@native_kernel
def _pair_modifiers(
    ids: Ints, gaps: Ints, words: Ints, polarities: Ints,
    starts: Ints, stops: Ints, aspects: Ints, pairs: Ints,
) -> int:  # fmt: skip
    """Write `pairs` of a term and a modifier's token index, and return their count.

    Modifiers before their term come first, and nearer ones before more distant ones.
    """
    count = 0
    for step in range(1, MAX_DISTANCE_BEFORE + MAX_DISTANCE_AFTER + 1):
        is_before = step <= MAX_DISTANCE_BEFORE
        for term in range(len(starts)):
            edge = starts[term] if is_before else stops[term] - 1
            position = edge - step if is_before else edge + step - MAX_DISTANCE_BEFORE
            if (
                0 <= position < len(ids)
                and polarities[aspects[term], words[ids[position]]]
                and not has_break(gaps, min(edge, position), max(edge, position))
            ):
                pairs[count, 0], pairs[count, 1] = term, position
                count += 1
    return count
