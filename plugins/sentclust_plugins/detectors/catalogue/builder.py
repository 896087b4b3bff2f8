"""Merging the aspects of several domains into one term table."""

from collections.abc import Container, Sequence

import attrs

from sentclust_plugins.detectors.catalogue.domains import (
    GENERAL_DOMAIN,
    AspectDefinition,
    Domain,
    Role,
)
from sentclust_plugins.detectors.catalogue.modifiers import Modifier
from sentclust_plugins.detectors.catalogue.table import ANY_DOMAIN, NO_ASPECT, Entry, TermTable


class TableBuilder:
    """Collects terms. Aspects with one English name, or one displayed name, are one aspect."""

    def __init__(self, uses_arabic_names: bool) -> None:
        self._uses_arabic_names = uses_arabic_names
        self._names: list[str] = []
        self._indices: dict[str, int] = {}
        self._entries: list[Entry] = []
        self._cues: list[list[str]] = []
        self._modifiers: list[Modifier] = []
        self.titles: list[tuple[str, str]] = []
        """The English and the Arabic name of each aspect."""

    def add_domains(self, domains: Sequence[Domain]) -> None:
        """Add the aspects of `domains`, and the phrases that name none in them."""
        general = [a for d in domains if d.name == GENERAL_DOMAIN for a in d.parse_aspects()]
        for domain in domains:
            index = ANY_DOMAIN if domain.name == GENERAL_DOMAIN else len(self._cues)
            for term in domain.get_terms("ignore"):
                self._entries.append(Entry(term, NO_ASPECT, Role.TERMS, index))
            if index != ANY_DOMAIN:
                self._cues.append(domain.get_terms("cues"))
                self._add_specific_aspects(domain, index, general)
        for aspect in general:
            self.add_aspect(aspect, ANY_DOMAIN)
        for domain in (domain for domain in domains if domain.name == GENERAL_DOMAIN):
            self._hide_terms(domain.get_terms("subjects"), ANY_DOMAIN)

    def _add_specific_aspects(
        self, domain: Domain, index: int, general: Sequence[AspectDefinition]
    ) -> None:
        aspects = domain.parse_aspects()
        for aspect in aspects:
            self.add_aspect(aspect, index)
        for aspect in aspects:
            for replaced in (other for other in general if other.name in aspect.replaces):
                self.add_aspect(attrs.evolve(aspect, terms=replaced.terms, modifiers={}), index)
        # `speaker` is an aspect of a laptop, and no aspect in the review of a speaker.
        hidden = domain.get_terms("subjects")
        hidden += [
            t for other in general if other.name in domain.omitted_aspects for t in other.terms
        ]
        self._hide_terms(hidden, index)

    def _hide_terms(self, terms: Sequence[str], domain_index: int) -> None:
        """Make `terms` name no aspect. They are weak, so that other domains keep their senses."""
        self._entries += [Entry(term, NO_ASPECT, Role.WEAK, domain_index) for term in terms]

    def add_aspect(self, aspect: AspectDefinition, domain_index: int) -> None:
        """Add the terms of `aspect` as senses of the domain `domain_index`."""
        name = aspect.arabic_name if self._uses_arabic_names else aspect.name
        index = self._indices.get(aspect.name, self._indices.get(name, len(self._names)))
        if index == len(self._names):
            self._names.append(name)
            self.titles.append((aspect.name, aspect.arabic_name))
        self._indices |= {aspect.name: index, name: index}
        self._entries += [Entry(t, index, role, domain_index) for t, role in aspect.terms.items()]
        self._modifiers += [Modifier(t, index, sign) for t, sign in aspect.modifiers.items()]

    def remove_secondary_terms(self, terms: Container[str]) -> None:
        """Remove `terms` from every domain but the first: `boot` is no aspect of a boot."""
        self._entries = [e for e in self._entries if e.domain <= 0 or e.term not in terms]

    def build(self) -> TermTable:
        """Return the table of everything added so far."""
        return TermTable(
            list(self._names), list(self._entries), list(self._cues), list(self._modifiers)
        )
