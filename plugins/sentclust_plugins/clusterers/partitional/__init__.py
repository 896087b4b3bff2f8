"""CLUTO's partitional methods: a direct and a bisecting optimizer, each for any criterion.

The modules are:

    methods.py                        the plugins and their parameters
    direct.py, bisecting.py           `cluster_direct` and `cluster_bisecting`, on CSR unit rows
    greedy.py                         the trials of `optimizer=greedy`
    tuning.py                         the tuned constants of both
    search.py                         deduplication, sampling and selection of the best run
    trials.py, kernels.py             incremental refinement of several clusterings at once
    spherical_kernels.py              its faster version for one trial under I2
    sum_kernels.py                    dot products with the cluster sums, and their updates
    packing.py, packing_kernels.py    the row layout that the kernels read
"""

from sentclust_plugins.clusterers.partitional.methods import (
    Bisecting,
    Direct,
    DirectH1,
    DirectI2,
    RbrH1,
    RbrI2,
)

__all__ = ["Bisecting", "Direct", "DirectH1", "DirectI2", "RbrH1", "RbrI2"]
