"""The `ngrams` filter.

An n-gram is identified by its *prefix*, the (n - 1)-gram of its first words, and its last word.
"""

from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import (
    Gap,
    Ints,
    KeyIndex,
    TokenFilter,
    Tokens,
    cache_by_identity,
    count_ids,
    native_kernel,
    parallel_map,
    param,
    split_row_blocks,
    take_strings,
    take_values,
    unique_inverse,
)
from sentclust_plugins.common.text.wordlists import NEGATION_PREFIX, load_negators
from sentclust_plugins.filters.compounds import extend_vocabulary

if TYPE_CHECKING:
    import polars as pl

_MAX_WORD_COUNT = 5
# The sizes of tasks. They affect only speed.
_TOKENS_PER_BLOCK = 1 << 16
_STRINGS_PER_BLOCK = 1 << 16

_NO_NGRAM_KEY = np.zeros(1, np.uint64)
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15


@attrs.frozen
class Ngrams(TokenFilter):
    """Add each sequence of 2 to `n` adjacent words as a term, such as `battery life`.

    Single words are kept. No n-gram crosses a clause or sentence break, or the position of a word
    that an earlier filter dropped. Put this filter last among the token filters.

    Source: Pang, Lee and Vaithyanathan (2002), Thumbs up? Sentiment classification using machine
    learning techniques.

    Cost: one pass over the tokens for each length; up to `n` times as many tokens after it.
    """

    n: int = param(2, "The maximum number of words in a term.", ge=2, le=_MAX_WORD_COUNT)

    is_thread_safe = True

    def apply(self, tokens: Tokens) -> Tokens:
        return self._add_ngrams(tokens)

    def apply_for_frequent(self, tokens: Tokens, min_count: int) -> Tokens:
        # If a word has a space, several rare n-grams may be one frequent term.
        return self._add_ngrams(tokens, min_count=1 if _has_space(tokens) else min_count)

    def apply_for_terms(self, tokens: Tokens, terms: pl.Series) -> Tokens:
        # If a word has a space, the last space of a term may not be where its prefix ends.
        return self._add_ngrams(tokens, None if _has_space(tokens) else terms)

    def _add_ngrams(
        self, tokens: Tokens, model_terms: pl.Series | None = None, min_count: int = 1
    ) -> Tokens:
        """Add the n-grams. Those of `n` words become the placeholder if they will get no column.

        That is if they are not in `model_terms`, when given, or occur under `min_count` times.
        """
        import polars as pl

        # Row i has the id of the n-gram of i + 1 words that ends at each token, or -1.
        ids = np.empty((self.n, len(tokens.ids)), np.int32)
        ids[0], terms, pairs = tokens.ids, tokens.vocabulary, []
        for row in range(1, self.n):
            if model_terms is not None and row == self.n - 1:
                new_terms = _find_model_ngrams(tokens, ids[row - 1], terms, model_terms, ids[row])
            else:
                threshold = min_count if row == self.n - 1 else 1
                pairs.append(_find_ngrams(tokens, ids[row - 1], len(terms), threshold, ids[row]))
                new_terms = _join_pairs(terms, pairs[-1][0], tokens.vocabulary, pairs[-1][1])
            terms = pl.concat([terms, new_terms])
        # A model has its own spellings.
        spellings = _spell_ngrams(tokens, pairs) if model_terms is None else terms
        if min_count > 1:
            placeholder = pl.Series([self.PLACEHOLDER_TERM])
            terms, spellings = (pl.concat([part, placeholder]) for part in (terms, spellings))
        columns = _interleave_ngrams(tokens, ids)
        return extend_vocabulary(tokens, terms, spellings, _has_space(tokens), **columns)


def _has_space(tokens: Tokens) -> bool:
    return " " in "".join(tokens.vocabulary_list)


def _find_ngrams(
    tokens: Tokens, prefix_ids: Ints, first_id: int, min_count: int, ids: Ints
) -> tuple[Ints, Ints]:
    """Extend each prefix by the next token, and return each distinct n-gram's prefix and word.

    `prefix_ids` has the id of the prefix that ends at each token, or -1. `ids` receives the same
    for the n-grams, which are numbered from `first_id` in the order of their prefix and word.
    Those that occur fewer than `min_count` times are not returned, and share the next id.
    """
    word_count = max(len(tokens.vocabulary), 1)
    codes, index = np.arange(first_id, dtype=np.uint64), KeyIndex()
    index.add(_NO_NGRAM_KEY)
    for block in _split_blocks(tokens):
        ids[block] = index.add(_compute_keys(tokens, prefix_ids, block, codes, word_count))[0]
    is_frequent = count_ids(ids, len(index)) >= min_count
    is_frequent[0] = False
    keys, ranks = unique_inverse(index.keys.view(np.int64)[is_frequent])
    new_ids = np.full(len(index), first_id + len(keys), np.int32)
    new_ids[0], new_ids[is_frequent] = -1, first_id + ranks
    _replace_ids(tokens, ids, new_ids)
    return np.divmod(keys - 1, word_count)


def _find_model_ngrams(
    tokens: Tokens, prefix_ids: Ints, terms: pl.Series, model_terms: pl.Series, ids: Ints
) -> pl.Series:
    """Fill `ids` like `_find_ngrams`, and return the new terms, which follow `terms`.

    The n-grams that are not in `model_terms` become one term, so few strings are built.
    """
    index, ngrams = _index_ngrams(model_terms)
    hashes = _hash_strings(terms.to_list())

    def find_block(block: slice) -> None:
        ids[block] = index.find(_compute_keys(tokens, prefix_ids, block, hashes, _HASH_MULTIPLIER))

    parallel_map(find_block, _split_blocks(tokens))
    is_used = count_ids(ids, len(ngrams)) > 0
    is_used[0], is_used[-1] = False, True
    used_ids = np.flatnonzero(is_used)
    new_ids = np.full(len(ngrams), -1, np.int32)
    new_ids[used_ids] = len(terms) + np.arange(len(used_ids))
    _replace_ids(tokens, ids, new_ids)
    return take_strings(ngrams, used_ids)


@cache_by_identity
def _index_ngrams(terms: pl.Series) -> tuple[KeyIndex, pl.Series]:
    """Return an index of the n-grams in `terms`, and the n-gram of each id.

    Id 0 stands for no n-gram, and the last element, which id -1 selects, for an unknown one.
    """
    import polars as pl

    ngrams = terms.filter(terms.str.contains(" ", literal=True))
    words = ngrams.str.split(" ").list.last()
    prefixes = ngrams.str.strip_suffix(" " + words)
    prefix_hashes, word_hashes = (_hash_strings(part.to_list()) for part in (prefixes, words))
    index = KeyIndex()
    index.add(_NO_NGRAM_KEY)
    _, rows = index.add(prefix_hashes * np.uint64(_HASH_MULTIPLIER) + word_hashes + 1)
    unknown = pl.Series([TokenFilter.PLACEHOLDER_TERM])
    return index, pl.concat([unknown, ngrams[rows], unknown], rechunk=True)


def _hash_strings(strings: list[str]) -> Ints:
    # `hash` reads a string's internal bytes, which are the same for `no` and U+6F6E.
    hashes = map(hash, map(str.encode, strings))
    return np.fromiter(hashes, np.int64, len(strings)).view(np.uint64)


def _split_blocks(tokens: Tokens) -> list[slice]:
    """Return slices of the tokens that hold whole documents."""
    row_blocks = split_row_blocks(tokens.offsets, _TOKENS_PER_BLOCK)
    return [slice(tokens.offsets[start], tokens.offsets[stop]) for start, stop in row_blocks]


def _replace_ids(tokens: Tokens, ids: Ints, new_ids: Ints) -> None:
    for block in _split_blocks(tokens):
        ids[block] = take_values(new_ids, ids[block])


def _compute_keys(
    tokens: Tokens, prefix_ids: Ints, block: slice, codes: Ints, multiplier: int
) -> Ints:
    """Return `codes[prefix] * multiplier + codes[word] + 1` for each n-gram in `block`, or 0."""
    keys = np.zeros(block.stop - block.start, np.uint64)
    _fill_keys(prefix_ids[block], tokens.ids[block], tokens.gaps[block], codes, multiplier, keys)
    return keys


@native_kernel
def _fill_keys(
    prefix_ids: Ints, word_ids: Ints, gaps: Ints, codes: Ints, multiplier: int, keys: Ints
) -> None:
    for index in range(1, len(keys)):
        prefix_id = prefix_ids[index - 1]
        key = codes[max(prefix_id, 0)] * np.uint64(multiplier) + codes[np.uint32(word_ids[index])]
        keys[index] = (key + np.uint64(1)) * np.uint64((gaps[index] == Gap.NONE) & (prefix_id >= 0))


def _spell_ngrams(tokens: Tokens, pairs: list[tuple[Ints, Ints]]) -> pl.Series:
    """Return the spellings of the words, then of each length's n-grams, given as `pairs` of ids.

    The `negation` filter spells `not_very` as `not very`, so plain concatenation would spell
    `not_very not_good` as `not very not good`.
    """
    import polars as pl

    spellings, is_marked = tokens.spellings, tokens.vocabulary.str.starts_with(NEGATION_PREFIX)
    without_negator = spellings.str.replace(r"^\S+ ", "").zip_with(is_marked, spellings)
    words = pl.concat([spellings, without_negator], rechunk=True)
    has_negator = is_marked.to_numpy() | tokens.match_vocabulary(load_negators())
    for prefix_ids, word_ids in pairs:
        word_indices = word_ids + len(without_negator) * has_negator[prefix_ids]
        spellings = pl.concat([spellings, _join_pairs(spellings, prefix_ids, words, word_indices)])
        has_negator = np.append(has_negator, has_negator[prefix_ids] | has_negator[word_ids])
    return spellings


def _join_pairs(
    prefixes: pl.Series, prefix_ids: Ints, words: pl.Series, word_ids: Ints
) -> pl.Series:
    """Return `prefixes[prefix_ids] + " " + words[word_ids]`, computed in parallel."""
    import polars as pl

    spaced_prefixes = prefixes + " "

    def join_block(start: int) -> pl.Series:
        block = slice(start, start + _STRINGS_PER_BLOCK)
        return spaced_prefixes[prefix_ids[block]] + words[word_ids[block]]

    # Empty input still gets one block, because pl.concat rejects an empty list.
    block_starts = range(0, len(prefix_ids) + 1, _STRINGS_PER_BLOCK)
    return pl.concat(parallel_map(join_block, block_starts))


def _interleave_ngrams(tokens: Tokens, ngram_ids: Ints) -> dict[str, Ints | None]:
    """Return the arrays of `tokens` with each word followed by the n-grams that end at it."""
    length = sum(np.count_nonzero(row >= 0) for row in ngram_ids)
    # The kernel writes one element past the end.
    ids, gaps = np.empty(length + 1, np.int32), np.empty(length + 1, np.uint8)
    offsets = np.zeros(len(tokens.offsets), np.int64)
    _write_interleaved(ngram_ids, tokens.offsets, tokens.gaps, ids, offsets, gaps)
    tags = None
    if tokens.tags is not None:
        tags = np.zeros(length, np.uint8)
        tags[ids[:-1] < len(tokens.vocabulary)] = tokens.tags
    return {"ids": ids[:-1], "offsets": offsets, "gaps": gaps[:-1], "tags": tags}


@native_kernel
def _write_interleaved(
    ngram_ids: Ints, word_offsets: Ints, word_gaps: Ints, ids: Ints, offsets: Ints, gaps: Ints
) -> None:
    position = np.uint64(0)
    for document in range(len(offsets) - 1):
        start, stop = np.uint64(word_offsets[document]), np.uint64(word_offsets[document + 1])
        for token in range(start, stop):
            # Neighbours in the output are not adjacent in the text, so no gap is Gap.NONE.
            ids[position], gaps[position] = ngram_ids[0, token], max(word_gaps[token], Gap.WORD)
            position += np.uint64(1)
            for row in range(1, min(len(ngram_ids), _MAX_WORD_COUNT)):
                ids[position], gaps[position] = ngram_ids[row, token], Gap.WORD
                position += np.uint64(ngram_ids[row, token] >= 0)
        offsets[document + 1] = position
