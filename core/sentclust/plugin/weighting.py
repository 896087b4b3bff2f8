"""The third stage: counts to vectors."""

from typing import ClassVar, Self

import attrs
import numpy as np

from sentclust.data.arrays import Floats, State, build_csr, split_row_blocks
from sentclust.data.counts import Counts
from sentclust.data.statistics import Statistics, Terms
from sentclust.data.vectors import Layout, Vectors
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method
from sentclust.runtime.threads import parallel_map

_BLOCK_ENTRY_COUNT = 1 << 16
"""Nonzero counts per call of `weigh`, so that a formula's temporaries fit the CPU cache."""


@attrs.frozen
class Weighting(Method):
    """Gives each count a weight. Implement `weigh`, or `vectorize` for anything but a formula."""

    kind = "weighting"

    layout: ClassVar[Layout] = "sparse"
    signed: ClassVar[bool] = False
    """Some weights may be negative."""

    def weigh(self, t: Terms) -> Floats:
        """Return the weight of each nonzero count in `t`."""
        raise NotImplementedError("it has no `weigh` method")

    def learn(self, counts: Counts) -> State:
        """Return the state that `vectorize` needs beyond the statistics of training `counts`."""
        return {}

    def vectorize(self, counts: Counts, statistics: Statistics, state: State) -> Vectors:
        """Weight the `counts` of training or new documents, with the training `statistics`."""
        indices, indptr = counts.matrix.indices, counts.matrix.indptr
        weights = np.empty(len(indices), np.float32)

        def weigh_block(row_range: tuple[int, int]) -> None:
            start, stop = row_range
            with np.errstate(all="ignore"):  # The runner reports weights that are not finite.
                terms = Terms(counts, statistics, start, stop)
                weights[indptr[start] : indptr[stop]] = self.weigh(terms)

        parallel_map(weigh_block, split_row_blocks(indptr, _BLOCK_ENTRY_COUNT))
        return Vectors(build_csr(weights, indices, indptr, len(counts.terms)), counts)

    @classmethod
    @hookimpl
    def sentclust_weighting(cls) -> type[Self]:
        return cls
