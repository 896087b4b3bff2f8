"""Opinion targets: the nouns that a corpus judges, with the evidence about each word."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from sentclust import Bools, Gap, Ints, Segments, Tokens
from sentclust_plugins.common.lexicon.constants import OPINION_STRENGTH
from sentclust_plugins.common.lexicon.matches import match_lexicon
from sentclust_plugins.common.text import wordlists
from sentclust_plugins.common.text.spelling import normalize

if TYPE_CHECKING:
    import polars as pl

_COPULAS = ("is", "are", "was", "were", "feels", "felt", "seems", "seemed", "كان", "كانت")
_DEMONSTRATIVES = ("this", "these", "هذا", "هذه", "هذي", "بهذا", "لهذا", "وهذا")
_POSSESSIVES = ("my", "our", "his", "her", "your")
ARABIC_ARTICLE = "^(?:[وف]?(?:ب?ال)|لل)"
_MAX_MODIFIER_COUNT = 2
"""The tokens between a copula and its opinion: `is really very good`."""


@cache
def load_stop_words() -> frozenset[str]:
    """Return the words that can never be an aspect's term."""
    lines = (files(__package__) / "generic_nouns.txt").read_text("utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    generic = normalize("\n".join([*words, *(word + "s" for word in words)])).split()
    listed = wordlists.load_function_words() | wordlists.load_filler_words()
    return listed | wordlists.load_negators() | frozenset(generic)


class _Context:
    """The neighbours of tokens, between the same punctuation."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.is_joined = np.append(tokens.gaps < Gap.CLAUSE.value, False)
        """Whether each token, and the position after the last, continues the token before it."""

    def is_after(self, indices: Ints, words: Bools) -> Bools:
        """Return whether the token before each of `indices` is in the vocabulary mask `words`."""
        return np.asarray(self.is_joined[indices] & words[self._tokens.ids[indices - 1]])

    def step_back(self, indices: Ints) -> Ints:
        """Return the tokens before those of `indices` that have one."""
        return np.asarray(indices[self.is_joined[indices]] - 1)


def _find_judged_tokens(tokens: Tokens, starts: Ints, stops: Ints, is_stop: Bools) -> Ints:
    """Return the tokens, with repeats, that the opinions from `starts` to `stops` apply to."""
    context, ids = _Context(tokens), tokens.ids
    is_copula, is_article = tokens.match_vocabulary(_COPULAS), tokens.match_vocabulary(["the"])
    is_definite = tokens.vocabulary.str.contains(ARABIC_ARTICLE).to_numpy()
    # `the zipper broke`, `Zipper broke`, `السحاب سيئ`.
    before = context.step_back(starts)
    is_subject = is_definite[ids[before]] | context.is_after(before, is_article)
    judged = [before[is_subject | ~context.is_joined[before]]]
    # `the zipper is very flimsy`.
    for _ in range(_MAX_MODIFIER_COUNT + 1):
        judged.append(context.step_back(before[is_copula[ids[before]]]))
        before = context.step_back(before[~is_copula[ids[before]]])
    # `flimsy zipper` and `love the zipper`, unless another noun follows. Arabic has neither order.
    after = stops[context.is_joined[stops]]
    after = after + (is_article[ids[after]] & context.is_joined[after + 1])
    is_last = ~context.is_joined[after + 1] | is_stop[ids.take(after + 1, mode="clip")]
    is_english = (tokens.initials >= ord("a")) & (tokens.initials <= ord("z"))
    judged.append(after[is_last & is_english[ids[after]]])
    return np.concatenate(judged)


def tabulate_words(segments: Segments) -> pl.DataFrame:
    """Return a row for each token of `segments` that could be a term, if any use of it is judged.

    The columns are `index` (into the tokens), `segment`, `row`, `term` (without the Arabic article,
    and singular where the corpus has the singular), `spelling`, and the flags `judged`, `definite`,
    `bare`, `demonstrative` and `possessive`.
    """
    import polars as pl

    tokens, opinions = segments.tokens, match_lexicon(segments.tokens)
    is_opinion = opinions.strengths >= OPINION_STRENGTH
    starts, stops = opinions.starts[is_opinion], opinions.stops[is_opinion]
    words = _describe_vocabulary(tokens)
    is_candidate = words["is_candidate"].to_numpy()
    is_judged, is_eligible = np.zeros(len(tokens.ids), np.bool_), is_candidate.take(tokens.ids)
    is_stop = tokens.match_vocabulary(wordlists.load_function_words())
    is_judged[_find_judged_tokens(tokens, starts, stops, is_stop)] = True
    is_eligible[stops - 1] = False
    term_ids = words["term"].rank("min").to_numpy()
    is_ever_judged = np.zeros(len(words) + 1, np.bool_)
    is_ever_judged[term_ids[tokens.ids[is_eligible & is_judged]]] = True
    indices = np.flatnonzero(is_eligible & is_ever_judged[term_ids].take(tokens.ids))
    ids, context = tokens.ids[indices], _Context(tokens)
    owners = np.searchsorted(tokens.offsets, indices, "right") - 1
    determiners = {
        "demonstrative": _DEMONSTRATIVES,
        "possessive": _POSSESSIVES,
        "definite": ["the"],
    }
    flags = {
        k: context.is_after(indices, tokens.match_vocabulary(v)) for k, v in determiners.items()
    }
    flags["definite"] |= words["has_article"].to_numpy()[ids]
    # Notes and headlines drop the article: `Food was great`.
    following = tokens.ids.take(indices + 1, mode="clip")
    opens_clause = ~context.is_joined[indices] & context.is_joined[indices + 1]
    flags["bare"] = opens_clause & tokens.match_vocabulary(_COPULAS)[following]
    flags["judged"] = is_judged[indices]
    positions = {"index": indices, "segment": owners, "row": segments.rows[owners]}
    return pl.DataFrame(positions | flags).hstack(words.select("term", "spelling")[ids])


def _describe_vocabulary(tokens: Tokens) -> pl.DataFrame:
    import polars as pl

    word, spelling, term = pl.col("word"), pl.col("spelling"), pl.col("term")
    singular = word.str.strip_suffix("s")
    has_singular = word.str.contains("..[^s]s$") & singular.is_in(word.implode())
    stop_words = list(load_stop_words())
    return (
        pl.DataFrame({"word": tokens.vocabulary, "spelling": tokens.spellings})
        .with_columns(
            term=pl.when(has_singular)
            .then(singular)
            .otherwise(word.str.replace(ARABIC_ARTICLE, "")),
            has_article=word.str.contains(ARABIC_ARTICLE),
        )
        .with_columns(
            # A capital inside a sentence marks a name, and a digit a model or an identifier.
            is_candidate=term.str.contains("^(?:[a-z]{3,20}|[ء-ي]{3,12})$")
            & ~spelling.str.contains("[A-Z]")
            & ~word.is_in(stop_words)
            & ~term.is_in(stop_words)
        )
    )
