"""The `lexicon` scorer."""

from collections.abc import Callable
from typing import NamedTuple

import attrs
import numpy as np

from sentclust import Bools, Detections, Floats, Gap, Ints, Scorer, Segments, native_kernel
from sentclust_plugins.scorers.opinions import Opinions, find_opinions

# Chosen on the SemEval restaurant, laptop and Arabic hotel sentences, and on MAMS.
DISTANCE_SCALE = 10.0
"""The distance in tokens at which an opinion's weight for a term halves."""
PUNCTUATION_DISTANCE = 4
"""The tokens that a comma or other break adds to a distance."""
OTHER_TERM_FACTOR = 0.3
"""The factor on an opinion that is clearly nearer to another term."""
NEIGHBOUR_FACTOR = 0.5
"""The factor on the opinions of the adjacent segments."""
REVIEW_WEIGHT = 0.8
"""The weight of a review that is certainly, and only, positive."""
MAX_INDIRECT_LOGIT = 2.5
"""The most that distant opinions and the review can add, so only direct ones make a score sure."""
MIN_EVIDENCE = 1.0
"""The weight of opinions that a clause of a long review needs, not to be a plain statement."""
MIN_CONFIDENCE = 0.5
"""Below this confidence in a term, only direct opinions are evidence."""

_MAX_NEIGHBOUR_WEIGHT = 3
_MAX_TOKEN_DISTANCE = 40
_NEARER_MARGIN = 2
# The words that may stand between a term and an opinion about it.
_LINKS = """
    is are was were be been being feels felt seems seemed looks looked gets got also just still all
    very really so too extremely incredibly absolutely totally pretty quite rather super way a bit
    little slightly somewhat always often simply truly كان كانت جدا مره عندهم فيه لديهم
"""
_CONTRASTS = ("but", "however", "although", "though", "whereas", "yet", "لكن", "ولكن", "بس", "لكنه")


@attrs.frozen
class LexiconScorer(Scorer):
    """The opinions in the clause, weighted by their distance from the term, and those around it.

    An opinion with the lexicon weight w, at d tokens from the term, counts w / (1 + (d / 10)^2).
    With `direct` the sum of those attached to the term (`room was very small`, `awful room`)
    and `distant` the sum of the others,

        indirect = 2.5 tanh((distant + neighbours + review) / 2.5) / (1 + |direct|)
        score = sigmoid(direct + indirect)

    `neighbours` is the opinion of the adjacent clauses, reversed across `but`. `review` is the
    document's own sentiment, which counts less the more mixed the document is. A clause with next
    to no opinion stays neutral, unless it is most of its review.

    Source: this project. Weighting by distance follows Ding, Liu and Yu (2008), A holistic
    lexicon-based approach to opinion mining.

    Cost: linear in the number of tokens.
    """

    is_thread_safe = True

    def score(self, segments: Segments, detections: Detections, document_scores: Floats) -> Floats:
        return self.bind(segments, detections)(document_scores)

    def bind(self, segments: Segments, detections: Detections) -> Callable[[Floats], Floats]:
        opinions, rows = find_opinions(segments, detections), segments.rows[detections.segments]
        direct, distant, evidence = _sum_nearby_opinions(segments, detections, opinions)
        totals = np.bincount(opinions.segments, opinions.weights, len(segments))
        agreements = _measure_agreement(segments, totals)
        neighbours = NEIGHBOUR_FACTOR * _sum_neighbours(segments, totals)[detections.segments]
        lengths = segments.tokens.lengths
        shares = lengths[detections.segments] / np.bincount(segments.rows, lengths).clip(1)[rows]
        # A segment that is a third of its review, or more, needs no evidence of its own.
        evidence = np.where(detections.confidences < MIN_CONFIDENCE, np.abs(direct), evidence)
        has_opinion = evidence >= MIN_EVIDENCE * (1 - 3 * shares)

        def add_reviews(document_scores: Floats) -> Floats:
            reviews = REVIEW_WEIGHT * (2 * document_scores - 1) * agreements
            indirect = np.tanh((distant + (reviews[rows] + neighbours)) / MAX_INDIRECT_LOGIT)
            logits = direct + MAX_INDIRECT_LOGIT * indirect / (1 + np.abs(direct))
            return np.asarray(0.5 + 0.5 * np.tanh(logits * has_opinion / 2))

        return add_reviews


class _Targets(NamedTuple):
    """The token span of each detection, and its nearby opinions: `range(firsts[d], lasts[d])`."""

    starts: Ints
    stops: Ints
    firsts: Ints
    lasts: Ints


def _sum_nearby_opinions(segments: Segments, detections: Detections, opinions: Opinions) -> Floats:
    """Return each detection's sum of direct opinions, of distant ones, and of all their sizes."""
    tokens, has_term = segments.tokens, detections.starts >= 0
    lower, upper = tokens.offsets[detections.segments], tokens.offsets[detections.segments + 1]
    starts = np.where(has_term, detections.starts, lower)
    stops = np.where(has_term, detections.stops, upper)
    firsts = opinions.stops.searchsorted(np.maximum(lower, starts - _MAX_TOKEN_DISTANCE), "right")
    lasts = opinions.stops.searchsorted(np.minimum(upper, stops + _MAX_TOKEN_DISTANCE), "right")
    targets, is_link = (
        _Targets(starts, stops, firsts, lasts),
        tokens.match_vocabulary(_LINKS.split()),
    )
    nearest = np.full(len(opinions.starts), np.iinfo(np.int32).max, np.int32)
    sums = np.zeros((3, len(detections)))
    _add_opinions(tokens.ids, tokens.gaps, is_link, targets, opinions, nearest, *sums)
    return sums


@native_kernel
def _add_opinions(
    ids: Ints, gaps: Ints, is_link: Bools, targets: _Targets, opinions: Opinions,
    nearest: Ints, direct: Floats, distant: Floats, evidence: Floats,
) -> None:  # fmt: skip
    """Fill the sums `direct`, `distant` and `evidence`, and each opinion's `nearest` distance."""
    for is_summing in (False, True):
        for target in range(len(direct)):
            for opinion in range(targets.firsts[target], targets.lasts[target]):
                # The tokens after the earlier span, up to the first one of the later span.
                first = min(targets.stops[target], opinions.stops[opinion])
                last = max(targets.starts[target], opinions.starts[opinion])
                distance = separator_count = 0
                for token in range(first, last + 1):
                    breaks = PUNCTUATION_DISTANCE * (gaps[token] >= Gap.CLAUSE)
                    distance += breaks + 1
                    separator_count += breaks + 1 - is_link[ids[token]]
                nearest[opinion] = min(nearest[opinion], distance)
                if not is_summing:
                    continue
                weight = opinions.weights[opinion] / (1 + (distance / DISTANCE_SCALE) ** 2)
                if distance > nearest[opinion] + _NEARER_MARGIN:
                    weight *= OTHER_TERM_FACTOR
                is_own_cue = opinions.is_cue[opinion] and distance == 0
                if separator_count <= 1 and not is_own_cue:
                    direct[target] += weight
                else:
                    distant[target] += weight
                evidence[target] += abs(weight)


def _measure_agreement(segments: Segments, totals: Floats) -> Floats:
    """Return, per document, 1 if the `totals` of its segments share a sign and 0 if they cancel."""
    signed, absolute = (
        np.bincount(segments.rows, values, segments.document_count)
        for values in (totals, np.abs(totals))
    )
    return np.asarray((np.abs(signed) + 1) / (absolute + 1))


def _sum_neighbours(segments: Segments, totals: Floats) -> Floats:
    """Return the sum of `totals` over the adjacent segments, negated across a contrast."""
    tokens = segments.tokens
    is_contrast = np.zeros(len(segments), np.bool_)
    filled = np.flatnonzero(tokens.lengths)
    is_contrast[filled] = tokens.match_vocabulary(_CONTRASTS)[tokens.ids[tokens.offsets[filled]]]
    links = (segments.rows[1:] == segments.rows[:-1]) * np.where(is_contrast[1:], -1, 1)
    clipped = np.clip(totals, -_MAX_NEIGHBOUR_WEIGHT, _MAX_NEIGHBOUR_WEIGHT)
    sums = np.zeros(len(totals))
    sums[1:] += clipped[:-1] * links
    sums[:-1] += clipped[1:] * links
    return sums
