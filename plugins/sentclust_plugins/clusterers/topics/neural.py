"""The `topics-neural` clusterer."""

from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import Bools, Floats, State, Vectors, draw_sample_mask, param
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.clusterers.topics.embedding import normalize_rows
from sentclust_plugins.clusterers.topics.method import Topics
from sentclust_plugins.common.embeddings.choice import UsesEncoders, needs_multilingual
from sentclust_plugins.common.embeddings.hub import TOPIC_ENGLISH

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen
class TopicsNeural(UsesEncoders, Topics):
    """Topics by meaning and across languages, with a sentence encoder (extra `neural`).

    This is `topics` on joined vectors. With x a document's term vector, e the encoder's vector for
    its first 400 characters and m the mean of e,

        v = [sqrt(1 - w) unit(x), sqrt(w) unit(e - m / 2)]

    where w is the encoder's share. In a file that mixes the Latin script with another, w is 1 and
    the offset between the two scripts is removed from e, because terms would separate languages.

    Above 5,000 documents only a sample of 3,000 is encoded. The centroids are then fitted on terms
    alone, and neither the other documents nor `predict` use the encoder.

    Source: this project. The encoders are MiniLM models of Sentence Transformers (Reimers and
    Gurevych 2019 and 2020).

    Cost: as `topics`, plus encoding at most 5,000 short texts, which takes most of the time.
    """

    revision = 1

    english: str = param(
        TOPIC_ENGLISH, "The English encoder: a directory, a hub name or name@revision."
    )

    def fit_features(self, vectors: Vectors, seed: int) -> tuple[Vectors, State]:
        texts = vectors.counts.texts
        assert texts is not None
        is_sampled = np.ones(len(texts), bool)
        if is_large := len(texts) > tuning.MAX_ENCODED_DOCUMENTS:
            is_sampled = texts.is_first_distinct().to_numpy(writable=True)
            sample_size = tuning.GRAPH_SAMPLE_SIZE
            is_sampled[is_sampled] = draw_sample_mask(int(is_sampled.sum()), sample_size, seed)
        state = self._fit_encoding(texts.filter(is_sampled))
        return self._join_vectors(vectors, is_sampled, state), {} if is_large else state

    def extract_features(self, vectors: Vectors, state: State) -> Vectors:
        if "encoder_offsets" not in state:
            return vectors
        return self._join_vectors(vectors, np.ones(len(vectors), bool), state)

    def _fit_encoding(self, texts: pl.Series) -> State:
        """Return the state for `_join_vectors`. Its arrays of two are for Latin and other text."""
        scripts = needs_multilingual(texts).astype(np.int64)
        script_counts = np.bincount(scripts, minlength=2)
        is_frequent = script_counts >= tuning.MIN_SCRIPT_SHARE * len(texts)
        multilingual = bool(is_frequent[1])
        is_encoded = (script_counts > 0) & [True, multilingual]
        rows = is_encoded[scripts]
        encodings = self._encode_texts(texts.filter(rows), multilingual, {})
        mean = encodings.mean(axis=0)
        offsets = np.tile(tuning.ENCODER_CENTERING * mean, (2, 1))
        for script in np.flatnonzero(is_encoded):
            deviations = encodings[scripts[rows] == script] - mean
            offsets[script] += deviations.sum(axis=0) / (len(deviations) + tuning.OFFSET_SHRINKAGE)
        return self.record_encoders([multilingual]) | {
            "encoded_scripts": is_encoded,
            "encoder_offsets": offsets,
            "encoder_share": np.array([1.0 if is_frequent.all() else tuning.ENCODER_SHARE]),
        }

    def _join_vectors(self, vectors: Vectors, is_selected: Bools, state: State) -> Vectors:
        """Return the joined `vectors`. The rows that `is_selected` does not mark are zero."""
        from scipy.sparse import csr_array, hstack

        texts, offsets = vectors.counts.texts, state["encoder_offsets"]
        assert texts is not None
        scripts = needs_multilingual(texts).astype(np.int64)
        rows = is_selected & state["encoded_scripts"][scripts]
        encodings = np.zeros((len(texts), offsets.shape[1]), np.float32)
        if rows.any():
            multilingual = bool(state["encoded_scripts"][1])
            raw_encodings = self._encode_texts(texts.filter(rows), multilingual, state)
            encodings[rows] = normalize_rows(raw_encodings - offsets[scripts[rows]])
        share = float(state["encoder_share"][0])
        terms = vectors.divide_rows(vectors.norms * is_selected).sparse
        blocks = [(1 - share) ** 0.5 * terms, csr_array(share**0.5 * encodings)]
        return Vectors(hstack(blocks, "csr", np.float32), vectors.counts)

    def _encode_texts(self, texts: pl.Series, multilingual: bool, state: State) -> Floats:
        beginnings = texts.str.slice(0, tuning.MAX_ENCODED_CHARACTERS)
        return self.get_embedder(multilingual, state).embed_unit(beginnings, max_windows=1)
