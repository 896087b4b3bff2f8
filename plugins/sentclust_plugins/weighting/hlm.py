"""The `hlm` weighting."""

import attrs
import numpy as np

from sentclust import Floats, Terms, Weighting, param


@attrs.frozen
class HiemstraLM(Weighting):
    """Hiemstra's language model: a term's probability in the document relative to the corpus.

        w = log2(1 + lambda tf T / ((1 - lambda) df dl))

    T is the number of tokens in the corpus. The paper prints df where Terrier has cf;
    `background=cf` gives Terrier's form.

    Source: Ma, Yuan and Wu (2017), after Hiemstra.

    Cost: linear in the nonzero counts.
    """

    lambda_: float = param(0.15, "The mixture weight of the document model.", gt=0, lt=1)
    background: str = param("df", "The statistic of the corpus model.", choices=("df", "cf"))

    def weigh(self, terms: Terms) -> Floats:
        background_frequency = terms.df if self.background == "df" else terms.cf
        mixture_odds = self.lambda_ / (1 - self.lambda_)
        document_part = mixture_odds * terms.total_length * terms.tf
        corpus_part = background_frequency * terms.length
        return np.asarray(np.log2(1 + document_part / corpus_part))
