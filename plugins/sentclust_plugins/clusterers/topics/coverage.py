"""Detecting documents in a language that a topic model was not fitted on.

A few words of such a document match the model's terms by accident, so its vector is not zero. Its
share of known words is low, however. Those are the model's terms, and the function words that the
training corpus had.
"""

from zlib import crc32

import numpy as np

from sentclust import Bools, Counts, Ints, State, Tokens
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.common.text.wordlists import load_function_words


def fit_coverage(counts: Counts) -> State:
    """Return the state for `find_foreign_rows`. It is empty if `counts` is from a matrix file."""
    if counts.words is None:
        return {}
    word_indices, checksums = _find_function_words(counts.words)
    frequencies = counts.words.frequencies[word_indices]
    matrix = counts.matrix
    df = np.bincount(matrix.indices, minlength=matrix.shape[1])
    # Leave one out: a word that is known only thanks to this document would be unknown in a new
    # one. In a small corpus that is most words.
    is_known = df > df.min(initial=2)
    known_count = (
        is_known @ matrix.sum(axis=0, dtype=np.float64) + frequencies[frequencies > 2].sum()
    )
    coverage = known_count / (counts.lengths.sum() + frequencies.sum())
    return {
        "function_word_checksums": np.sort(checksums[frequencies > 1]),
        "min_coverage": np.array([tuning.MIN_RELATIVE_COVERAGE * coverage]),
    }


def find_foreign_rows(counts: Counts, state: State) -> Bools:
    """Return a mask of the documents in `counts` whose share of known words is too low."""
    if counts.words is None or "min_coverage" not in state:
        return np.zeros(len(counts), bool)
    # One extra known word keeps a short document with a few rare words from failing by chance.
    known_counts = counts.matrix.sum(axis=1) + 1
    is_foreign: Bools = known_counts < state["min_coverage"] * counts.lengths
    if is_foreign.any():  # Function words only raise the share, so the other rows have passed.
        tokens = counts.words.select(is_foreign)
        word_indices, checksums = _find_function_words(tokens)
        known_indices = word_indices[np.isin(checksums, state["function_word_checksums"])]
        running_totals = np.append(0, np.cumsum(np.isin(tokens.ids, known_indices)))
        function_word_counts = np.diff(running_totals[tokens.offsets])
        word_counts = counts.lengths[is_foreign] + function_word_counts
        known_counts = known_counts[is_foreign] + function_word_counts
        is_foreign[is_foreign] = known_counts < state["min_coverage"] * word_counts
    return is_foreign


def _find_function_words(tokens: Tokens) -> tuple[Ints, Ints]:
    """Return the vocabulary index and the CRC-32 of each function word of `tokens`."""
    indices = np.flatnonzero(tokens.match_vocabulary(load_function_words()))
    checksums = [crc32(word.encode()) for word in tokens.vocabulary.gather(indices)]
    return indices, np.array(checksums, np.int64)
