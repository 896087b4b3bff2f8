"""What is estimated about each document, and how that becomes a label and a score."""

import attrs
import numpy as np

from sentclust import Bools, Clustering, Floats, State
from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid
from sentclust_plugins.clusterers.polarity.constants import NEUTRAL_CONFIDENCE
from sentclust_plugins.common.lexicon.keywords import NEGATIVE, NEUTRAL, POSITIVE


@attrs.frozen(eq=False)
class SentimentEstimates:
    """One element per document. A correction replaces these before `build_clustering`."""

    polarity_logits: Floats
    """The log odds of positive against negative, if the document gives an opinion."""
    opinion_probabilities: Floats
    """The probability that it gives an opinion."""
    is_assignable: Bools
    """False for a third language, and for a document without a known word."""


def build_clustering(estimates: SentimentEstimates, state: State) -> Clustering:
    """Return the labels and scores for `estimates`. With `state["k"]` 2, no label is neutral."""
    logits, opinion_probabilities = estimates.polarity_logits, estimates.opinion_probabilities
    has_opinion = opinion_probabilities >= 0.5
    labels = np.where(logits > 0, POSITIVE, NEGATIVE)
    if state["k"][0] == 3:
        labels[~has_opinion] = NEUTRAL
    labels[~estimates.is_assignable] = -1
    confidence = np.where(has_opinion, 1, NEUTRAL_CONFIDENCE)
    scores = 0.5 + confidence * (compute_sigmoid(logits) - 0.5)
    strengths = np.abs(logits) * opinion_probabilities
    # Bounded like other clusterers' cosines, which `SentClust.score` compares it with. A sigmoid
    # would saturate, and tie the strongest examples.
    sided_typicality = strengths / (1 + strengths)
    typicality = np.where(labels == NEUTRAL, -opinion_probabilities, sided_typicality)
    return Clustering(labels, scores, typicality, state)
