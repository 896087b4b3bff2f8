"""The words and phrases of a lexicon as a trie of arrays, which a kernel can traverse."""

from typing import Any, NamedTuple

import numpy as np

from sentclust import Bools, Floats, Ints

_EDGE_FILTER_SIZE = 1 << 19


class Trie(NamedTuple):
    """Node 0 is any unknown word; then come the words, then phrases and their prefixes."""

    grades: Floats
    """The grade of each node, from -5 to 5."""
    weights: Floats
    """The weight of each node outside any context."""
    roles: Ints
    """The `Role` bits of each node."""
    is_entry: Bools
    """Whether a node is an entry, rather than only a part of one."""
    edge_filter: Bools
    """True at the hash of each edge. Few word pairs are edges, so most need no binary search."""
    edge_offsets: Ints
    """The boundaries of each node's edges in `edge_words`."""
    edge_words: Ints
    """Sorted within a node. The edges lead to the last nodes, in order."""


def build_edges(
    word_ids: Ints, lengths: Ints, first_node: int
) -> tuple[Ints, tuple[Bools, Ints, Ints]]:
    """Return each phrase's node, and the last three fields of `Trie`.

    `word_ids` has the phrases end to end, with `lengths` words each. The nodes from `first_node` on
    are numbered level by level, and within a level by parent and word, so the edges are sorted.
    """
    offsets = np.cumsum(lengths) - lengths
    nodes, node_count = word_ids[offsets], first_node
    edge_keys = [np.empty(0, np.int64)]
    for depth in range(1, lengths.max(initial=0)):
        active = np.flatnonzero(lengths > depth)
        keys = nodes[active] * first_node + word_ids[offsets[active] + depth]
        distinct_keys, ranks = np.unique(keys, return_inverse=True)
        nodes[active] = node_count + ranks
        node_count += len(distinct_keys)
        edge_keys.append(distinct_keys)
    parents, words = np.divmod(np.concatenate(edge_keys), first_node)
    edge_filter = np.zeros(_EDGE_FILTER_SIZE, np.bool_)
    edge_filter[_hash_edge(parents, words)] = True
    edge_offsets = np.append(0, np.cumsum(np.bincount(parents, minlength=node_count)))
    return nodes, (edge_filter, edge_offsets.astype(np.int32), words.astype(np.int32))


def follow_edge(trie: Trie, node: int, word: int) -> int:
    """Return the child of `node` by the node `word`, or 0 if there is none."""
    if not trie.edge_filter[_hash_edge(node, word)]:
        return 0
    edge: int = trie.edge_offsets[node]
    edge_count: int = trie.edge_offsets[node + 1] - edge
    while edge_count > 1:
        half = edge_count >> 1
        edge += half * (trie.edge_words[edge + half] <= word)
        edge_count -= half
    if edge_count and trie.edge_words[edge] == word:
        return len(trie.grades) - len(trie.edge_words) + edge
    return 0


def _hash_edge(node: Any, word: Any) -> Any:
    return (node * 40503 + word) & (_EDGE_FILTER_SIZE - 1)
