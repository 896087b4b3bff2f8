"""A polarity score for each document, from its lexicon matches."""

import attrs
import numpy as np

from sentclust import Floats, Ints, native_kernel
from sentclust_plugins.common.lexicon import constants
from sentclust_plugins.common.lexicon.matches import LexiconMatches


@attrs.frozen(eq=False)
class LexiconScores:
    """One element per document. P is its praise, N its blame and c its smoothing constant."""

    scores: Floats
    """`log((P + c) / (N + c)) / 2`: about 0.4 for a typical positive review."""
    uncertainties: Floats
    """`2c / (2c + P + N)`: 1 without a match, and near 0 with many."""


def compute_salience(matches: LexiconMatches) -> Floats:
    """Return a factor for each of `matches`, from its position and its repetition.

    Writers give their verdict in the first and the last words, and an entry that recurs in a
    document is more likely its subject than its verdict.
    """
    salience = np.empty(len(matches.nodes))
    columns = (matches.document_indices, matches.nodes, matches.starts)
    use_counts = np.zeros(len(matches.lexicon.grades), np.int32)
    _compute_salience(*columns, matches.tokens.offsets, use_counts, salience)
    return salience


@native_kernel
def _compute_salience(
    documents: Ints, nodes: Ints, starts: Ints, offsets: Ints, use_counts: Ints, salience: Floats
) -> None:
    first = 0
    while first < len(nodes):
        document, stop = documents[first], first
        while stop < len(nodes) and documents[stop] == document:
            use_counts[nodes[stop]] += 1
            stop += 1
        length = offsets[document + 1] - offsets[document]
        for index in range(first, stop):
            position = starts[index] - offsets[document]
            opening = constants.OPENING_BONUS * np.exp(-position / constants.OPENING_TOKENS)
            share = position / length
            closing = constants.CLOSING_BONUS * share * share * share
            use_count = np.float64(use_counts[nodes[index]])
            repetition = np.power(use_count, -constants.REPETITION_EXPONENT) if use_count > 1 else 1
            salience[index] = (1 + opening + closing) * repetition
        for index in range(first, stop):
            use_counts[nodes[index]] = 0
        first = stop


def score_documents(matches: LexiconMatches, weights: Floats) -> LexiconScores:
    """Return the score of each document, given a signed weight for each of `matches`."""
    # One word decides a text of two words, but not one of fifty, so c grows with the length.
    smoothing = np.interp(matches.tokens.lengths, *constants.SMOOTHING_BY_LENGTH)
    total = 2 * smoothing + matches.sum_by_document(np.abs(weights))
    scores = np.arctanh(matches.sum_by_document(weights) / total)
    return LexiconScores(scores, 2 * smoothing / total)
