"""Choosing clear and distinct quotes for each aspect."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from sentclust.data.arrays import Floats, Ints
from sentclust.data.aspects import NEUTRAL, SENTIMENTS, Mentions

SHORTLIST_SIZE = 20
"""The candidates kept per aspect and side, from which distinct quotes are chosen."""
PREFERRED_LENGTH = 55
"""The length in characters of an ideal quote. Half or twice this costs a quarter of its quality."""
MAX_QUOTE_LENGTH = 200
MAX_WORD_OVERLAP = 0.5
"""The share of its words that a quote may have in common with an earlier one."""
_MAX_LOG_ODDS = 6
_CANDIDATE_QUALITY_COUNT = 4 * SHORTLIST_SIZE
# The rest of a sentence, a question, or leftover markup.
_INCOMPLETE = r"^\p{Ll}| \p{L}$|[?؟<>\[\]]|&#?\w+;|://|^[^(]*\)|\([^)]*$"
_INCOMPLETE_FACTOR = 0.85
_GROUP = ("aspect", "sentiment")
_WORD = re.compile(r"\w{3,}")


def shortlist_quotes(mentions: Mentions, get_texts: Callable[[Ints], pl.Series]) -> pl.DataFrame:
    """Return the best polar `mentions`: `index`, `aspect`, `sentiment`, `quality` and `text`.

    `get_texts` returns the text of the mentions at some indices.
    """
    indices = _select_candidates(mentions)
    columns = {
        "index": indices,
        "aspect": mentions.aspects[indices].astype(np.int32),
        "sentiment": mentions.sentiments[indices],
        "quality": _compute_qualities(mentions, indices),
        "text": get_texts(indices),
    }
    # Repeating a word raises the score, and says nothing more.
    words = pl.col("text").str.to_lowercase().str.split(" ")
    variety = (words.list.n_unique() / words.list.len()).sqrt()
    is_incomplete = pl.col("text").str.contains(_INCOMPLETE)
    completeness = pl.when(is_incomplete).then(_INCOMPLETE_FACTOR).otherwise(1)
    quality = pl.col("quality") * completeness * variety
    return rank_quotes(pl.DataFrame(columns).with_columns(quality))


def _select_candidates(mentions: Mentions) -> Ints:
    """Return the indices of the `mentions` with the highest qualities for their aspect and side."""
    groups = mentions.aspects.astype(np.int32) * len(SENTIMENTS) + mentions.sentiments
    # NumPy uses a radix sort for types of up to 16 bits.
    order = np.argsort(groups.astype(np.min_scalar_type(groups.max(initial=0))), kind="stable")
    is_candidate = np.zeros(len(mentions), np.bool_)
    for indices in np.split(order, np.cumsum(np.bincount(groups))):
        if len(indices) and mentions.sentiments[indices[0]] != NEUTRAL:
            qualities = _compute_qualities(mentions, indices)
            is_candidate[indices] = qualities >= np.unique(qualities)[-_CANDIDATE_QUALITY_COUNT:][0]
    return np.flatnonzero(is_candidate)


def _compute_qualities(mentions: Mentions, indices: Ints) -> Floats:
    """Rate the `mentions` at `indices` by their clarity, strength and length."""
    scores = mentions.scores[indices].astype(np.float64).clip(1e-6, 1 - 1e-6)
    strengths = np.minimum(np.abs(np.log(scores / (1 - scores))), _MAX_LOG_ODDS)
    lengths = mentions.ends[indices] - mentions.starts[indices]
    length_penalties = 1 + np.log2(lengths / PREFERRED_LENGTH) ** 2 / 3
    return np.asarray(mentions.clarities[indices] * strengths**0.7 / length_penalties)


def rank_quotes(candidates: pl.DataFrame) -> pl.DataFrame:
    """Return the best distinct `candidates` of each aspect and side, the best first."""
    # The text breaks ties, so that the input order cannot.
    ranked = candidates.sort("quality", "text", descending=[True, False], maintain_order=True)
    distinct = ranked.unique([*_GROUP, "text"], keep="first", maintain_order=True)
    return distinct.filter(pl.int_range(pl.len()).over(_GROUP) < SHORTLIST_SIZE)


def select_distinct(texts: list[str], count: int) -> list[int]:
    """Return the indices of the first `count` of `texts` that do not repeat an earlier choice."""
    selected: dict[int, set[str]] = {}
    for index, text in enumerate(texts):
        if len(selected) == count:
            break
        words = set(_WORD.findall(text.casefold()))
        if all(
            len(words & other) <= MAX_WORD_OVERLAP * min(len(words), len(other))
            for other in selected.values()
        ):
            selected[index] = words
    return list(selected)


def format_quote(text: str, max_length: int = MAX_QUOTE_LENGTH) -> str:
    """Return `text` on one line, cut to `max_length` characters."""
    text = " ".join(text.split())
    return text if len(text) <= max_length else text[: max_length - 1].rstrip() + "…"
