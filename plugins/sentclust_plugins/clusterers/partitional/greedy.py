"""The greedy trials of Zhao and Karypis (2004), which `optimizer=greedy` selects."""

import numpy as np

from sentclust import Ints, Sparse
from sentclust_plugins.clusterers.partitional import tuning
from sentclust_plugins.clusterers.partitional.packing import PackedMatrix
from sentclust_plugins.clusterers.partitional.trials import Trials

# Bounds the dense block of cosines between rows and seeds.
_ROWS_PER_BLOCK = 8192


def run_greedy_trials(
    rows: Sparse,
    packed: PackedMatrix,
    k: int,
    criterion: str,
    trial_count: int,
    rng: np.random.Generator,
) -> Trials:
    """Return `trial_count` trials, each refined greedily under `criterion` from `k` random seeds.

    `rows` is a CSR matrix of unit rows, and `packed` holds the same rows.
    """
    seeds = np.array([rng.choice(rows.shape[0], k, replace=False) for _ in range(trial_count)])
    trials = Trials(packed, assign_to_seeds(rows, seeds), k, criterion)
    return trials.run_greedy_passes(tuning.GREEDY_MAX_PASSES)


def assign_to_seeds(rows: Sparse, seeds: Ints) -> Ints:
    """Return the (n, trials) index of each row's nearest seed by cosine.

    `seeds` (trials, k) are indices into `rows`. A seed always has its own index as its label.
    """
    (trial_count, k), row_count = seeds.shape, rows.shape[0]
    seed_columns = rows[seeds.ravel()].T.tocsr()
    labels = np.empty((row_count, trial_count), np.int32)
    for start in range(0, row_count, _ROWS_PER_BLOCK):
        block = slice(start, start + _ROWS_PER_BLOCK)
        cosines = (rows[block] @ seed_columns).toarray()
        labels[block] = cosines.reshape(-1, trial_count, k).argmax(axis=2)
    labels[seeds, np.arange(trial_count)[:, None]] = np.arange(k)
    return labels
