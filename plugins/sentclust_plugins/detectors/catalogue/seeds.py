"""Adding the user's aspects to a term table, and expanding them from the catalogue."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from sentclust import Segments, UsageError
from sentclust_plugins.common.text.stemming import stem_terms
from sentclust_plugins.detectors.catalogue.domains import Role, list_head_terms, normalize_terms
from sentclust_plugins.detectors.catalogue.table import (
    NO_ASPECT,
    NOUN_ROLES,
    SEED_DOMAIN,
    Entry,
    TermTable,
)

MIN_SEED_COVERAGE = 0.15
"""The share of a catalogue aspect's matches that seeds must cover to inherit all its terms."""
_POLAR_ROLES = (Role.NEGATIVE, Role.POSITIVE)


def apply_seeds(
    table: TermTable,
    titles: Sequence[tuple[str, str]],
    seeds: Mapping[str, Sequence[str]],
    segments: Segments,
    keep_others: bool,
) -> TermTable:
    """Return `table` with the aspects of `seeds` first, each with the catalogue aspects it names.

    `titles` has the names of each aspect of `table`, in all languages. The other catalogue aspects
    stay if `keep_others` is set.
    """
    terms = [list(filter(None, normalize_terms(words))) for words in seeds.values()]
    if not all(terms):
        name = list(seeds)[terms.index([])]
        raise UsageError(f"The aspect {name} has no word among its seeds. Give it at least one.")
    owners = _find_owners(table, titles, list(seeds), terms, segments)
    names = list(seeds)
    folded = {name.casefold(): index for index, name in enumerate(names)}
    for aspect, name in enumerate(table.names):
        if keep_others and aspect not in owners:
            owners[aspect] = folded.get(name.casefold(), len(names))
            names += [name] * (name.casefold() not in folded)
    roles = {entry.term: entry.role for entry in table.entries if entry.role in _POLAR_ROLES}
    entries = [
        Entry(form, aspect, roles.get(form, Role.HEAD), SEED_DOMAIN)
        for aspect, seed_terms in enumerate(terms)
        for term in seed_terms
        for form in _generate_base_forms(term)
    ]
    seed_words = {entry.term for entry in entries}
    for entry in table.entries:
        owner = owners.get(entry.aspect, NO_ASPECT)
        # Every seed counts, so only an idiom or a phrase of the user's aspects may hide one.
        is_idiom = entry.aspect == NO_ASPECT and entry.role != Role.WEAK
        if (
            is_idiom
            or 0 <= owner < len(seeds)
            or seed_words.isdisjoint(_list_subphrases(entry.term))
        ):
            entries.append(entry._replace(aspect=owner))
    modifiers = [m._replace(aspect=owners[m.aspect]) for m in table.modifiers if m.aspect in owners]
    return TermTable(names, entries, table.cues, modifiers)


def _list_subphrases(term: str) -> list[str]:
    """Return every run of words in `term`, with and without a plural ending."""
    words = term.split()
    runs = [" ".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)]
    return [*runs, *(run.removesuffix("s") for run in runs)]


def _generate_base_forms(term: str) -> list[str]:
    """Return `term`, and its singular if it looks like an English plural."""
    if len(term) < 4 or not term.endswith("s") or term.endswith(("ss", "us", "is")):
        return [term]
    if term.endswith("ies"):
        return [term, term[:-3] + "y", term[:-1]]
    return [term, term[:-2] if term.endswith(("sses", "xes", "ches", "shes")) else term[:-1]]


def _stem_phrases(phrases: Sequence[str]) -> list[str]:
    stems = iter(stem_terms([word for phrase in phrases for word in phrase.split()]))
    return [" ".join(next(stems) for _ in phrase.split()) for phrase in phrases]


def _find_owners(
    table: TermTable,
    titles: Sequence[tuple[str, str]],
    names: Sequence[str],
    terms: Sequence[Sequence[str]],
    segments: Segments,
) -> dict[int, int]:
    """Return the user's aspect that each catalogue aspect belongs to, where there is one."""
    stems = _stem_phrases([entry.term for entry in table.entries])
    matched = table.match_entries(segments)[1]
    counts = np.bincount(matched[matched >= 0], minlength=len(stems))
    name_stems = _stem_phrases(normalize_terms(names))
    seed_stems = [set(_stem_phrases(seed_terms)) for seed_terms in terms]
    owners = {}
    for aspect, title in enumerate(titles):
        heads = set(_stem_phrases(list(list_head_terms(*title))))
        frequencies, parts = Counter[str](), set()
        for entry, stem, count in zip(table.entries, stems, counts.tolist(), strict=True):
            if entry.aspect == aspect:
                frequencies[stem] += count + 1
                parts |= {stem} if entry.role in NOUN_ROLES else set()
        title_stems = _stem_phrases(normalize_terms(title))
        match_scores = [
            _score_aspect_match(name, seeds, heads, frequencies, parts) + 2 * (name in title_stems)
            for name, seeds in zip(name_stems, seed_stems, strict=True)
        ]
        if max(match_scores) > 0:
            owners[aspect] = int(np.argmax(match_scores))
    return owners


def _score_aspect_match(
    name: str, seeds: set[str], heads: set[str], frequencies: Counter[str], parts: set[str]
) -> float:
    """Return how well a user's aspect corresponds to a catalogue aspect; 0 if it does not.

    `heads` are the words of the catalogue aspect's name, `frequencies` its terms' counts, and
    `parts` its nouns. An aspect named after one of those (`pool`, of Facilities) is narrower.
    """
    shared = seeds & frequencies.keys()
    coverage = sum(frequencies[stem] for stem in shared) / max(frequencies.total(), 1)
    if shared and (name in heads or shared & heads):
        return 1 + (name in heads) + coverage
    if shared and not shared & parts and name in frequencies:  # `cost: overpriced`
        return 1
    is_broad = name not in parts and (len(shared) > 1 or bool(shared - parts))
    return coverage if is_broad and coverage >= MIN_SEED_COVERAGE else 0
