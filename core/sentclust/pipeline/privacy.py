"""Keeping personal data, and words that only one document uses, out of a fitted model."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.data.arrays import Bools, Floats
from sentclust.data.clustering import Name
from sentclust.data.counts import Counts
from sentclust.data.redaction import redact_text, redact_texts
from sentclust.data.statistics import Statistics
from sentclust.data.tokens import Tokens
from sentclust.plugin.filter import ColumnFilter

if TYPE_CHECKING:
    import polars as pl


def count_public_documents(
    counts: Counts, df: Floats, count_terms: Callable[[pl.Series, pl.Series], Counts]
) -> Floats:
    """Return the document frequencies `df` of `counts` as they are with personal data masked.

    `count_terms` counts some texts in the given terms. Tokenizing the masked texts also finds
    the fragments of a number, such as the four groups of a card number, and their n-grams.
    """
    if counts.texts is None or counts.words is None:
        return df
    redacted_texts = redact_texts(counts.texts)
    if redacted_texts is counts.texts:
        return df
    is_changed = (redacted_texts != counts.texts).to_numpy()
    if not is_changed.any():
        return df
    columns, before = np.unique(counts.matrix[is_changed].indices, return_counts=True)
    redacted = count_terms(redacted_texts.filter(is_changed), counts.terms[columns]).matrix
    public_df = df.copy()
    public_df[columns] -= np.maximum(before - np.bincount(redacted.indices, None, len(columns)), 0)
    return public_df


def redact_names(names: Sequence[Name]) -> list[Name]:
    """Return `names` with each text masked, and no keyword or evidence that has personal data."""
    phrases = _collect_phrases(names)
    public_phrases = set(phrases.filter(redact_texts(phrases) == phrases))
    public_names = (_filter_phrases(name, public_phrases.__contains__) for name in names)
    return [attrs.evolve(name, text=redact_text(name.text)) for name in public_names]


def remove_single_use_phrases(
    names: Sequence[Name], words: Tokens, tokenize: Callable[[pl.Series], Tokens]
) -> list[Name]:
    """Remove from `names` each keyword and evidence phrase with a word that is not shared.

    A word is shared if at least two documents of `words` use it. `tokenize` produced `words`.
    """
    if (phrases := _collect_phrases(names)).is_empty():
        return list(names)
    tokens = tokenize(phrases)
    is_listed = words.vocabulary.is_in(tokens.vocabulary.implode()).to_numpy()
    single_use_words = words.vocabulary.filter(_find_single_document_words(words, is_listed))
    is_single_use = tokens.vocabulary.is_in(single_use_words.implode()).to_numpy()[tokens.ids]
    phrase_indices = np.repeat(np.arange(len(phrases)), tokens.lengths)
    private_phrases = set(phrases.gather(phrase_indices[is_single_use]))
    return [_filter_phrases(name, lambda phrase: phrase not in private_phrases) for name in names]


def mask_skipped_terms(
    pipeline: Pipeline, terms: pl.Series, statistics: Statistics, names: Sequence[Name]
) -> tuple[pl.Series, Sequence[Name]]:
    """Return the `terms` and `names` to save, without what a skipped filter would have dropped.

    A very small corpus can skip an optional filter of `pipeline`. The state then has a column for
    each such term, so the term becomes a placeholder that matches no token.
    """
    is_kept = np.ones(len(terms), bool)
    for step in pipeline.filter:
        if isinstance(step.method, ColumnFilter) and step.method.is_optional(statistics.n_docs):
            is_kept &= step.method.keep(statistics)
    if is_kept.all():
        return terms, names
    columns = np.flatnonzero(~is_kept)
    masked_terms = terms.clone().scatter(columns, [f" {column}" for column in columns])
    return masked_terms, [Name(name.text, position=name.position) for name in names]


def _collect_phrases(names: Sequence[Name]) -> pl.Series:
    import polars as pl

    phrases = {phrase for name in names for phrase in (*name.keywords, *name.evidence)}
    return pl.Series(sorted(phrases), dtype=pl.String)


def _filter_phrases(name: Name, is_kept: Callable[[str], bool]) -> Name:
    keywords, evidence = (tuple(filter(is_kept, texts)) for texts in (name.keywords, name.evidence))
    return attrs.evolve(name, keywords=keywords, evidence=evidence)


def _find_single_document_words(words: Tokens, is_listed: Bools) -> Bools:
    """Return a mask over the vocabulary: which `is_listed` words at most one document uses."""
    # A word with more occurrences than any document has tokens is shared, and is costly to scan.
    is_listed = is_listed & (words.frequencies <= words.lengths.max(initial=0))
    positions = np.flatnonzero(words.expand_to_tokens(is_listed))
    first, last = np.full(len(is_listed), len(words.ids)), np.full(len(is_listed), -1)
    np.minimum.at(first, words.ids[positions], positions)
    np.maximum.at(last, words.ids[positions], positions)
    first_rows, last_rows = np.searchsorted(words.offsets, [first, last], side="right")
    return np.asarray(is_listed & (first_rows >= last_rows))
