"""The `encoder` weighting."""

import attrs
import numpy as np

from sentclust import Counts, State, Statistics, Vectors, Weighting, warn
from sentclust_plugins.common.embeddings.choice import UsesEncoders, needs_multilingual


@attrs.frozen
class Encoder(UsesEncoders, Weighting):
    """Dense vectors from a pretrained sentence encoder (extra `neural`).

    The raw text is cut into equal windows of at most 256 tokens. With e(w) the encoder's unit
    vector for a window, and unit() scaling to length 1,

        x = unit(sum of e(w) over the document's windows)

    All documents must share one space. So the corpus is read by the multilingual encoder if any of
    them is in Arabic or another script, and otherwise by the English one. Filters do not change
    the vectors, but a document that they empty is unassigned.

    Source: the default encoders are E5 (Wang et al. 2022) and a multilingual MiniLM of Sentence
    Transformers (Reimers and Gurevych 2020).

    Cost: linear in the length of the text, but about a thousand times that of counting words.
    """

    layout = "dense"
    signed = True
    revision = 2

    def learn(self, counts: Counts) -> State:
        """Choose the encoder for `counts.texts`, and record its fingerprint."""
        assert counts.texts is not None
        multilingual = bool(needs_multilingual(counts.texts).any())
        return {"multilingual": np.array([multilingual])} | self.record_encoders([multilingual])

    def vectorize(self, counts: Counts, statistics: Statistics, state: State) -> Vectors:
        """Encode `counts.texts` with the encoder in `state`. An unsupported row is all zeros."""
        assert counts.texts is not None
        multilingual = bool(state["multilingual"][0])
        is_encoded = counts.lengths > 0
        if not multilingual and (is_non_latin := needs_multilingual(counts.texts)).any():
            warn("The model was fitted on English, so documents in other scripts are unassigned.")
            is_encoded &= ~is_non_latin
        embedder = self.get_embedder(multilingual, state)
        matrix = np.zeros((len(counts), embedder.dimension), np.float32)
        matrix[is_encoded] = embedder.embed_unit(counts.texts.filter(is_encoded))
        return Vectors(matrix, counts)
