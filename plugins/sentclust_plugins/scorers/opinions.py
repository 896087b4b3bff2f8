"""The opinions in segments: the lexicon's, and those that only the detected terms give."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sentclust import Bools, Detections, Floats, Gap, Ints, Segments, Tokens
from sentclust_plugins.common.lexicon.constants import (
    NEGATION_SCOPE,
    OPINION_STRENGTH,
)
from sentclust_plugins.common.lexicon.matches import LexiconMatches, match_lexicon
from sentclust_plugins.common.lexicon.roles import Role
from sentclust_plugins.common.text.wordlists import load_negators

TERM_WEIGHT = 2.5
"""The weight of a term that is itself an opinion, if the lexicon lacks it."""
NEGATED_TERM_FACTOR = -0.7


class Opinions(NamedTuple):
    """Token spans with a weight: above 0 for praise, below 0 for blame. Sorted by `stops`."""

    segments: Ints
    starts: Ints
    stops: Ints
    weights: Floats
    is_cue: Bools
    """Whether it only leans one way, as `money` and `refund` do."""


def find_opinions(segments: Segments, detections: Detections) -> Opinions:
    """Return the opinions in `segments`. The polar terms of `detections` are among them."""
    tokens = segments.tokens
    matches = match_lexicon(tokens)
    is_negator = tokens.match_vocabulary(load_negators())
    terms = detections.select((detections.polarities != 0) & (detections.starts >= 0))
    terms = terms.select(np.unique(terms.starts, return_index=True)[1])
    terms = terms.select(~_is_in_lexicon(terms, matches))
    factors = np.where(_is_negated(tokens, terms.starts, is_negator), NEGATED_TERM_FACTOR, 1)
    is_cue = (matches.strengths < OPINION_STRENGTH) | matches.has_role(Role.LEAN)
    weights = TERM_WEIGHT * terms.polarities * factors
    parts = (
        (matches.document_indices, matches.starts, matches.stops, matches.weights, is_cue),
        (terms.segments, terms.starts, terms.stops, weights, np.zeros(len(terms), np.bool_)),
    )
    columns: list[NDArray[Any]] = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = np.argsort(columns[2], kind="stable")
    return Opinions(*(column[order] for column in columns))


def _is_in_lexicon(terms: Detections, matches: LexiconMatches) -> Bools:
    """Return the mask of the `terms` that the lexicon has already weighed as opinions.

    That includes its words whose context leaves them no weight: `I hoped it was clean`.
    """
    grades = matches.lexicon.grades[matches.vocabulary_nodes[matches.tokens.ids[terms.starts]]]
    is_graded = (np.abs(grades) >= OPINION_STRENGTH) & (terms.stops == terms.starts + 1)
    is_opinion = matches.strengths >= OPINION_STRENGTH
    following = np.searchsorted(matches.stops[is_opinion], terms.starts, "right")
    starts = np.append(matches.starts[is_opinion], len(matches.tokens.ids))
    return np.asarray(is_graded | (starts[following] < terms.stops))


def _is_negated(tokens: Tokens, starts: Ints, is_negator: Bools) -> Bools:
    """Return the mask of the tokens at `starts` that follow a negator, before any punctuation."""
    indices, is_negated = np.arange(len(starts)), np.zeros(len(starts), np.bool_)
    for distance in range(NEGATION_SCOPE):
        indices = indices[tokens.gaps[starts[indices] - distance] < Gap.CLAUSE.value]
        is_negated[indices] |= is_negator[tokens.ids[starts[indices] - distance - 1]]
    return is_negated
