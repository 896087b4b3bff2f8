"""Choosing the domains that apply to a corpus, and to each of its documents."""

from collections.abc import Sequence

import numpy as np

from sentclust import Floats, Segments
from sentclust_plugins.detectors.catalogue.phrases import PhraseMatcher

MIN_DOMAIN_SHARE = 0.07
"""The share of the evidence that a further domain must explain better than those chosen."""
MAX_DOMAIN_COUNT = 8
TOP_CUE_WEIGHT = 0.3


class CueTable:
    """The `cues` of each domain. A cue that n domains share weighs 1 / sqrt(n) in each."""

    def __init__(self, cues: Sequence[Sequence[str]]) -> None:
        cue_indices = {cue: index for index, cue in enumerate(sorted(set().union(*cues)))}
        self._weights = np.zeros((len(cue_indices), len(cues)), np.float32)
        for domain, listed in enumerate(cues):
            self._weights[[cue_indices[cue] for cue in listed], domain] = 1
        self._weights /= np.sqrt(self._weights.sum(axis=1, keepdims=True))
        self._matcher = PhraseMatcher(list(cue_indices))

    def score_domains(self, segments: Segments, is_selecting: bool = False) -> Floats:
        """Return the weight of each domain's distinct cues in each document: (documents, domains).

        With `is_selecting`, each domain's commonest cue in the corpus weighs less, so that one
        ambiguous word (`boot`) selects nothing.
        """
        matches, weights = self._matcher.find_matches(segments.tokens), self._weights.copy()
        keys = np.sort(segments.rows[matches.segments] * len(weights) + matches.phrases)
        rows, cues = np.divmod(keys[np.diff(keys, prepend=-1) > 0], len(weights))
        if is_selecting and len(weights):
            counts = np.bincount(cues, minlength=len(weights))
            top_cues = ((weights > 0) * counts[:, None]).argmax(axis=0)
            weights[top_cues, np.arange(len(top_cues))] *= TOP_CUE_WEIGHT
        scores = np.zeros((segments.document_count, weights.shape[1]), np.float32)
        for column, domain_weights in zip(scores.T, weights.T, strict=True):
            np.add.at(column, rows, domain_weights.take(cues))
        return scores


def select_domains(scores: Floats) -> list[int]:
    """Return the columns of `scores` that explain the corpus, greedily, the best first.

    One cue is often an accident, so a document's evidence for a domain grows with the cube of
    its score, up to a limit that keeps long documents from outweighing short ones.
    """
    evidence = scores**3 / (8 + scores.max(axis=1, keepdims=True, initial=0) ** 3)
    explained = np.zeros((len(scores), 1), np.float32)
    selected: list[int] = []
    while len(selected) < min(MAX_DOMAIN_COUNT, scores.shape[1]):
        gains = np.maximum(evidence - 3 * explained, 0).sum(axis=0, dtype=np.float64)
        if gains.max() <= MIN_DOMAIN_SHARE * explained.sum(dtype=np.float64):
            break
        selected.append(int(gains.argmax()))
        explained = np.maximum(explained, evidence[:, selected[-1:]])
    return selected
