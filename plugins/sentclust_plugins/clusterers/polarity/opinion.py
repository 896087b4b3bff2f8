"""Whether a document gives an opinion at all."""

from functools import cache

import numpy as np

from sentclust import Bools, Floats
from sentclust_plugins.clusterers.polarity import constants
from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid
from sentclust_plugins.common.lexicon.constants import OPINION_STRENGTH
from sentclust_plugins.common.lexicon.coverage import compute_word_counts
from sentclust_plugins.common.lexicon.matches import LexiconMatches, count_words
from sentclust_plugins.common.lexicon.roles import Role
from sentclust_plugins.common.text.spelling import normalize

_SUBJECTIVE_ROLES = Role.BOOSTER | Role.SOFTENER | Role.CONTRAST
_SUBJECTIVE_WORDS = "i me my you your this أنا عندي لي صراحة بصراحة الصراحة والله"
_REPORTING_WORDS = """
    said says told according announced reported spokesman spokeswoman spokesperson officials
    percent mr قال وقال قالت وقالت يقول ويقول تقول وتقول أضاف وأضاف وأضافت أعلن وأعلن أعلنت
    وأعلنت أكد وأكد وأوضح وأشار صرح بحسب وفقا المتحدث
"""
_EM_ITERATIONS = 30


def compute_opinion_logits(matches: LexiconMatches) -> Floats:
    """Return each document's log likelihood ratio of giving an opinion, from its `matches`."""
    tokens = matches.tokens
    is_opinion = (matches.strengths >= OPINION_STRENGTH) & ~matches.is_bare_affliction
    factors = np.where(is_opinion, 1, constants.CUE_EVIDENCE_FACTOR)
    evidence = matches.sum_by_document(np.abs(matches.weights) * factors)
    word_counts = compute_word_counts(tokens)
    is_subjective = (matches.lexicon.roles[matches.vocabulary_nodes] & _SUBJECTIVE_ROLES.value) > 0
    is_subjective |= tokens.match_vocabulary(_split_words(_SUBJECTIVE_WORDS))
    observed = count_words(tokens, is_subjective) + constants.SUBJECTIVE_SMOOTHING
    expected = constants.SUBJECTIVE_RATE * word_counts + constants.SUBJECTIVE_SMOOTHING
    reporting_counts = count_words(tokens, tokens.match_vocabulary(_split_words(_REPORTING_WORDS)))
    return np.asarray(
        constants.OPINION_INTERCEPT
        + constants.EVIDENCE_COEFFICIENT * np.log1p(evidence)
        + constants.LENGTH_COEFFICIENT * np.log(word_counts + constants.LENGTH_OFFSET)
        + constants.SUBJECTIVE_COEFFICIENT * np.log(observed / expected)
        + constants.REPORTING_COEFFICIENT * np.log1p(reporting_counts)
    )


def fit_opinion_prior(logits: Floats) -> float:
    """Return the corpus's log odds of an opinion, by expectation-maximisation over `logits`."""
    low, high = constants.OPINION_PRIOR_RANGE
    prior = low
    for _ in range(_EM_ITERATIONS):
        expected_count = compute_sigmoid(logits + prior).sum()
        odds = (expected_count + 1) / (len(logits) - expected_count + 1)
        prior = float(np.clip(np.log(odds), low, high))
    return prior


def compute_opinion_probabilities(logits: Floats, prior: float, is_supported: Bools) -> Floats:
    """Return the posterior for `logits`, capped where a document has no opinion match."""
    limits = np.where(is_supported, 1, constants.MAX_UNSUPPORTED_PROBABILITY)
    return np.asarray(np.minimum(compute_sigmoid(logits + prior), limits))


@cache
def _split_words(words: str) -> frozenset[str]:
    return frozenset(normalize("\n".join(words.split())).split())
