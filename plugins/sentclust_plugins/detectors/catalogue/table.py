"""The term table: everything that the detector knows after learning, and how it is applied."""

import json
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import attrs
import numpy as np

from sentclust import Detections, Ints, Segments, State
from sentclust_plugins.detectors.catalogue.domains import Role
from sentclust_plugins.detectors.catalogue.modifiers import Modifier, ModifierTable
from sentclust_plugins.detectors.catalogue.phrases import PhraseMatcher, PhraseMatches
from sentclust_plugins.detectors.catalogue.selection import CueTable
from sentclust_plugins.detectors.catalogue.syntax import WEAK_CONFIDENCE, resolve_terms

NO_ASPECT = -1
"""The aspect of a phrase that only hides the terms inside it: `room for improvement`."""
ANY_DOMAIN = -1
"""The domain of a general term."""
SEED_DOMAIN = -2
"""The domain of a seed word, which overrides every other sense."""

NOUN_ROLES = (Role.TERMS, Role.BROAD, Role.HEAD)

_POLARITY_BY_ROLE = np.array([0, -1, 1, 0, 0, 0], np.int8)
_CONFIDENCE_BY_ROLE = np.array([0.75, 0.85, 0.85, WEAK_CONFIDENCE, 1, 1])
"""The word that names an aspect is the least likely to have another sense."""


class Entry(NamedTuple):
    """One sense of a term."""

    term: str
    aspect: int
    role: int
    domain: int
    """An index into `TermTable.cues`, `ANY_DOMAIN` or `SEED_DOMAIN`."""


@attrs.frozen(eq=False, slots=False)
class TermTable:
    """The terms of the selected domains, the seeds and the learned terms."""

    names: list[str]
    entries: list[Entry]
    cues: list[list[str]]
    """The cues of each selected domain, which choose the senses for a document."""
    modifiers: list[Modifier]

    def to_state(self) -> State:
        """Return the table as JSON in a byte array, so that a model needs no catalogue."""
        text = json.dumps([self.names, self.entries, self.cues, self.modifiers], ensure_ascii=False)
        return {"term_table": np.frombuffer(text.encode(), np.uint8)}

    @classmethod
    def from_state(cls, state: State) -> TermTable:
        """Return the table that `to_state` stored in `state`."""
        return _parse_table(state["term_table"].tobytes())

    def detect(self, segments: Segments) -> Detections:
        """Return the terms of aspects in `segments`."""
        matches, entries = self.match_entries(segments)
        aspects, roles = self.get_aspects(entries), self.get_roles(entries)
        polarities, confidences = _POLARITY_BY_ROLE[roles], _CONFIDENCE_BY_ROLE[roles]
        spans = (matches.starts, matches.stops)
        found = Detections(matches.segments, aspects, *spans, polarities, confidences)
        kept = np.flatnonzero(aspects != NO_ASPECT)
        is_seed = self._columns[2].take(entries[kept]) == SEED_DOMAIN
        is_broad = roles[kept] == Role.BROAD
        terms = resolve_terms(segments.tokens, found.select(kept), is_seed, is_broad)
        modifiers = self._modifier_table.find_modifiers(segments.tokens, terms)
        # In `delivery was slow`, `slow` is about delivery, and no term of Performance.
        is_modifier = np.zeros(len(segments.tokens.ids), np.bool_)
        is_modifier[modifiers.starts] = True
        is_modifier[found.starts[kept[is_seed]]] = False
        terms = terms.select(~is_modifier[terms.starts] | (terms.stops > terms.starts + 1))
        return Detections.from_parts([terms, modifiers, *self._repeat_shared_seeds(found, entries)])

    def get_aspects(self, entries: Ints) -> Ints:
        """Return the aspect of each index in `entries`; `NO_ASPECT` for -1."""
        return np.asarray(self._columns[0].take(entries))

    def get_roles(self, entries: Ints) -> Ints:
        """Return the `Role` of each index in `entries`."""
        return np.asarray(self._columns[1].take(entries))

    def match_entries(self, segments: Segments) -> tuple[PhraseMatches, Ints]:
        """Return the matches in `segments`, and the index of each one's entry, or -1."""
        matches = self._matcher.find_matches(segments.tokens)
        domains = np.zeros(segments.document_count, np.int64)
        if len(self.cues) > 1:
            scores = self._cue_table.score_domains(segments)
            domains = np.where(scores.any(axis=1), scores.argmax(axis=1), len(self.cues))
        return matches, self._senses[domains[segments.rows[matches.segments]], matches.phrases]

    @cached_property
    def _cue_table(self) -> CueTable:
        return CueTable(self.cues)

    @cached_property
    def _modifier_table(self) -> ModifierTable:
        return ModifierTable(self.modifiers, len(self.names))

    @cached_property
    def _term_indices(self) -> dict[str, int]:
        terms = dict.fromkeys(entry.term for entry in self.entries)
        return {term: index for index, term in enumerate(terms)}

    @cached_property
    def _matcher(self) -> PhraseMatcher:
        return PhraseMatcher(list(self._term_indices), set(self._generate_inflected_words()))

    def _generate_inflected_words(self) -> Iterator[str]:
        """Yield the words that may be verbs or adjectives. `rate` is a price; `rated` is not."""
        for term, _, role, domain in self.entries:
            if role not in NOUN_ROLES or domain == SEED_DOMAIN:
                yield term.partition(" ")[0]

    @cached_property
    def _columns(self) -> Ints:
        """The entries' aspects, roles and domains, then those of entry -1."""
        rows = [*(entry[1:] for entry in self.entries), (NO_ASPECT, Role.TERMS, ANY_DOMAIN)]
        return np.array(rows, np.int32).T

    @cached_property
    def _senses(self) -> Ints:
        """The entry for each (document domain, term), or -1.

        A seed comes first, then the document's own domain, the general terms, and last the other
        selected domains, whose weak terms do not apply. The last row is for a document without a
        cue, where every selected domain comes before the general terms.
        """
        aspects, roles, domains = self._columns[:, :-1]
        is_strong, is_general = roles != Role.WEAK, domains == ANY_DOMAIN
        masks_by_row = [[is_strong, is_general, domains == d] for d in range(len(self.cues))]
        is_primary = (domains == 0) & (aspects != NO_ASPECT)
        masks_by_row.append([is_primary, is_general, is_strong & ~is_general])
        terms = np.array([self._term_indices[entry.term] for entry in self.entries], np.int64)
        senses = np.full((len(masks_by_row), len(self._term_indices)), -1, np.int32)
        for row, masks in zip(senses, masks_by_row, strict=True):
            for indices in map(np.flatnonzero, [*masks, domains == SEED_DOMAIN]):
                matched_terms, first = np.unique(terms[indices], return_index=True)
                row[matched_terms] = indices[first]
        return senses

    def _repeat_shared_seeds(self, found: Detections, entries: Ints) -> Iterator[Detections]:
        """Yield the detections of each seed again, for every later aspect that lists it too."""
        first_entries: dict[str, int] = {}
        for index, (term, aspect, _, domain) in enumerate(self.entries):
            if domain == SEED_DOMAIN and first_entries.setdefault(term, index) != index:
                shared = found.select(entries == first_entries[term])
                yield attrs.evolve(shared, aspects=np.full(len(shared), aspect))


@lru_cache(maxsize=2)
def _parse_table(serialized: bytes) -> TermTable:
    names, entries, cues, modifiers = json.loads(serialized)
    return TermTable(
        names, list(map(Entry._make, entries)), cues, list(map(Modifier._make, modifiers))
    )
