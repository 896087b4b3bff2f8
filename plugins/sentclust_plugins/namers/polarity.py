"""The `polarity` namer: which cluster is the negative one, and which the positive."""

import attrs
import numpy as np

from sentclust import Clustering, Floats, Ints, Name, Namer, Vectors, draw_sample_mask, warn
from sentclust_plugins.common.lexicon.coverage import describe_opinion_shortage
from sentclust_plugins.common.lexicon.keywords import (
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    build_sentiment_names,
)
from sentclust_plugins.common.lexicon.language import LanguageCounts
from sentclust_plugins.common.lexicon.matches import LexiconMatches, match_lexicon
from sentclust_plugins.common.lexicon.scores import compute_salience, score_documents
from sentclust_plugins.namers.keywords import Keywords

MAX_SAMPLE_TOKENS = 500_000
MIN_EFFECT_SIZE = 0.3
"""The least gap between the outer clusters' mean scores, in within-cluster standard deviations."""
MIN_Z_SCORE = 2.5
"""The least gap in standard errors."""
MIN_LEANING_SHARE = 0.25
"""The least share of each outer cluster whose score has that cluster's sign."""


@attrs.frozen
class PolarityNamer(Namer):
    """`negative` and `positive`, after any clusterer; keywords if the clusters differ by topic.

    The polarity lexicon scores each document, and the clusters are ordered by their mean score. Of
    three, the middle one is `neutral`, and more than three get keywords. The names are given only
    if the text has opinions in it, the outer means are further apart than 0.3 standard deviations
    and than chance allows, and over a quarter of each outer cluster leans its way. Names that the
    clusterer gave are kept.

    Source: this project.

    Cost: linear in the tokens, of which it reads about 500,000 at most.
    """

    revision = 2

    def name(self, vectors: Vectors, clustering: Clustering, k: int) -> list[Name]:
        if len(clustering.names) == k:
            return [clustering.names[cluster] for cluster in range(k)]
        words = vectors.counts.words
        if words is None or clustering.names or k not in (2, 3):
            return Keywords().name(vectors, clustering, k)
        sample_size = len(words) * MAX_SAMPLE_TOKENS // len(words.ids) + 100
        rows = draw_sample_mask(len(words), sample_size, 0)
        matches, labels = match_lexicon(words.select(rows)), clustering.labels[rows]
        order = None
        if _has_opinions(matches):
            scores = score_documents(matches, matches.weights * compute_salience(matches)).scores
            order = _sort_by_polarity(scores, labels, k)
        if order is None:
            warn("The clusters differ by topic and not by polarity, so they are named by keywords.")
            return Keywords().name(vectors, clustering, k)
        sentiments = np.full(k + 1, -1)  # The last element maps the label -1 to itself.
        sentiments[order] = [NEGATIVE, POSITIVE] if k == 2 else [NEGATIVE, NEUTRAL, POSITIVE]
        names = build_sentiment_names(matches, sentiments[labels], k)
        return [names[sentiment] for sentiment in sentiments[:k]]


def _has_opinions(matches: LexiconMatches) -> bool:
    is_third_language = LanguageCounts.from_matches(matches).is_third_language()
    return not is_third_language and describe_opinion_shortage(matches) is None


def _sort_by_polarity(scores: Floats, labels: Ints, k: int) -> Ints | None:
    """Return the `k` clusters by rising mean of `scores`, or None if they do not differ so."""
    scores, labels = scores[labels >= 0], labels[labels >= 0]
    sizes = np.bincount(labels, minlength=k)
    if not sizes.all():
        return None
    means = np.bincount(labels, scores, k) / sizes
    order = np.argsort(means, kind="stable")
    lowest, highest = order[0], order[-1]
    deviation = (scores - means[labels]).std()
    standard_error = deviation * np.sqrt(1 / sizes[lowest] + 1 / sizes[highest])
    min_gap = max(MIN_EFFECT_SIZE * deviation, MIN_Z_SCORE * standard_error)
    # Two kinds of praise are not a positive and a negative cluster.
    negative_share = (scores[labels == lowest] < 0).mean()
    positive_share = (scores[labels == highest] > 0).mean()
    are_opposed = min(negative_share, positive_share) > MIN_LEANING_SHARE
    return order if are_opposed and means[highest] - means[lowest] > min_gap else None
