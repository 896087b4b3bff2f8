"""Blending the encoder's and the lexicon's scores, with each document encoded at most once."""

import numpy as np

from sentclust import Bools, Floats, State, Vectors
from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid
from sentclust_plugins.clusterers.polarity.evidence import Evidence, compute_scores
from sentclust_plugins.clusterers.polarity_neural import constants
from sentclust_plugins.clusterers.polarity_neural.axis import SentimentAxes
from sentclust_plugins.common.embeddings.choice import UsesEncoders, needs_multilingual
from sentclust_plugins.common.lexicon.roles import Role


class BlendedScorer:
    """The scores of a batch of documents. Only the requested rows are encoded."""

    def __init__(
        self, encoders: UsesEncoders, vectors: Vectors, evidence: Evidence, state: State
    ) -> None:
        assert vectors.counts.texts is not None
        self._encoders, self._evidence, self._state = encoders, evidence, state
        self._texts = vectors.counts.texts
        self._is_multilingual = needs_multilingual(self._texts)
        has_word = self._texts.str.contains(r"\p{L}{2}").to_numpy()
        self._is_pending = has_word & ~evidence.is_unreadable & ~evidence.is_non_answer
        self._is_secondary = self._is_multilingual | _mask_unknown_verdicts(evidence)
        # Before the fit, and in a format-1 model, the axis is that of the phrases alone.
        self._axis_correction = state.get("axis_correction", np.zeros(1, np.float32))
        self.lexicon_scores = compute_scores(evidence, state)
        """The scores of `polarity` alone."""
        self.blended_scores = self.lexicon_scores.copy()
        """Blended with the encoder's for the rows given to `encode_rows`."""
        self._opinion_positions = np.zeros(len(vectors))
        self._last_batches: dict[bool, tuple[Bools, SentimentAxes, Floats]] = {}

    def compute_margins(self, cut: float) -> Floats:
        """Return each lexicon score's distance from `cut`, discounted if it has little evidence."""
        uncertainties = self._evidence.lexicon_scores.uncertainties
        return np.asarray(np.abs(self.lexicon_scores - cut) * (1 - uncertainties / 2))

    def compute_opinion_probabilities(self) -> Floats:
        """Return each row's probability of an opinion. It is valid only for encoded rows."""
        evidence = self._evidence
        # The corpus's prior needs an opinion match, so a fact is neutral in any corpus.
        support = constants.SUPPORT_COEFFICIENT + self._state["opinion_prior"][0]
        logits = (
            constants.OPINION_INTERCEPT
            + constants.MULTILINGUAL_OFFSET * self._is_multilingual
            + constants.INTENSITY_COEFFICIENT * np.abs(self.blended_scores)
            + constants.POSITION_COEFFICIENT * self._opinion_positions
            + support * evidence.is_supported
            + np.minimum(evidence.opinion_logits - constants.FACTUAL_LOGIT, 0)
        )
        return np.asarray(compute_sigmoid(logits) * ~evidence.is_non_answer)

    def encode_rows(self, mask: Bools) -> None:
        """Update `blended_scores` for the rows in `mask` that were not encoded before."""
        new_rows = mask & self._is_pending
        self._is_pending &= ~mask
        for multilingual in np.unique(self._is_multilingual[new_rows]).tolist():
            rows = new_rows & (self._is_multilingual == multilingual)
            embedder = self._encoders.get_embedder(multilingual, self._state)
            axes = SentimentAxes.from_embedder(embedder, multilingual)
            embeddings = embedder.embed(self._texts.filter(rows))
            self._opinion_positions[rows] = axes.score_opinion(embeddings)
            self._blend_scores(rows, axes, embeddings)
            self._last_batches[multilingual] = (rows, axes, embeddings)

    @property
    def used_encoders(self) -> list[bool]:
        """The `multilingual` value of each encoder that has read a row."""
        return list(self._last_batches)

    def correct_axis(self, cut: float) -> Floats:
        """Fit the English axis to the side of `cut` that the last encoded rows are on.

        Rescore those rows, and return the correction for the state's `axis_correction`.
        """
        if batch := self._last_batches.get(False):
            rows, axes, embeddings = batch
            targets = np.tanh(constants.TARGET_SLOPE * (self.blended_scores[rows] - cut))
            self._axis_correction = axes.fit_correction(embeddings, targets)
            self._blend_scores(rows, axes, embeddings)
        return self._axis_correction

    def _blend_scores(self, rows: Bools, axes: SentimentAxes, embeddings: Floats) -> None:
        lengths = self._evidence.matches.tokens.lengths[rows]
        scores = axes.score_polarity(embeddings, lengths, self._axis_correction)
        weights = np.where(
            self._is_secondary[rows], constants.SECONDARY_WEIGHT, constants.PRIMARY_WEIGHT
        )
        self.blended_scores[rows] = weights * scores + (1 - weights) * self.lexicon_scores[rows]


def _mask_unknown_verdicts(evidence: Evidence) -> Bools:
    """Return a mask of the documents scored mainly by emoji, or with a `--words` match."""
    matches = evidence.matches
    is_emoji = matches.has_role(Role.EMOJI)
    is_mostly_emoji = matches.sum_by_document(np.abs(matches.weights) * (2 * is_emoji - 1)) > 0
    return np.asarray(is_mostly_emoji | (matches.sum_by_document(matches.has_role(Role.USER)) > 0))
