"""Learning from the corpus what the selected domains lack."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import Segments, concatenate_ranges
from sentclust_plugins.detectors.catalogue.domains import (
    AspectDefinition,
    Domain,
    Role,
    normalize_terms,
)
from sentclust_plugins.detectors.catalogue.table import ANY_DOMAIN, NO_ASPECT, Entry, TermTable
from sentclust_plugins.detectors.catalogue.targets import ARABIC_ARTICLE, tabulate_words

if TYPE_CHECKING:
    import polars as pl

MIN_DOCUMENT_COUNT = 3
"""The documents that must use a learned term, so that a model holds no document's own words."""
MIN_JUDGED_SHARE = 0.007
"""The share of the corpus's judgements of nouns that a new aspect needs."""
MIN_JUDGED_RATE = 0.2
"""The share of a noun's uses in which it must be judged."""
MIN_DEFINITE_RATE = 0.15
"""The share of a word's uses after `the` or as a bare subject, from which it is a noun."""
MAX_DEMONSTRATIVE_RATE = 0.15
"""The share of a noun's uses after `this`, above which it is the reviewed product itself."""
MAX_POSSESSIVE_RATE = 0.35
"""The share of a noun's uses after `my`, above which it is the writer's and not the product's."""
MIN_ASSOCIATION = 0.5
"""The share of a word's uses that must be beside an aspect for the word to join it."""
MIN_LIFT = 2.0
"""How many times the aspect's share of all segments that share must be."""
MAX_NEW_ASPECT_COUNT = 12
_SEARCHED_NOUN_COUNT = 24


class Discovery:
    """The evidence about each word of `segments`. `subjects` name the reviewed product."""

    def __init__(self, segments: Segments, subjects: Sequence[str]) -> None:
        import polars as pl

        self._segments = segments
        self._summary: tuple[list[Entry], pl.DataFrame] | None = None
        uses = tabulate_words(segments)
        # Smoothed, so that one `this` among a few uses does not decide.
        rates = uses.group_by("term").agg(rate=pl.col("demonstrative").sum() / (pl.len() + 10))
        self.subjects: list[str] = sorted(
            rates.filter(pl.col("rate") > MAX_DEMONSTRATIVE_RATE)["term"]
        )
        """The words that this corpus uses for the reviewed product."""
        listed = [*subjects, *(subject + "s" for subject in subjects)]
        self._uses = uses.filter(~pl.col("term").is_in([*listed, *self.subjects]))
        judgement_count = self._uses.filter("judged").select("term", "row").n_unique()
        self._min_judged = MIN_JUDGED_SHARE * judgement_count

    def borrow_aspects(self, table: TermTable, domains: Sequence[Domain]) -> list[AspectDefinition]:
        """Return the aspects of unselected `domains` that explain judged nouns outside `table`.

        One noun may have another sense here, so it takes the aspect's name or three of its terms.
        """
        import polars as pl

        nouns = self._get_summary(table).filter(
            pl.col("judged") >= self._min_judged / 3, pl.col("possessive") <= MAX_POSSESSIVE_RATE
        )
        nouns = nouns.head(_SEARCHED_NOUN_COUNT)
        counts = dict(nouns.select("term", "judged").iter_rows())
        spellings = [_strip_article(text).removesuffix("s") for text in nouns["spelling"]]

        def is_promising(source: str) -> bool:
            names = source.partition("\nen.")[0].lower()
            return any(s in names for s in spellings) or sum(s in source for s in spellings) > 3

        candidates = [aspect for domain in domains for aspect in domain.parse_aspects(is_promising)]
        borrowed = []
        while candidates:
            explained = [_find_explained_nouns(aspect, counts) for aspect in candidates]
            masses = [sum(counts[noun] for noun in listed) for listed in explained]
            if max(masses) < max(self._min_judged, 1):
                break
            borrowed.append(candidates.pop(best := int(np.argmax(masses))))
            counts = {noun: count for noun, count in counts.items() if noun not in explained[best]}
        return borrowed

    def add_aspects(self, table: TermTable) -> TermTable:
        """Return `table` with an aspect for each often judged noun that joins no other aspect."""
        import polars as pl

        nouns = self._get_summary(table).filter(
            _is_noun(),
            pl.col("judged") >= max(self._min_judged, MIN_DOCUMENT_COUNT),
            pl.col("judged_rate") >= MIN_JUDGED_RATE,
            pl.col("association") < MIN_ASSOCIATION,
        )
        names, entries = list(table.names), list(table.entries)
        for term, spelling in nouns.head(MAX_NEW_ASPECT_COUNT).select("term", "spelling").rows():
            name = spelling.capitalize() if term.isascii() else "ال" + _strip_article(spelling)
            if name.casefold() not in (folded := [taken.casefold() for taken in names]):
                names.append(name)
            aspect = [*folded, name.casefold()].index(name.casefold())
            entries.append(Entry(term, aspect, Role.HEAD, ANY_DOMAIN))
        return attrs.evolve(table, names=names, entries=entries)

    def add_terms(self, table: TermTable) -> TermTable:
        """Return `table` with a weak term for each noun that mostly occurs beside one aspect."""
        import polars as pl

        words = self._get_summary(table).filter(
            _is_noun(),
            pl.col("judged") > 0,
            pl.col("documents") >= MIN_DOCUMENT_COUNT,
            pl.col("association") >= MIN_ASSOCIATION,
            pl.col("lift") >= MIN_LIFT,
        )
        pairs = words.select("term", "aspect").iter_rows()
        learned = [Entry(term, aspect, Role.WEAK, ANY_DOMAIN) for term, aspect in pairs]
        return attrs.evolve(table, entries=[*table.entries, *learned])

    def _get_summary(self, table: TermTable) -> pl.DataFrame:
        """Return `_compute_summary(table)`. Most steps change no entry, so the last one is kept."""
        if self._summary is None or self._summary[0] != table.entries:
            self._summary = (table.entries, self._compute_summary(table))
        return self._summary[1]

    def _compute_summary(self, table: TermTable) -> pl.DataFrame:
        """Return a row per word: its counts outside the terms of `table`, and its best aspect."""
        import polars as pl

        matches, entries = table.match_entries(self._segments)
        aspects, roles = table.get_aspects(entries), table.get_roles(entries)
        is_matched = np.zeros(len(self._segments.tokens.ids), np.bool_)
        starts, stops = matches.starts[entries >= 0], matches.stops[entries >= 0]
        is_matched[concatenate_ranges(starts, stops - starts)] = True
        uses = self._uses.filter(~is_matched[self._uses["index"].to_numpy()])
        is_strong = (aspects != NO_ASPECT) & (roles != Role.WEAK)
        found = pl.DataFrame({"segment": matches.segments, "aspect": aspects}).filter(is_strong)
        found = found.unique().with_columns(base=pl.len().over("aspect") / len(self._segments))
        words = uses.group_by("term").agg(
            pl.col("definite", "bare", "possessive").mean(),
            uses=pl.len(),
            documents=pl.col("row").n_unique(),
            judged_rate=pl.col("judged").mean(),
            judged=pl.col("row").filter("judged").n_unique(),
            spelling=pl.col("spelling").mode().min(),
        )
        best = (
            uses.join(found, on="segment")
            .group_by("term", "aspect")
            .agg(pl.col("base").first(), together=pl.len())
            .sort("together", "aspect", descending=[True, False])
            .unique("term", keep="first")
        )
        association = pl.col("together").fill_null(0) / (pl.col("uses") + 2)
        return (
            words.join(best, on="term", how="left")
            .with_columns(association=association, lift=association / pl.col("base"))
            .sort("judged", "term", descending=[True, False])
        )


def _strip_article(spelling: str) -> str:
    return re.sub(ARABIC_ARTICLE, "", spelling)


def _is_noun() -> pl.Expr:
    import polars as pl

    definite = pl.col("definite")
    # A name also opens clauses without an article, but never takes one.
    is_common_noun = (definite > 0) & (definite + pl.col("bare") >= MIN_DEFINITE_RATE)
    return is_common_noun & (pl.col("possessive") <= MAX_POSSESSIVE_RATE)


def _find_explained_nouns(aspect: AspectDefinition, nouns: Iterable[str]) -> list[str]:
    """Return the `nouns` that are terms of `aspect`, if they are enough to borrow it."""
    explained = [noun for noun in nouns if aspect.terms.get(noun, Role.WEAK) != Role.WEAK]
    names = normalize_terms([aspect.name, aspect.arabic_name])
    is_named = any(noun in names or noun + "s" in names for noun in explained)
    return explained if is_named or len(explained) > 2 else []
