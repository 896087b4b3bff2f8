"""Upgrading the state of a model that an earlier release saved."""

import numpy as np

from sentclust import State
from sentclust_plugins.clusterers.polarity.constants import OPINION_PRIOR_RANGE


def migrate_state(state: State) -> State:
    """Return `state` with the arrays that format 1 lacks, at values that keep its scores.

    Format 1 used every term, had no subject words, and assumed a corpus of opinions.
    """
    defaults: State = {
        "ignored_terms": np.empty(0, np.int32),
        "entry_keys": np.empty(0, np.int64),
        "entry_multipliers": np.empty(0, np.float32),
        "affliction_multiplier": np.ones(1),
        "opinion_rate": np.zeros(1),
        "default_score": np.zeros(1),
        "opinion_prior": np.array([OPINION_PRIOR_RANGE[1]]),
    }
    return defaults | state
