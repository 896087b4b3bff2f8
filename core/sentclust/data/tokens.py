"""The words of many documents, stored in columns, so that per-word work is done once per type."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import attrs
import numpy as np
from numpy.typing import NDArray

from sentclust.data.arrays import Bools, Ints, count_ids, take_values
from sentclust.data.lookup import cache_by_identity
from sentclust.data.strings import argsort_rows, take_strings
from sentclust.runtime.native import native_kernel

if TYPE_CHECKING:
    import polars as pl

_QUERY_COST_WORDS = 5_000
"""Python looks up this many words in the time that a polars query takes to start."""

type Stemmer = Callable[[list[str]], list[str]]


class Gap(IntEnum):
    """The strongest break between a token and the one before it."""

    NONE = 0
    WORD = 1
    """A filter removed something."""
    CLAUSE = 2
    SENTENCE = 3
    """Also before a document's first token."""


class Tag(IntEnum):
    """The parts of speech of Universal Dependencies."""

    X, ADJ, ADP, ADV, AUX, CCONJ, DET, INTJ, NOUN = range(9)
    NUM, PART, PRON, PROPN, PUNCT, SCONJ, SYM, VERB = range(9, 17)


@attrs.frozen(eq=False)
class Tokens:
    """Document d is the words `vocabulary[ids[offsets[d]:offsets[d + 1]]]`."""

    vocabulary: pl.Series
    """Distinct words. Some may be unused."""
    spellings: pl.Series
    """For each word, the most frequent written form."""
    ids: Ints
    """int32, one per token."""
    offsets: Ints
    """int64, one more than there are documents."""
    gaps: Ints
    """uint8, a `Gap` per token."""
    tags: Ints | None = None
    """uint8, a `Tag` per token, if a method asked for them."""
    stemmers: tuple[Stemmer, ...] = ()
    """The stemmers applied so far, so that a word list can be stemmed in the same way."""

    def __attrs_post_init__(self) -> None:
        # Kernels index with these arrays unchecked.
        for name, dtype in (("ids", np.int32), ("offsets", np.int64), ("gaps", np.uint8)):
            object.__setattr__(self, name, np.ascontiguousarray(getattr(self, name), dtype))
        ids, offsets = self.ids, self.offsets
        if (
            offsets[0]
            or not offsets[-1] == len(ids) == len(self.gaps)
            or self.lengths.min(initial=0) < 0
        ):
            raise ValueError(
                f"offsets must rise from 0 to len(ids) == len(gaps); got offsets from {offsets[0]} "
                f"to {offsets[-1]}, {len(ids)} ids and {len(self.gaps)} gaps"
            )
        if len(ids) and ids.view(np.uint32).max() >= len(self.vocabulary):
            raise ValueError(
                f"ids must be in [0, {len(self.vocabulary)}); got {ids.min()} to {ids.max()}"
            )

    @classmethod
    def from_lists(cls, documents: Iterable[Sequence[str]]) -> Tokens:
        """Build tokens from the word list of each of `documents`, treated as one sentence."""
        import polars as pl

        index: dict[str, int] = {}
        ids: list[int] = []
        ends = [0]
        for words in documents:
            ids.extend([index.setdefault(word, len(index)) for word in words])
            ends.append(len(ids))
        gaps = np.zeros(len(ids) + 1, np.uint8)
        gaps[ends] = Gap.SENTENCE
        vocabulary = pl.Series(list(index), dtype=pl.String)
        return cls(
            vocabulary, vocabulary, np.array(ids, np.int32), np.array(ends, np.int64), gaps[:-1]
        )

    def to_lists(self) -> list[list[str]]:
        """Return a word list per document. This is slow: for tests and for a few documents."""
        words = self.vocabulary[self.ids].to_list()
        return [words[start:stop] for start, stop in pairwise(self.offsets)]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        """Tokens per document."""
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def vocabulary_list(self) -> list[str]:
        """`vocabulary` as a list, which must not be mutated."""
        return _list_words(self.vocabulary)

    @cached_property
    def initials(self) -> Ints:
        """The code point of the first character of each word of the vocabulary."""
        return np.array(self.vocabulary_list, "U1").view(np.uint32)

    @cached_property
    def frequencies(self) -> Ints:
        """Occurrences of each word of the vocabulary."""
        return count_ids(self.ids, len(self.vocabulary))

    def expand_to_tokens[S: np.generic](self, values: NDArray[S]) -> NDArray[S]:
        """Return `values[self.ids]` for `values` over the vocabulary."""
        return take_values(values, self.ids) if values.dtype.kind in "biu" else values[self.ids]

    def rename(self, words: pl.Series | Sequence[str], priorities: Ints | None = None) -> Tokens:
        """Replace vocabulary entry i with `words[i]`, merging the entries that become equal.

        The new vocabulary is sorted and has no unused word. A merged word takes the spelling of
        the entry with the highest of `priorities` (default: frequency), which is 0 only if unused.
        """
        import polars as pl

        priorities = self.frequencies if priorities is None else priorities
        renamed = pl.Series(words, dtype=pl.String)
        order = argsort_rows(renamed, pl.Series(-priorities), self.spellings)
        order = order[priorities[order] > 0]
        ordered, is_first = take_strings(renamed, order), np.ones(len(order), np.bool_)
        is_first[1:] = (ordered.slice(1) != ordered.slice(0, max(len(order) - 1, 0))).to_numpy()
        new_id = np.zeros(len(renamed), np.int32)
        new_id[order] = np.cumsum(is_first) - 1
        return attrs.evolve(
            self,
            vocabulary=take_strings(renamed, order[is_first]),
            spellings=take_strings(self.spellings, order[is_first]),
            ids=self.expand_to_tokens(new_id),
        )

    def apply_stemmer(self, stemmer: Stemmer) -> Tokens:
        """`rename` each word to its stem, and record `stemmer` for `match_vocabulary`."""
        words = self.vocabulary_list
        stems = stemmer(words)
        renamed = self if stems == words else self.rename(stems)
        return attrs.evolve(renamed, stemmers=(*self.stemmers, stemmer))

    def match_vocabulary(self, words: Iterable[str]) -> Bools:
        """Return a mask of the vocabulary entries that are in `words`, stemmed like them."""
        stems = _apply_stemmers(frozenset(words), self.stemmers)
        if len(self.vocabulary) < 10 * len(stems) + _QUERY_COST_WORDS:
            return np.fromiter(map(stems.__contains__, self.vocabulary_list), bool)
        return self.vocabulary.is_in(list(stems)).to_numpy()

    def keep(self, tokens: Bools) -> Tokens:
        """Keep the tokens where the mask `tokens` is true, propagating the others' gaps."""
        if tokens.shape != self.ids.shape:
            raise ValueError(f"the mask must have shape {self.ids.shape}; got {tokens.shape}")
        # The kernel writes one element past the end.
        length, offsets = np.count_nonzero(tokens) + 1, np.zeros_like(self.offsets)
        ids, gaps = np.empty(length, np.int32), np.empty(length, np.uint8)
        is_kept = tokens.astype(np.bool_, copy=False)
        _compress_tokens(is_kept, self.ids, self.offsets, self.gaps, ids, offsets, gaps)
        tags = None if self.tags is None else self.tags[tokens]
        return attrs.evolve(self, ids=ids[:-1], offsets=offsets, gaps=gaps[:-1], tags=tags)

    def without(self, words: Iterable[str]) -> Tokens:
        """Return the tokens that are not in `words`."""
        return self.keep(self.expand_to_tokens(~self.match_vocabulary(words)))

    def select(self, rows: Bools) -> Tokens:
        """Return the documents where the mask `rows` is true."""
        lengths = self.lengths
        tokens = np.repeat(rows, lengths)
        return attrs.evolve(
            self,
            ids=self.ids[tokens],
            offsets=np.append(0, np.cumsum(lengths[rows])),
            gaps=self.gaps[tokens],
            tags=None if self.tags is None else self.tags[tokens],
        )


@cache_by_identity
def _list_words(vocabulary: pl.Series) -> list[str]:
    return vocabulary.to_list()


@native_kernel
def _compress_tokens(
    is_kept: Bools,
    ids: Ints,
    offsets: Ints,
    gaps: Ints,
    kept_ids: Ints,
    kept_offsets: Ints,
    kept_gaps: Ints,
) -> None:
    """Write the kept tokens, each with the strongest gap since the previous kept one."""
    count = gap = 0
    for document in range(len(offsets) - 1):
        for token in range(offsets[document], offsets[document + 1]):
            gap = max(gap, gaps[token])
            kept_ids[count], kept_gaps[count] = ids[token], gap
            count += is_kept[token]
            gap = max(gap, Gap.WORD) * (1 - is_kept[token])
        kept_offsets[document + 1] = count


@lru_cache(maxsize=32)
def _apply_stemmers(words: frozenset[str], stemmers: tuple[Stemmer, ...]) -> frozenset[str]:
    for stemmer in stemmers:
        words = frozenset(stemmer(list(words)))
    return words
