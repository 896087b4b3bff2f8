"""Deciding which of several neighbouring terms a clause is about."""

from typing import NamedTuple

import attrs
import numpy as np

from sentclust import Bools, Detections, Gap, Ints, Tokens, native_kernel
from sentclust_plugins.common.lexicon.clitics import mask_arabic_words

WEAK_CONFIDENCE = 0.3
"""The confidence of a weak term, and of a locative noun."""
MAX_PREDICATE_DISTANCE = 2
"""The tokens between a noun and an opinion term about it: `room was very dirty`."""

_PREPOSITIONS = ("in", "into", "from", "to", "at", "inside", "outside", "في", "الي", "داخل")
_DETERMINERS = ("the", "our", "my", "your", "a", "their")
_CONJUNCTIONS = ("and", "or", "و")


class _Words(NamedTuple):
    """Masks over a vocabulary."""

    is_preposition: Bools
    is_determiner: Bools
    is_conjunction: Bools
    has_conjunction_prefix: Bools
    is_arabic: Bools


class _Terms(NamedTuple):
    """Terms in text order."""

    starts: Ints
    stops: Ints
    aspects: Ints
    is_polar: Bools
    is_noun: Bools
    """False for a seed, which is never dropped as a noun."""
    is_broad: Bools


def resolve_terms(tokens: Tokens, terms: Detections, is_seed: Bools, is_broad: Bools) -> Detections:
    """Return the `terms`, which are in text order, that their clause is about. Seeds are kept.

    A noun is dropped for the head of its compound (`room price`), and a broad noun for its
    predicate (`the room was dirty`), so one complaint counts once. A weak term or a locative noun
    (`in the room`) is dropped if another term is between the same punctuation. `is_seed` and
    `is_broad` are masks over `terms`.
    """
    words = _Words(
        tokens.match_vocabulary(_PREPOSITIONS),
        tokens.match_vocabulary(_DETERMINERS),
        tokens.match_vocabulary(_CONJUNCTIONS),
        tokens.initials == ord("و"),
        mask_arabic_words(tokens),
    )
    is_polar = terms.polarities != 0
    columns = _Terms(
        terms.starts, terms.stops, terms.aspects, is_polar, ~is_polar & ~is_seed, is_broad
    )
    is_weak, is_dropped = terms.confidences <= WEAK_CONFIDENCE, np.zeros(len(terms), np.bool_)
    _mark_dropped_terms(tokens.ids, tokens.gaps, words, columns, is_weak, is_dropped)
    confidences = np.where(is_weak, WEAK_CONFIDENCE, terms.confidences)
    return attrs.evolve(terms, confidences=confidences).select(~is_dropped)


def has_break(gaps: Ints, first: int, last: int) -> bool:
    """Return whether punctuation separates the tokens at `first` and at `last`, which is later."""
    index = last
    while index > first and gaps[index] < Gap.CLAUSE:
        index -= 1
    return index > first


@native_kernel
def _mark_dropped_terms(
    ids: Ints, gaps: Ints, words: _Words, terms: _Terms, is_weak: Bools, is_dropped: Bools
) -> None:
    """Fill `is_dropped`, and add the locative nouns to `is_weak`."""
    # Since the last punctuation: the first term, and the latest one that is not weak.
    first, left = 0, -1
    for right, start in enumerate(terms.starts):
        if right and has_break(gaps, terms.starts[right - 1], start):
            first, left = right, -1
        if is_weak[right] or (terms.is_noun[right] and _is_locative(ids, gaps, words, start)):
            is_weak[right], is_dropped[right] = True, left >= 0
            continue
        if left < 0:
            for index in range(first, right):
                is_dropped[index] = True
        elif terms.aspects[left] != terms.aspects[right] and not (
            words.has_conjunction_prefix[ids[start]] or words.is_conjunction[ids[start - 1]]
        ):
            _drop_dependent(
                terms, left, right, words.is_arabic[ids[terms.starts[left]]], is_dropped
            )
        left = right


def _is_locative(ids: Ints, gaps: Ints, words: _Words, start: int) -> bool:
    """Return whether the token `start` follows a preposition of place, and perhaps a determiner."""
    if start and gaps[start] < Gap.CLAUSE and words.is_determiner[ids[start - 1]]:
        start -= 1
    return start > 0 and gaps[start] < Gap.CLAUSE and words.is_preposition[ids[start - 1]]


def _drop_dependent(
    terms: _Terms, left: int, right: int, is_arabic: bool, is_dropped: Bools
) -> None:
    """Drop the term `left` or `right` if it is a noun that the other one takes precedence over."""
    distance = terms.starts[right] - terms.stops[left]
    is_compound = distance == 0 and not terms.is_polar[left] and not terms.is_polar[right]
    has_predicate = terms.is_polar[right] and distance <= MAX_PREDICATE_DISTANCE
    has_attribute = terms.is_polar[left] and distance == 0
    # The head of a compound is last in English and first in Arabic.
    if (has_predicate and terms.is_broad[left]) or (is_compound and not is_arabic):
        is_dropped[left] |= terms.is_noun[left]
    if (has_attribute and terms.is_broad[right]) or (is_compound and is_arabic):
        is_dropped[right] |= terms.is_noun[right]
