"""The features of the adaptation: the terms, and the letter n-grams of Arabic words.

Arabic joins articles, prepositions and pronouns to a word, and dialects have no fixed spelling,
so whole words recur too seldom to learn from. Runs of three and four letters do recur.
"""

import numpy as np

from sentclust import Counts, Sparse, State, Tokens, Vectors
from sentclust_plugins.clusterers.polarity.constants import LETTER_NGRAM_NORM
from sentclust_plugins.common.lexicon.clitics import mask_arabic_words

_BUCKET_COUNT = 65521


def fit_features(vectors: Vectors) -> tuple[Sparse, State]:
    """Return the feature rows of `vectors`, and the state from which `build_features` repeats them.

    A term or n-gram that only one document has is no feature. The columns `ignored_terms` can
    therefore be deleted from a model, with that array emptied, and no result changes.
    """
    ngram_counts = _count_letter_ngrams(vectors.counts.words)
    ngram_frequencies = np.bincount(ngram_counts.indices, minlength=_BUCKET_COUNT)
    shared_ngrams = np.flatnonzero(ngram_frequencies > 1)
    term_frequencies = np.bincount(vectors.sparse.indices, minlength=vectors.width)
    state: State = {
        "ignored_terms": np.flatnonzero(term_frequencies < 2).astype(np.int32),
        "runs": shared_ngrams.astype(np.int32),
        "idf": np.log1p(len(vectors) / ngram_frequencies[shared_ngrams]).astype(np.float32),
    }
    return _join_features(vectors, ngram_counts, state), state


def build_features(vectors: Vectors, state: State) -> Sparse:
    """Return the feature rows of `vectors` under the fitted `state`."""
    ngram_counts = _count_letter_ngrams(vectors.counts.words) if len(state["runs"]) else None
    return _join_features(vectors, ngram_counts, state)


def _join_features(vectors: Vectors, ngram_counts: Sparse | None, state: State) -> Sparse:
    from scipy.sparse import hstack

    if len(state["ignored_terms"]):
        kept_columns = np.delete(np.arange(vectors.width), state["ignored_terms"])
        vectors = Vectors(vectors.sparse[:, kept_columns], vectors.counts)
    if ngram_counts is None or not len(state["runs"]):
        return vectors.unit.sparse
    weights = ngram_counts[:, state["runs"]]
    weights.sort_indices()
    weights.data = np.sqrt(weights.data) * state["idf"][weights.indices]
    ngrams = Vectors(weights, vectors.counts)
    ngrams = ngrams.divide_rows(ngrams.norms / LETTER_NGRAM_NORM)
    return hstack([vectors.unit.sparse, ngrams.sparse], format="csr")


def _count_letter_ngrams(words: Tokens | None) -> Sparse:
    """Return each document's counts of Arabic letter 3- and 4-grams, hashed into fixed columns."""
    from scipy.sparse import csr_array

    assert words is not None
    arabic_words = np.flatnonzero(mask_arabic_words(words))
    if not len(arabic_words):
        return csr_array((len(words), _BUCKET_COUNT), dtype=np.float32)
    text = "".join(f"<{word}>" for word in words.vocabulary.gather(arabic_words))
    letters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)
    word_indices = arabic_words[np.cumsum(letters == ord("<")) - 1]
    rows, columns, hashes = [], [], letters
    for length in (2, 3, 4):
        hashes = hashes[:-1] * 2053 + letters[length - 1 :]
        in_one_word = word_indices[: len(hashes)] == word_indices[length - 1 :]
        if length > 2:
            rows.append(word_indices[: len(hashes)][in_one_word])
            columns.append(hashes[in_one_word] % _BUCKET_COUNT)
    coordinates = (np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32))
    ones = np.ones(len(coordinates[0]), np.float32)
    by_word = csr_array((ones, coordinates), shape=(len(words.vocabulary), _BUCKET_COUNT))
    return Counts.from_tokens(words).matrix @ by_word
