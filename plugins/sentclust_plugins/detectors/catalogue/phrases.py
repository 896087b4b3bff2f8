"""Finding words and phrases in columnar tokens, in any inflected form."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from sentclust import Gap, Ints, Tokens, native_kernel, parallel_map, split_row_blocks
from sentclust_plugins.detectors.catalogue.inflection import WordIndex

_BLOCK_TOKENS = 1 << 18
_MASK_BITS = 64


class PhraseMatches(NamedTuple):
    """Non-overlapping matches in text order."""

    phrases: Ints
    starts: Ints
    """Indices into `tokens.ids`."""
    stops: Ints
    segments: Ints


class _Trie(NamedTuple):
    """Node 0 is any unknown word. Then come the words, whose ids are their nodes, then phrases."""

    phrases: Ints
    """The phrase that ends at each node, or -1."""
    edge_offsets: Ints
    """The edges from node n are `edge_offsets[n]:edge_offsets[n + 1]`, sorted by word."""
    edge_words: Ints
    edge_targets: Ints


class _Vocabulary(NamedTuple):
    """What a trie knows about each word of a vocabulary."""

    words: Ints
    """Of shape (n_words, 2): the id as an inflected form, and as an exact form; or 0."""
    masks: Ints
    """Of shape (n_words, 2): Bloom filters of the ids that may follow it, and of its own ids."""
    phrases: Ints
    """The one-word phrase that it is a form of, or -1."""


class PhraseMatcher:
    """Finds `phrases` in the forms that `WordIndex` lists, with these `inflected_words`.

    The longest phrase wins, and an exact form wins over an inflected one.
    """

    def __init__(self, phrases: Sequence[str], inflected_words: Container[str] = ()) -> None:
        words = {"": 0}
        paths = [[words.setdefault(word, len(words)) for word in text.split()] for text in phrases]
        children: dict[tuple[int, int], int] = {}
        last_nodes = []
        for node, *rest in paths:
            for word in rest:
                node = children.setdefault((node, word), len(words) + len(children))
            last_nodes.append(node)
        phrase_by_node = np.full(len(words) + len(children), -1)
        phrase_by_node[last_nodes] = np.arange(len(paths))
        parents, edge_words = np.array(list(children), np.int64).reshape(-1, 2).T
        order = np.lexsort((edge_words, parents))
        edge_offsets = parents[order].searchsorted(np.arange(len(phrase_by_node) + 1))
        self._trie = _Trie(phrase_by_node, edge_offsets, edge_words[order], len(words) + order)
        self._masks = np.zeros((len(phrase_by_node), 2), np.int64)
        self._masks[edge_words, 1] = 1 << edge_words % _MASK_BITS
        np.bitwise_or.at(self._masks[:, 0], parents, self._masks[edge_words, 1])
        self._word_index = WordIndex(words, inflected_words)

    def find_matches(self, tokens: Tokens) -> PhraseMatches:
        """Return the matches in `tokens`. No phrase reaches across punctuation."""
        base, exact = self._word_index.look_up_vocabulary(tokens)
        phrases = self._trie.phrases
        vocabulary = _Vocabulary(
            np.column_stack([base, exact]),
            self._masks.take(base, axis=0) | self._masks.take(exact, axis=0),
            np.where(phrases[exact] >= 0, phrases[exact], phrases[base]).astype(np.int32),
        )

        def match_block(rows: tuple[int, int]) -> Ints:
            buffer = np.empty((4, tokens.offsets[rows[1]] - tokens.offsets[rows[0]]), np.int64)
            queue = np.empty(len(phrases), np.int64)
            text = (tokens.ids, tokens.gaps, tokens.offsets, *rows)
            return buffer[:, : _find_phrases(*text, vocabulary, self._trie, queue, buffer)].copy()

        blocks = split_row_blocks(tokens.offsets, _BLOCK_TOKENS) or [(0, 0)]
        return PhraseMatches(*np.concatenate(parallel_map(match_block, blocks), axis=1))

    def match_words(self, tokens: Tokens) -> Ints:
        """Return the one-word phrase that each word of the vocabulary is a form of, or -1."""
        base, exact = self._word_index.look_up_vocabulary(tokens)
        return np.asarray(self._trie.phrases[np.where(exact > 0, exact, base)])


@native_kernel
def _find_phrases(
    ids: Ints, gaps: Ints, offsets: Ints, first_row: int, last_row: int,
    vocabulary: _Vocabulary, trie: _Trie, queue: Ints, matches: Ints,
) -> int:  # fmt: skip
    """Write the `matches` of some rows, a row per field of `PhraseMatches`; return their count."""
    count = covered_stop = 0
    masks = vocabulary.masks
    for row in range(first_row, last_row):
        end = offsets[row + 1]
        for start in range(offsets[row], end):
            phrase, stop = vocabulary.phrases[ids[start]], start + 1
            if stop < end and masks[ids[start], 0] & masks[ids[stop], 1]:
                phrase, stop = _walk_trie(ids, gaps, start, end, vocabulary.words, trie, queue)
            if phrase >= 0 and stop > covered_stop:
                matches[0, count], matches[1, count] = phrase, start
                matches[2, count], matches[3, count] = stop, row
                count, covered_stop = count + 1, stop
    return count


def _walk_trie(
    ids: Ints, gaps: Ints, start: int, end: int, words: Ints, trie: _Trie, queue: Ints
) -> tuple[int, int]:
    """Return the longest phrase in the tokens from `start` to `end`, or -1, and its stop.

    A token may be a form of two words, so this is a breadth-first search. Exact forms come last in
    each level of `queue`, and so win.
    """
    queue[0], queue[1] = words[ids[start], 0], words[ids[start], 1]
    head, tail, position = 0, 2, start + 1
    phrase, stop = -1, position
    while head < tail:
        level = range(head, tail)
        head = tail
        for index in level:
            if trie.phrases[queue[index]] >= 0:
                phrase, stop = trie.phrases[queue[index]], position
        if position < end and gaps[position] < Gap.CLAUSE:
            for word in words[ids[position]]:
                for index in level:
                    child = _find_child(trie, queue[index], word)
                    if child:
                        queue[tail] = child
                        tail += 1
        position += 1
    return phrase, stop


def _find_child(trie: _Trie, node: int, word: int) -> int:
    """Return the node that follows `node` by `word`, or 0."""
    first, last = trie.edge_offsets[node], trie.edge_offsets[node + 1]
    while first < last:
        middle = (first + last) >> 1
        if trie.edge_words[middle] == word:
            return int(trie.edge_targets[middle])
        first, last = (middle + 1, last) if trie.edge_words[middle] < word else (first, middle)
    return 0
