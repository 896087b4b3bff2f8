"""The `catalogue-terms` detector."""

from collections.abc import Sequence

import attrs
import numpy as np

from sentclust import AspectSet, AspectTask, Detections, Detector, Segments, UsageError, param
from sentclust_plugins.detectors.catalogue.builder import TableBuilder
from sentclust_plugins.detectors.catalogue.discovery import Discovery
from sentclust_plugins.detectors.catalogue.domains import GENERAL_DOMAIN, Domain, load_domains
from sentclust_plugins.detectors.catalogue.seeds import apply_seeds
from sentclust_plugins.detectors.catalogue.selection import CueTable, select_domains
from sentclust_plugins.detectors.catalogue.table import ANY_DOMAIN, TermTable

MIN_ARABIC_SHARE = 0.8
"""The share of Arabic documents from which `language=auto` gives the aspects Arabic names."""


@attrs.frozen
class CatalogueDetector(Detector):
    """Aspects by their terms: from a catalogue, from the user's seeds and from the corpus.

    The corpus selects the catalogue's domains by their cue words, and each document uses the senses
    of its own domain. A seeded aspect takes over the catalogue aspects that its seeds stand for.
    Nouns that the corpus often judges join the aspect that they occur with, or become new aspects.

    Source: this project. Discovery follows Hu and Liu (2004), Mining and summarizing customer
    reviews, in taking frequent nouns beside opinion words.

    Cost: linear in the number of tokens.
    """

    domains: str = param("auto", "The domains to use, joined by +, or auto.")
    exclude: str = param("", "Domains that auto must not select, joined by +.")
    discover: bool = param(True, "Learn further terms and aspects from the corpus.")
    language: str = param("auto", "The language of the names.", choices=("auto", "en", "ar"))

    is_thread_safe = True
    finds_aspects = True

    def learn(self, segments: Segments, task: AspectTask) -> AspectSet:
        installed = load_domains(task.catalogues)
        excluded = _find_domains(installed, self.exclude)
        installed = [domain for domain in installed if domain not in excluded]
        domains = self._choose_domains(installed, segments)
        is_arabic = self.language == "ar" or (self.language == "auto" and _is_arabic(segments))
        builder = TableBuilder(is_arabic)
        builder.add_domains(domains)
        subjects = [term for domain in domains for term in domain.get_terms("subjects")]
        discovery = Discovery(segments, subjects) if self.discover else None
        if discovery and self.domains == "auto":
            builder.remove_secondary_terms(set(discovery.subjects))
            others = [domain for domain in installed if domain not in domains]
            for aspect in discovery.borrow_aspects(builder.build(), others):
                builder.add_aspect(aspect, ANY_DOMAIN)
        table = builder.build()
        if task.seeds:
            table = apply_seeds(table, builder.titles, task.seeds, segments, task.auto)
        if discovery:
            table = discovery.add_terms(discovery.add_aspects(table) if task.auto else table)
        return AspectSet(tuple(table.names), table.to_state())

    def detect(self, segments: Segments, task: AspectTask, aspects: AspectSet) -> Detections:
        return TermTable.from_state(aspects.state).detect(segments)

    def _choose_domains(self, installed: list[Domain], segments: Segments) -> list[Domain]:
        """Return the domains that apply to `segments`: the best first, the general ones last."""
        general = [domain for domain in installed if domain.name == GENERAL_DOMAIN]
        specific = [domain for domain in installed if domain.name != GENERAL_DOMAIN]
        if self.domains != "auto":
            return _find_domains(specific, self.domains) + general
        cue_table = CueTable([domain.get_terms("cues") for domain in specific])
        scores = cue_table.score_domains(segments, is_selecting=True)
        return [specific[index] for index in select_domains(scores)] + general


def _find_domains(domains: Sequence[Domain], listed: str) -> list[Domain]:
    names = [name for name in listed.split("+") if name not in ("", GENERAL_DOMAIN)]
    known = sorted({domain.name for domain in domains})
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"There is no domain {unknown[0]}. The domains are: {', '.join(known)}.")
    return [domain for name in names for domain in domains if domain.name == name]


def _is_arabic(segments: Segments) -> bool:
    has_arabic = segments.texts.str.contains("[ء-ي]").to_numpy()
    arabic_count = np.count_nonzero(np.bincount(segments.rows[has_arabic]))
    return bool(arabic_count > MIN_ARABIC_SHARE * np.count_nonzero(np.bincount(segments.rows)))
