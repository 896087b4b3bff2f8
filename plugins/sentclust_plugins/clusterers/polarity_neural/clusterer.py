"""The `polarity-neural` clusterer."""

import attrs
import numpy as np

from sentclust import Floats, Ints, State, Task, Vectors, draw_sample_mask, param, warn
from sentclust_plugins.clusterers.polarity import Polarity
from sentclust_plugins.clusterers.polarity.calibration import (
    Calibration,
    compute_sigmoid,
    fit_calibration,
)
from sentclust_plugins.clusterers.polarity.estimates import SentimentEstimates
from sentclust_plugins.clusterers.polarity.evidence import Evidence, estimate_sentiment
from sentclust_plugins.clusterers.polarity_neural import constants
from sentclust_plugins.clusterers.polarity_neural.scorer import BlendedScorer
from sentclust_plugins.common.embeddings.choice import UsesEncoders


@attrs.frozen
class NeuralPolarity(UsesEncoders, Polarity):
    """The outcomes of `polarity`, with the help of a sentence encoder (extra `neural`).

    An encoder, chosen by each document's script, maps pairs of praising and blaming phrases to
    vectors. Their mean difference is an axis a. With x the document's vector, n its words and s its
    score under `polarity`,

        e = 0.8 tanh(3 max(n / 170, 1)^0.4 (a.x / a.a + b))
        score = w e + (1 - w) s

    where b is 0.015 for English and 0 for Arabic, and w is 0.7 for English and 0.25 for Arabic or
    where emoji or `--words` decide. A ridge regression turns a towards the corpus's own two
    sides. The blended scores are calibrated as in `polarity`, around their own zero. A second
    axis, from neutral phrases to the pairs, helps to find the documents with no opinion. Of a large
    corpus it encodes a random sample, which sets the cut for both the blend and s, and the
    documents whose s is most in doubt. The others are scored by s alone.

    Source: this project. The default encoders were not trained on sentiment labels.

    Cost: linear in the length of the text that is encoded.
    """

    share: float = param(0.125, "The share of a large corpus's text to encode.", gt=0, le=1)

    def fit_estimates(
        self, vectors: Vectors, evidence: Evidence, state: State, task: Task
    ) -> tuple[SentimentEstimates, State]:
        scorer = BlendedScorer(self, vectors, evidence, state)
        lengths = evidence.matches.tokens.lengths
        share = max(self.share, _count_budget_rows(lengths.mean()) / len(vectors))
        sample = evidence.is_supported & ~evidence.is_unreadable
        if share < 1:
            size = round(constants.SAMPLE_SHARE * share * len(vectors))
            size = min(size, constants.MIN_ENCODED_ROWS)
            sample[sample] = draw_sample_mask(int(sample.sum()), size, task.seed)
        scorer.encode_rows(sample)
        axis_correction = scorer.correct_axis(_calibrate_blend(scorer.blended_scores[sample]).cut)
        blended = _calibrate_blend(scorer.blended_scores[sample])
        lexical = Calibration(*state["calibration"])
        cut, max_margin = lexical.cut, np.inf
        if share < 1:
            probabilities = compute_sigmoid(blended.compute_logits(scorer.blended_scores[sample]))
            cut = _match_cut(lexical, scorer.lexicon_scores[sample], float(probabilities.sum()))
            budget = share * lengths.sum() - lengths[sample].sum()
            max_margin = _find_max_margin(scorer.compute_margins(cut), lengths * ~sample, budget)
            warn(
                f"The encoder read a sample and the doubtful documents, {share:.0%} of the text; "
                "--cluster polarity-neural:share=1 reads it all."
            )
        state = state | {
            "calibration": np.array(attrs.astuple(blended)),
            "axis_correction": axis_correction,
            "triage": np.array([cut, lexical.slope / blended.slope, max_margin]),
        }
        estimates = _estimate_with_encoder(scorer, evidence, state)
        return estimates, state | self.record_encoders(scorer.used_encoders)

    def compute_estimates(
        self, vectors: Vectors, evidence: Evidence, state: State
    ) -> SentimentEstimates:
        scorer = BlendedScorer(self, vectors, evidence, state)
        return _estimate_with_encoder(scorer, evidence, state)


def _calibrate_blend(scores: Floats) -> Calibration:
    """Return the calibration of the blended `scores`, centred on the encoder's own zero."""
    is_anchor = np.abs(scores) > constants.MIN_ANCHOR_SCORE
    return fit_calibration(scores, np.sign(scores).astype(np.int64) * is_anchor)


def _estimate_with_encoder(
    scorer: BlendedScorer, evidence: Evidence, state: State
) -> SentimentEstimates:
    """Return the estimates under `state`, encoding the rows that the lexicon leaves in doubt."""
    lexical_cut, slope_ratio, max_margin = state["triage"]
    calibration = Calibration(*state["calibration"])
    is_doubtful = scorer.compute_margins(lexical_cut) < max_margin
    scorer.encode_rows(is_doubtful)
    logits = np.where(
        is_doubtful,
        calibration.compute_logits(scorer.blended_scores),
        slope_ratio * calibration.slope * (scorer.lexicon_scores - lexical_cut),
    )
    lexical = estimate_sentiment(evidence, state)
    opinion_probabilities = np.where(
        is_doubtful, scorer.compute_opinion_probabilities(), lexical.opinion_probabilities
    )
    # The encoder may find an opinion in words that the lexicon and the corpus do not know.
    is_assignable = lexical.is_assignable | (opinion_probabilities >= 0.5) & ~evidence.is_unreadable
    return SentimentEstimates(logits, opinion_probabilities, is_assignable)


def _count_budget_rows(mean_length: float) -> float:
    """Return how many documents of `mean_length` tokens are encoded whatever `share` is."""
    row_count = constants.BUDGET_WORDS / mean_length
    return min(max(row_count, constants.MIN_ENCODED_ROWS), constants.MAX_BUDGET_ROWS)


def _match_cut(calibration: Calibration, scores: Floats, positive_count: float) -> float:
    """Return the cut at which the probabilities of `scores` sum to `positive_count`."""
    cuts = np.linspace(0.5, -0.5, 201)
    counts = compute_sigmoid(calibration.slope * (scores - cuts[:, None])).sum(axis=1)
    return float(np.interp(positive_count, counts, cuts))


def _find_max_margin(margins: Floats, costs: Ints, budget: float) -> float:
    """Return the margin below which the documents' `costs` sum to at most `budget`."""
    order = np.argsort(margins, kind="stable")
    row_count = np.searchsorted(np.cumsum(costs[order]), budget, "right")
    return float(np.append(margins[order], np.inf)[row_count])
