"""Kernel functions that find the lexicon entries in one document, and measure scopes."""

from typing import Any, NamedTuple

import numpy as np

from sentclust import Bools, Gap, Ints
from sentclust_plugins.common.lexicon.constants import COORDINATOR_DISTANCE
from sentclust_plugins.common.lexicon.roles import SKIPPED_ROLES, Role
from sentclust_plugins.common.lexicon.trie import Trie, follow_edge

type Record = Any
"""An element of a structured array."""
type Records = Any

WORD = np.dtype(
    [(name, np.int32) for name in ("token", "node", "clause", "sentence", "distance")], align=True
)
"""A token that phrases do not skip. `distance` is its start in the units of scopes, which do not
count most function words."""

SPAN = np.dtype(
    [
        # The entry and its position.
        *((name, np.int32) for name in ("node", "roles", "start", "stop", "clause", "sentence")),
        *((name, np.int32) for name in ("start_distance", "stop_distance")),
        ("segment", np.int32),  # It changes at a clause break and after a contrast word.
        ("grade", np.float32),
        # The results of the context rules, as in `LexiconMatches`.
        ("weight", np.float64),
        ("strength", np.float32),
        *((name, np.int32) for name in ("match_start", "match_stop")),
        ("marker", np.int32),  # The index of the span that removes or causes it, or -1.
        *((name, np.bool_) for name in ("is_negated", "is_bare_affliction")),
    ],
    align=True,
)
"""An occurrence of an entry. Its positions are token indices within the document."""


class Document(NamedTuple):
    """The tokens of one document, with the lexicon's view of their vocabulary."""

    ids: Ints
    gaps: Ints
    vocabulary_nodes: Ints
    vocabulary_roles: Ints
    has_negating_clitic: Bools


def find_words(document: Document, words: Records) -> int:
    """Fill `words` from `document`, and return their count. One more element ends the last."""
    word_count = clause = sentence = distance = 0
    for token in range(len(document.ids)):
        word_id, gap = np.uint32(document.ids[token]), document.gaps[token]
        roles = document.vocabulary_roles[word_id]
        clause += gap >= Gap.CLAUSE
        sentence += gap >= Gap.SENTENCE
        word = words[np.uint32(word_count)]
        word["token"], word["node"] = token, document.vocabulary_nodes[word_id]
        word["clause"], word["sentence"], word["distance"] = clause, sentence, distance
        is_kept = roles & SKIPPED_ROLES == 0
        step = COORDINATOR_DISTANCE if roles & Role.COORDINATOR else roles & Role.TRANSPARENT == 0
        distance += is_kept * step
        word_count += is_kept
    end = words[word_count]
    end["clause"], end["sentence"], end["distance"] = clause + 1, sentence, distance
    return word_count


def find_spans(trie: Trie, words: Records, word_count: int, spans: Records) -> int:
    """Fill `spans` with the entries that are not inside a longer one, and return their count.

    No phrase spans two clauses.
    """
    span_count = covered_stop = contrast_count = 0
    for first in range(word_count):
        word = words[first]
        node = entry = word["node"]
        stop, following = (first + 1) * trie.is_entry[node], first + 1
        while words[following]["clause"] == word["clause"]:
            node = follow_edge(trie, node, words[following]["node"])
            if not node:
                break
            following += 1
            if trie.is_entry[node]:
                entry, stop = node, following
        if stop <= covered_stop:
            continue
        span = spans[span_count]
        span["node"], span["roles"], span["grade"] = entry, trie.roles[entry], trie.grades[entry]
        span["weight"] = trie.weights[entry]
        span["start"], span["stop"] = word["token"], words[stop - 1]["token"] + 1
        span["start_distance"], span["stop_distance"] = word["distance"], words[stop]["distance"]
        span["clause"], span["sentence"] = word["clause"], word["sentence"]
        span["segment"] = word["clause"] + contrast_count
        contrast_count += span["roles"] & Role.CONTRAST != 0
        span_count, covered_stop = span_count + 1, stop
    return span_count


def is_in_scope(spans: Records, head: int, index: int, scope: int) -> bool:
    """Return whether span `index` is within `scope` after span `head`, which may be -1."""
    return (
        head >= 0
        and spans[head]["segment"] == spans[index]["segment"]
        and spans[index]["start_distance"] - spans[head]["stop_distance"] < scope
    )


def get_token_roles(document: Document, token: int) -> Any:
    """Return the `Role` bits of the word at the index `token`."""
    return document.vocabulary_roles[document.ids[token]]


def get_gap(document: Document, token: int) -> Any:
    """Return the `Gap` before the index `token`, which may be past the end of `document`."""
    return document.gaps[token] if token < len(document.gaps) else Gap.SENTENCE
