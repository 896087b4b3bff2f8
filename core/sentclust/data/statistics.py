"""Corpus statistics, for weightings and column filters."""

from functools import cached_property

import attrs
import numpy as np

from sentclust.data.arrays import Bools, Floats, Ints, take_values
from sentclust.data.counts import Counts
from sentclust.runtime.native import native_kernel


@attrs.frozen(eq=False)
class Statistics:
    """Totals and per-term frequencies. A saved model stores those of its training corpus."""

    n_docs: int
    """Documents with at least one token."""
    total_length: float
    """The number of tokens, before any column was dropped."""
    df: Floats
    """For each column, the number of documents that have the term."""
    cf: Floats
    """For each column, the term's count in the corpus."""

    @classmethod
    def from_counts(cls, counts: Counts) -> Statistics:
        totals = np.zeros((len(counts.terms), 2))
        _sum_columns(counts.matrix.indices, counts.matrix.data, totals)
        df, cf = totals.T.copy()
        return cls(int(np.count_nonzero(counts.lengths)), float(counts.lengths.sum()), df, cf)

    def keep(self, columns: Bools) -> Statistics:
        return attrs.evolve(self, df=self.df[columns], cf=self.cf[columns])

    @cached_property
    def idf(self) -> Floats:
        """For each column, `log2(n_docs / df)`."""
        return np.log2(self.n_docs / self.df)


@native_kernel
def _sum_columns(columns: Ints, counts: Floats, totals: Floats) -> None:
    """Add each entry to the document and collection frequency of its column in `totals`."""
    for index in range(len(columns)):
        totals[columns[index], 0] += 1
        totals[columns[index], 1] += counts[index]


@attrs.frozen(eq=False)
class Terms:
    """The inputs of a weighting formula: arrays with one entry per nonzero count, and totals.

    It covers only a block of documents, so a formula must work entry by entry.
    """

    _counts: Counts
    _statistics: Statistics
    _start_row: int
    _stop_row: int

    @cached_property
    def _entries(self) -> slice:
        indptr = self._counts.matrix.indptr
        return slice(indptr[self._start_row], indptr[self._stop_row])

    @cached_property
    def _columns(self) -> Ints:
        return np.asarray(self._counts.matrix.indices[self._entries])

    @cached_property
    def tf(self) -> Floats:
        """The term's count in the document."""
        return np.asarray(self._counts.matrix.data[self._entries], np.float64)

    @cached_property
    def df(self) -> Floats:
        """The number of documents that have the term."""
        return take_values(self._statistics.df, self._columns)

    @cached_property
    def idf(self) -> Floats:
        """`log2(n_docs / df)`."""
        return take_values(self._statistics.idf, self._columns)

    @cached_property
    def cf(self) -> Floats:
        """The term's count in the corpus."""
        return take_values(self._statistics.cf, self._columns)

    @cached_property
    def length(self) -> Floats:
        """The document's length in tokens."""
        sizes = np.diff(self._counts.matrix.indptr[self._start_row : self._stop_row + 1])
        return np.repeat(self._counts.lengths[self._start_row : self._stop_row], sizes)

    @property
    def n_docs(self) -> int:
        """The number of documents in the corpus."""
        return self._statistics.n_docs

    @property
    def total_length(self) -> float:
        """The number of tokens in the corpus."""
        return self._statistics.total_length

    @property
    def mean_length(self) -> float:
        """The mean length of a document."""
        return self.total_length / self.n_docs
