"""The `catalogue-neural` detector."""

from collections.abc import Iterator

import attrs
import numpy as np

from sentclust import AspectSet, AspectTask, Detections, Floats, Ints, Segments, State, param
from sentclust_plugins.common.embeddings.choice import UsesEncoders, needs_multilingual
from sentclust_plugins.common.embeddings.hub import TOPIC_ENGLISH
from sentclust_plugins.detectors.catalogue import CatalogueDetector
from sentclust_plugins.detectors.catalogue.syntax import WEAK_CONFIDENCE

# Chosen on the SemEval restaurant and laptop sentences, and on OpoSum's boots.
RIDGE_PENALTY = 8.0
MIN_EXAMPLE_COUNT = 8
"""The segments with an aspect's terms that its regression needs. With fewer, the terms decide."""
MIN_ADDED_RELEVANCE = 0.8
"""The relevance from which a segment gets an aspect without having a term of it."""
MIN_RELEVANCE_BY_CONFIDENCE = ((WEAK_CONFIDENCE, 1.0), (0.75, 0.1))
"""The relevance that a term needs to count: much for a weak term, and little for a sure one."""
ADDED_CONFIDENCE = 0.5
_BLOCK_SIZE = 20_000


@attrs.frozen
class NeuralDetector(UsesEncoders, CatalogueDetector):
    """`catalogue-terms`, corrected by a sentence encoder that is trained on its matches.

    For each aspect, a ridge regression learns from the segments' vectors where its terms occur. Its
    output is scaled to a relevance: 0 for the mean segment without a term, and 1 for the mean
    segment with one, both by leave-one-out. A term in a segment of low relevance is dropped, and a
    segment of high relevance gets its best aspect without a term.

    Source: this project. The method is self-training, as in Yarowsky (1995).

    Cost: the encoder reads every segment, which takes far longer than everything else.
    """

    english: str = param(
        TOPIC_ENGLISH, "The English encoder: a directory, a hub name or name@revision."
    )

    def learn(self, segments: Segments, task: AspectTask) -> AspectSet:
        aspects = super().learn(segments, task)
        terms = super().detect(segments, task, aspects)
        targets = np.zeros((len(segments), len(aspects.names)))
        np.maximum.at(targets, (terms.segments, terms.aspects), terms.confidences)
        state, used = dict(aspects.state), []
        for multilingual, indices in _group_by_encoder(segments):
            counts = np.count_nonzero(targets[indices], axis=0)
            columns = np.flatnonzero(np.minimum(counts, len(indices) - counts) >= MIN_EXAMPLE_COUNT)
            if len(columns):
                vectors = self.get_embedder(multilingual).embed_unit(segments.texts[indices], 1)
                key = _get_state_key(multilingual)
                state[f"{key}_aspects"] = columns
                state[f"{key}_weights"] = fit_relevance(vectors, targets[indices][:, columns])
                used.append(multilingual)
        return AspectSet(aspects.names, state | self.record_encoders(used))

    def detect(self, segments: Segments, task: AspectTask, aspects: AspectSet) -> Detections:
        terms = super().detect(segments, task, aspects)
        relevances = np.ones(len(terms))
        added = []
        for indices, columns, block in self._iter_relevances(segments, aspects.state):
            inside = np.flatnonzero(
                np.isin(terms.segments, indices) & np.isin(terms.aspects, columns)
            )
            cells = (
                np.searchsorted(indices, terms.segments[inside]),
                np.searchsorted(columns, terms.aspects[inside]),
            )
            relevances[inside] = block[cells]
            is_new = (block >= MIN_ADDED_RELEVANCE) & (block == block.max(axis=1, keepdims=True))
            is_new[cells] = False
            found = Detections.from_mask(is_new)
            added.append(
                attrs.evolve(
                    found,
                    segments=indices[found.segments],
                    aspects=columns[found.aspects],
                    confidences=found.confidences * ADDED_CONFIDENCE,
                )
            )
        is_kept = relevances >= np.interp(terms.confidences, *MIN_RELEVANCE_BY_CONFIDENCE)
        return Detections.from_parts([terms.select(is_kept), *added])

    def _iter_relevances(
        self, segments: Segments, state: State
    ) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Yield blocks of segment indices, the aspects with a regression, and their relevances."""
        for multilingual, indices in _group_by_encoder(segments):
            key = _get_state_key(multilingual)
            if (weights := state.get(f"{key}_weights")) is None:
                continue
            embedder = self.get_embedder(multilingual, state)
            for block in np.array_split(indices, len(indices) // _BLOCK_SIZE + 1):
                vectors = embedder.embed_unit(segments.texts[block], 1)
                yield block, state[f"{key}_aspects"], vectors @ weights[:-1] + weights[-1]


def fit_relevance(vectors: Floats, targets: Floats) -> Floats:
    """Return the weights, then a row of intercepts, that map `vectors` to relevances.

    `targets` has a column per aspect: the confidence of each segment's best term, or 0.
    """
    mean = vectors.mean(axis=0, dtype=np.float64)
    centred, residuals = vectors - mean, targets - targets.mean(axis=0)
    inverse = np.linalg.inv(centred.T @ centred + RIDGE_PENALTY * np.eye(len(mean)))
    weights = inverse @ (centred.T @ residuals)
    leverages = ((centred @ inverse) * centred).sum(axis=1, keepdims=True)
    held_out = (centred @ weights - leverages * residuals) / (1 - leverages)
    low, high = (held_out.mean(axis=0, where=mask) for mask in (targets == 0, targets > 0))
    scales = 1 / np.maximum(high - low, 1e-3)
    return np.vstack([weights, -mean @ weights - low]) * scales


def _group_by_encoder(segments: Segments) -> Iterator[tuple[bool, Ints]]:
    is_multilingual = needs_multilingual(segments.texts)
    for multilingual in (False, True):
        if len(indices := np.flatnonzero(is_multilingual == multilingual)):
            yield multilingual, indices


def _get_state_key(multilingual: bool) -> str:
    return "multilingual" if multilingual else "english"
