"""The evidence that a batch of documents gives under a model, before the corpus's calibration."""

import attrs
import numpy as np

from sentclust import Bools, Floats, Ints, Sparse, State, Vectors, cache_by_identity, search_texts
from sentclust_plugins.clusterers.polarity import constants
from sentclust_plugins.clusterers.polarity.adaptation import apply_adaptation, fit_adaptation
from sentclust_plugins.clusterers.polarity.calibration import Calibration, fit_calibration
from sentclust_plugins.clusterers.polarity.estimates import SentimentEstimates
from sentclust_plugins.clusterers.polarity.features import build_features, fit_features
from sentclust_plugins.clusterers.polarity.opinion import (
    compute_opinion_logits,
    compute_opinion_probabilities,
    fit_opinion_prior,
)
from sentclust_plugins.clusterers.polarity.subjects import (
    find_anchors,
    fit_multipliers,
    get_multipliers,
    sum_verdicts,
)
from sentclust_plugins.common.lexicon.constants import OPINION_STRENGTH
from sentclust_plugins.common.lexicon.language import LanguageCounts
from sentclust_plugins.common.lexicon.lexicon import Lexicon, parse_lexicon
from sentclust_plugins.common.lexicon.matches import LexiconMatches, match_lexicon
from sentclust_plugins.common.lexicon.non_answers import mask_non_answers
from sentclust_plugins.common.lexicon.scores import (
    LexiconScores,
    compute_salience,
    score_documents,
)


@attrs.frozen(eq=False)
class Evidence:
    """Each array has one element per document, which never depends on the other documents."""

    matches: LexiconMatches
    """With the weights of subject words already reduced."""
    language: LanguageCounts
    features: Sparse
    lexicon_scores: LexiconScores
    anchors: Ints
    """1 or -1 for an explicit verdict, and otherwise 0."""
    opinion_logits: Floats
    is_supported: Bools
    """Whether it has an opinion match that is not a subject word."""
    is_non_answer: Bools
    is_unreadable: Bools


def fit_state(vectors: Vectors, lexicon_table: bytes, k: int) -> tuple[Evidence, State]:
    """Fit `k` classes to `vectors` with `lexicon_table`. Return the evidence and the state."""
    state: State = {"lexicon": np.frombuffer(lexicon_table, np.uint8), "k": np.array([k])}
    matches = _match_documents(vectors, state)
    salience = compute_salience(matches)
    features, feature_state = fit_features(vectors)
    state |= feature_state | fit_multipliers(matches, salience)
    evidence = _assemble_evidence(vectors, matches, salience, features, state)
    prior = fit_opinion_prior(evidence.opinion_logits[~evidence.is_unreadable])
    state["opinion_prior"] = np.array([prior])
    rows = evidence.is_supported & ~evidence.is_unreadable
    initial = fit_calibration(evidence.lexicon_scores.scores[rows], evidence.anchors[rows])
    state |= fit_adaptation(features, evidence.lexicon_scores, initial.cut)
    scores = apply_adaptation(features, evidence.lexicon_scores, state)
    calibration = fit_calibration(scores[rows], evidence.anchors[rows])
    state["calibration"] = np.array(attrs.astuple(calibration))
    state["default_score"] = np.array([calibration.middle])
    return evidence, state


def collect_evidence(vectors: Vectors, state: State) -> Evidence:
    """Return the evidence of `vectors` under the fitted `state`."""
    matches = _match_documents(vectors, state)
    features = build_features(vectors, state)
    return _assemble_evidence(vectors, matches, compute_salience(matches), features, state)


def compute_scores(evidence: Evidence, state: State) -> Floats:
    """Return the adapted score of each document of `evidence` under the fitted `state`."""
    scores = apply_adaptation(evidence.features, evidence.lexicon_scores, state)
    # The middle is off 0 by a bias of the matches, which a document without any does not have.
    return np.asarray(scores + state["default_score"][0] * evidence.lexicon_scores.uncertainties**2)


def estimate_sentiment(evidence: Evidence, state: State) -> SentimentEstimates:
    """Return the calibrated estimates for `evidence` under the fitted `state`."""
    opinion_probabilities = compute_opinion_probabilities(
        evidence.opinion_logits, state["opinion_prior"][0], evidence.is_supported
    )
    has_known_word = (evidence.language.familiar > 0) | (np.diff(evidence.features.indptr) > 0)
    return SentimentEstimates(
        Calibration(*state["calibration"]).compute_logits(compute_scores(evidence, state)),
        opinion_probabilities,
        has_known_word & ~evidence.is_unreadable | evidence.is_non_answer,
    )


def _match_documents(vectors: Vectors, state: State) -> LexiconMatches:
    assert vectors.counts.words is not None
    lexicon = _load_lexicon(state["lexicon"])
    return match_lexicon(vectors.counts.words, lexicon, vectors.counts.texts)


@cache_by_identity
def _load_lexicon(table: Ints) -> Lexicon:
    return parse_lexicon(table.tobytes())


def _assemble_evidence(
    vectors: Vectors, matches: LexiconMatches, salience: Floats, features: Sparse, state: State
) -> Evidence:
    texts = vectors.counts.texts
    assert texts is not None
    is_non_answer = mask_non_answers(matches.tokens)
    multipliers = get_multipliers(matches, state) * ~is_non_answer[matches.document_indices]
    is_opinion = matches.strengths >= OPINION_STRENGTH
    # An exclamation mark makes an opinion of a faint cue: `So soft!`, `Not again!`.
    is_opinion |= search_texts(texts, "!")[matches.document_indices]
    is_opinion &= multipliers >= constants.MIN_OPINION_MULTIPLIER
    adjusted = attrs.evolve(matches, weights=matches.weights * multipliers)
    language = LanguageCounts.from_matches(matches)
    return Evidence(
        adjusted,
        language,
        features,
        score_documents(adjusted, adjusted.weights * salience),
        find_anchors(sum_verdicts(adjusted, salience)),
        compute_opinion_logits(matches),
        matches.sum_by_document(is_opinion) > 0,
        is_non_answer,
        language.mask_unreadable() & ~is_non_answer,
    )
