"""Whether a corpus has enough opinion for the lexicon to judge it."""

import numpy as np

from sentclust import Floats, Tokens
from sentclust_plugins.common.lexicon import constants
from sentclust_plugins.common.lexicon.clitics import mask_arabic_words
from sentclust_plugins.common.lexicon.matches import LexiconMatches, count_words

_MAX_TERSE_TOKENS = 15


def compute_word_counts(tokens: Tokens) -> Floats:
    """Return the length of each document of `tokens`, in the equivalent of English words."""
    arabic_counts = count_words(tokens, mask_arabic_words(tokens))
    return np.asarray(tokens.lengths + (constants.ARABIC_WORD_LENGTH - 1) * arabic_counts)


def compute_opinion_rate(matches: LexiconMatches) -> float:
    """Return the mean, over the documents of `matches`, of the strong opinions per 100 words."""
    strong_counts = matches.sum_by_document(matches.strengths >= constants.VERDICT_STRENGTH)
    return float(100 * np.mean(strong_counts / np.maximum(compute_word_counts(matches.tokens), 1)))


def describe_opinion_shortage(
    matches: LexiconMatches, min_rate: float = constants.MIN_OPINION_RATE
) -> str | None:
    """Return a description if `matches` has fewer than `min_rate` strong opinions per 100 words."""
    rate = compute_opinion_rate(matches)
    strong_count = int(np.count_nonzero(matches.strengths >= constants.VERDICT_STRENGTH))
    sampling_margin = 1 + 1 / np.sqrt(max(strong_count, 1))
    # `good` and `slow` are mild, but one-line reviews may hold little else.
    has_opinion = matches.sum_by_document(matches.strengths >= constants.OPINION_STRENGTH) > 0
    is_terse = np.mean(has_opinion & (matches.tokens.lengths < _MAX_TERSE_TOKENS)) >= 0.5
    if rate * sampling_margin >= min_rate or is_terse:
        return None
    return f"it has next to no opinion in it ({rate:.1f} strong opinions per 100 words)"
