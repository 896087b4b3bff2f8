"""Polarity and opinion as directions among an encoder's vectors, found from phrases."""

from pathlib import Path
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import Floats, Ints
from sentclust_plugins.clusterers.polarity_neural import constants
from sentclust_plugins.common.embeddings.embedder import Embedder

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen(eq=False)
class SentimentAxes:
    """Two directions, each scaled so that its poles lie 1 apart. No label is used to find them."""

    multilingual: bool
    polarity: Floats
    """From blame to praise, over the pairs of poles.tsv."""
    opinion: Floats
    """From the texts of neutral.tsv to those of poles.tsv."""
    opinion_origin: float

    @classmethod
    def from_embedder(cls, embedder: Embedder, multilingual: bool) -> SentimentAxes:
        """Encode the phrases with `embedder`: the Arabic ones only if it is `multilingual`."""
        poles = _read_phrases("poles.tsv", multilingual)
        neutral_texts = _read_phrases("neutral.tsv", multilingual)["neutral"]
        positive, negative, neutral = (
            embedder.embed(texts).mean(0, np.float64)
            for texts in (poles["praise"], poles["blame"], neutral_texts)
        )
        opinionated = (positive + negative) / 2
        opinion = _scale_axis(opinionated - neutral)
        origin = float((opinion * (opinionated + neutral)).sum() / 2)
        return cls(multilingual, _scale_axis(positive - negative), opinion, origin)

    def fit_correction(self, embeddings: Floats, targets: Floats) -> Floats:
        """Return weights, then an intercept, that turn the polarity axis towards the corpus's own.

        A ridge regression of `targets` on `embeddings` finds that direction. It keeps the mean and
        spread of the positions, and counts less the fewer rows there are and the less it agrees.
        """
        row_count, mean = len(embeddings), embeddings.mean(0, np.float64)
        centred = embeddings - mean
        gram = np.einsum("ij,ik->jk", centred, centred)
        penalty = constants.AXIS_PENALTY * np.trace(gram) / row_count + 1e-9
        moments = np.einsum("ij,i->j", centred, targets)
        direction = np.linalg.solve(gram + penalty * np.eye(len(gram)), moments)
        original, fitted = np.einsum("ij,kj->ki", centred, np.array([self.polarity, direction]))
        original_spread, fitted_spread = max(original.std(), 1e-9), max(fitted.std(), 1e-9)
        correlation = (original * fitted).mean() / (original_spread * fitted_spread)
        weight = max(correlation, 0) * row_count / (row_count + constants.AXIS_PRIOR_ROWS)
        weights = weight * (direction * original_spread / fitted_spread - self.polarity)
        return np.append(weights, -(weights * mean).sum()).astype(np.float32)

    def score_polarity(self, embeddings: Floats, lengths: Ints, correction: Floats) -> Floats:
        """Return a score on the lexicon's scale for `embeddings` of texts with `lengths` tokens.

        `correction` is from `fit_correction`, or is a single 0. It applies to English only.
        """
        if self.multilingual:
            positions = np.einsum("ij,j->i", embeddings, self.polarity)
        else:
            axis = self.polarity + (correction[:-1] if len(correction) > 1 else 0)
            positions = np.einsum("ij,j->i", embeddings, axis) + correction[-1]
            positions += constants.ENGLISH_OFFSET
        positions *= np.maximum(lengths / constants.WINDOW_WORDS, 1) ** constants.LENGTH_EXPONENT
        return np.asarray(constants.MAX_SCORE * np.tanh(constants.SCORE_SLOPE * positions))

    def score_opinion(self, embeddings: Floats) -> Floats:
        """Return the position of `embeddings`: -0.5 at the neutral texts, and 0.5 at the poles."""
        return np.asarray(np.einsum("ij,j->i", embeddings, self.opinion) - self.opinion_origin)


def _read_phrases(file_name: str, multilingual: bool) -> pl.DataFrame:
    import polars as pl

    table = pl.read_csv(Path(__file__).with_name(file_name), separator="\t", comment_prefix="#")
    return table if multilingual else table.filter(language="en")


def _scale_axis(difference: Floats) -> Floats:
    return np.asarray(difference / np.square(difference).sum())
