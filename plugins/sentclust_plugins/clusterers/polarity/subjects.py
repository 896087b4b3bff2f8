"""Separating a domain's subject words from its verdicts.

Verdicts (`highly recommend`, `useless`) mean the same in every domain, so they label some documents
without supervision. Any other entry is a subject word to the extent that those with a positive
verdict use it as often as those with a negative one: `pain` in drug reviews, `dead` in war games.
"""

import numpy as np

from sentclust import Floats, Ints, KeyIndex, State, cache_by_identity, unique_inverse
from sentclust_plugins.clusterers.polarity import constants
from sentclust_plugins.common.lexicon.matches import LexiconMatches


def sum_verdicts(matches: LexiconMatches, salience: Floats) -> Floats:
    """Return each document's net weight of verdicts, with `salience` as a factor for each match."""
    return matches.sum_by_document(matches.weights * salience * matches.is_verdict)


def find_anchors(verdict_totals: Floats) -> Ints:
    """Return 1 or -1 for each of `verdict_totals` that is a clear verdict, and otherwise 0."""
    is_clear = np.abs(verdict_totals) > constants.MIN_VERDICT_WEIGHT
    return np.asarray(np.sign(verdict_totals) * is_clear, np.int64)


def fit_multipliers(matches: LexiconMatches, salience: Floats) -> State:
    """Return the state from which `get_multipliers` gives a factor for each match."""
    soft_labels = np.tanh(sum_verdicts(matches, salience) / constants.VERDICT_SCALE)
    affliction_multiplier = _fit_affliction_multiplier(matches, np.maximum(soft_labels, 0))
    is_adjustable = ~matches.is_verdict
    keys, groups = unique_inverse(_compute_keys(matches)[is_adjustable])
    documents = matches.document_indices[is_adjustable]
    use_counts = np.bincount(groups)
    mean_weights = np.bincount(groups, matches.weights[is_adjustable]) / use_counts
    priors = np.where(keys % 4 == _BARE_NEGATIVE, affliction_multiplier, 1)
    positive, negative = (
        np.bincount(groups, salience[is_adjustable] * np.maximum(sign * soft_labels, 0)[documents])
        for sign in (1, -1)
    )
    multipliers = _update_multipliers(priors, mean_weights, positive, negative)
    # An entry that one document uses gets no weight of its own, so a model does not reveal it.
    first_documents = np.zeros(len(keys), np.int64)
    first_documents[groups] = documents
    is_shared = np.bincount(groups, documents != first_documents[groups]) > 0
    return {
        "entry_keys": keys[is_shared],
        "entry_multipliers": multipliers[is_shared].astype(np.float32),
        "affliction_multiplier": np.array([affliction_multiplier]),
    }


def get_multipliers(matches: LexiconMatches, state: State) -> Floats:
    """Return the factor that `state` has for each of `matches`: near 0 for a subject word."""
    keys = _compute_keys(matches)
    indices = _index_keys(state["entry_keys"]).find(keys)
    multipliers = np.where(keys & 3 == _BARE_NEGATIVE, state["affliction_multiplier"][0], 1)
    multipliers[indices >= 0] = state["entry_multipliers"][indices[indices >= 0]]
    return np.where(matches.is_verdict, 1, multipliers)


@cache_by_identity
def _index_keys(keys: Ints) -> KeyIndex:
    index = KeyIndex()
    index.add(keys.astype(np.int64))
    return index


_BARE_NEGATIVE = 2
"""The remainder, modulo 4, of the key of a bare affliction with a negative weight."""


def _compute_keys(matches: LexiconMatches) -> Ints:
    """Return a key for each of `matches` from its entry, whether it is bare, and its sign."""
    keys = 4 * matches.nodes.astype(np.int64) + 2 * matches.is_bare_affliction
    return np.asarray(keys + (matches.weights > 0))


def _fit_affliction_multiplier(matches: LexiconMatches, positive_labels: Floats) -> float:
    """Return the prior multiplier of bare afflictions, from their rate in positive documents."""
    baseline = constants.BASELINE_AFFLICTION_RATE
    uses = (matches.sum_by_document(matches.is_bare_affliction) * positive_labels).sum()
    token_count = (matches.tokens.lengths * positive_labels).sum()
    rate = (uses + baseline * constants.BASELINE_TOKENS) / (token_count + constants.BASELINE_TOKENS)
    return min(1.0, float(baseline / rate) ** 2)


def _update_multipliers(
    priors: Floats, mean_weights: Floats, positive: Floats, negative: Floats
) -> Floats:
    """Return each entry's posterior multiplier, by one Newton step of a binomial model.

    `positive` and `negative` are its uses in documents with those verdicts. `priors` times
    `mean_weights` gives the expected log ratio of its two rates.
    """
    unit_log_ratios = constants.LOG_RATIO_PER_WEIGHT * mean_weights
    base_log_odds = np.log((positive.sum() + 1) / (negative.sum() + 1))
    expected = 1 / (1 + np.exp(-base_log_odds - priors * unit_log_ratios))
    gradients = positive - (positive + negative) * expected
    curvatures = (positive + negative) * expected * (1 - expected) + constants.LOG_RATIO_SD**-2
    multipliers = priors + gradients / curvatures / unit_log_ratios
    return np.asarray(np.clip(multipliers, 0, constants.MAX_MULTIPLIER))
