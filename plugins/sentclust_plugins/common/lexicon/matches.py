"""The lexicon entries that occur in documents, each with its weight in context."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import attrs
import numpy as np

from sentclust import (
    Bools,
    Floats,
    Ints,
    Tokens,
    native_kernel,
    parallel_map,
    search_texts,
    split_row_blocks,
    take_values,
)
from sentclust_plugins.common.lexicon.afflictions import (
    apply_outcomes,
    find_leading_markers,
    mark_bare_afflictions,
)
from sentclust_plugins.common.lexicon.constants import VERDICT_STRENGTH
from sentclust_plugins.common.lexicon.context import (
    apply_contrast,
    apply_negation,
    apply_unasserted_scopes,
)
from sentclust_plugins.common.lexicon.lexicon import Lexicon, load_default_lexicon
from sentclust_plugins.common.lexicon.roles import Role
from sentclust_plugins.common.lexicon.spans import (
    SPAN,
    WORD,
    Document,
    Records,
    find_spans,
    find_words,
)
from sentclust_plugins.common.lexicon.trie import Trie

if TYPE_CHECKING:
    import polars as pl

_BLOCK_TOKENS = 1 << 17
_FINAL_QUESTION_MARK = r"[?؟](?:!|[^\S\x1c-\x1f])*$"  # Only `re` counts those controls as spaces.


@attrs.frozen(eq=False, slots=False)
class LexiconMatches:
    """Occurrences of lexicon entries in text order, without those whose weight is 0.

    Each array after `vocabulary_nodes` has one element per occurrence.
    """

    tokens: Tokens
    lexicon: Lexicon
    vocabulary_nodes: Ints
    """The node of each word of `tokens.vocabulary`."""
    document_indices: Ints
    nodes: Ints
    starts: Ints
    """Index in `tokens.ids` of the first token, which is the negator if there is one."""
    stops: Ints
    """Index in `tokens.ids` after the last token."""
    weights: Floats
    """The grade after the context rules: above 0 for praise and below 0 for blame."""
    strengths: Floats
    """The absolute grade, from 1 for a faint cue to 5. An opinion has 2 or more."""
    is_bare_affliction: Bools
    """Whether it is an affliction that is only mentioned: not negated, removed or caused."""

    def sum_by_document(self, values: Floats | Bools) -> Floats:
        """Return each document's sum of `values`, which has one element per occurrence."""
        return np.bincount(self.document_indices, values, len(self.tokens)).astype(np.float64)

    @cached_property
    def is_verdict(self) -> Bools:
        """A mask of the strong occurrences that cannot be a domain's subject."""
        is_subject = self.is_bare_affliction | self.has_role(Role.AFFLICTION)
        return (self.strengths >= VERDICT_STRENGTH) & ~is_subject

    def has_role(self, role: Role) -> Bools:
        """Return a mask of the occurrences whose entry has any bit of `role`."""
        return (take_values(self.lexicon.roles, self.nodes) & role.value) > 0


def match_lexicon(
    tokens: Tokens, lexicon: Lexicon | None = None, texts: pl.Series | None = None
) -> LexiconMatches:
    """Return the entries of `lexicon`, by default the shipped one, in the unfiltered `tokens`.

    Tokens hold no punctuation, so give the documents' `texts` for a final question mark to count.
    A document's matches never depend on the other documents.
    """
    lexicon = lexicon or load_default_lexicon()
    nodes, has_negating_clitic = lexicon.look_up_vocabulary(tokens)
    corpus = Document(tokens.ids, tokens.gaps, nodes, lexicon.roles[nodes], has_negating_clitic)
    is_question = np.zeros(len(tokens), np.bool_)
    if texts is not None:
        is_question = search_texts(texts, _FINAL_QUESTION_MARK)

    def match_block(rows: tuple[int, int]) -> list[Ints | Floats | Bools]:
        offsets = tokens.offsets[rows[0] : rows[1] + 1]
        buffer_size = np.diff(offsets).max(initial=0) + 1
        buffers = np.empty(buffer_size, WORD), np.empty(buffer_size, SPAN)
        columns = _Columns(*(np.empty(offsets[-1] - offsets[0], dtype) for dtype in _COLUMN_DTYPES))
        count = _match_documents(
            lexicon.trie, corpus, tokens.offsets, is_question, *rows, *buffers, columns
        )
        return [column[:count].copy() for column in columns]

    blocks = parallel_map(match_block, split_row_blocks(tokens.offsets, _BLOCK_TOKENS) or [(0, 0)])
    return LexiconMatches(tokens, lexicon, nodes, *map(np.concatenate, zip(*blocks, strict=True)))


class _Columns(NamedTuple):
    """The arrays of `LexiconMatches` that have one element per occurrence."""

    document_indices: Ints
    nodes: Ints
    starts: Ints
    stops: Ints
    weights: Floats
    strengths: Floats
    is_bare_affliction: Bools


_COLUMN_DTYPES = (np.int64, np.int32, np.int64, np.int64, np.float64, np.float32, np.bool_)


@native_kernel
def _match_documents(
    trie: Trie,
    corpus: Document,
    offsets: Ints,
    is_question: Bools,
    start_row: int,
    stop_row: int,
    words: Records,
    span_buffer: Records,
    output: _Columns,
) -> int:
    """Write the matches in the rows from `start_row` to `stop_row`, and return their count."""
    count = 0
    for row in range(start_row, stop_row):
        start, stop = offsets[row], offsets[row + 1]
        ids, gaps, nodes, roles, has_negating_clitic = corpus
        document = Document(ids[start:stop], gaps[start:stop], nodes, roles, has_negating_clitic)
        word_count = find_words(document, words)
        spans = span_buffer[: find_spans(trie, words, word_count, span_buffer)]
        apply_negation(document, spans)
        mark_bare_afflictions(spans)
        find_leading_markers(spans)
        apply_outcomes(document, spans)
        last_clause = words[word_count]["clause"] - 1
        apply_unasserted_scopes(document, spans, last_clause if is_question[row] else -1)
        apply_contrast(spans)
        for span in spans:
            output.document_indices[count], output.nodes[count] = row, span["node"]
            output.starts[count] = start + span["match_start"]
            output.stops[count] = start + span["match_stop"]
            output.weights[count], output.strengths[count] = span["weight"], span["strength"]
            output.is_bare_affliction[count] = span["is_bare_affliction"]
            count += span["weight"] != 0
    return count


def count_words(tokens: Tokens, vocabulary_mask: Bools) -> Ints:
    """Return how many of each document's `tokens` are words in `vocabulary_mask`."""
    counts = np.zeros(len(tokens), np.int64)
    if vocabulary_mask.any():
        _count_words(tokens.ids, tokens.offsets, vocabulary_mask, counts)
    return counts


@native_kernel
def _count_words(ids: Ints, offsets: Ints, vocabulary_mask: Bools, counts: Ints) -> None:
    for row in range(len(counts)):
        count = 0
        for word_id in ids[offsets[row] : offsets[row + 1]]:
            count += vocabulary_mask[np.uint32(word_id)]
        counts[row] = count
