"""Rejecting an invalid run before any work, from what its methods declare."""

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sentclust.config.pipeline import Pipeline
from sentclust.config.presets import find_default_preset
from sentclust.config.seed_words import OPINION_GROUPS, POLARITIES
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.errors import SentclustError, UsageError
from sentclust.plugin.filter import TokenFilter
from sentclust.plugin.registry import get_registry
from sentclust.runtime.diagnostics import warn

_LAYOUT_DESCRIPTIONS = {"sparse": "sparse", "offset": "centred", "dense": "dense"}
_MIN_CHECKED_BYTES = 2**28
"""Smaller memory requirements are not checked, which avoids importing psutil."""


def validate_pipeline(pipeline: Pipeline) -> None:
    """Raise if the methods of `pipeline` cannot work together on any input."""
    for step in pipeline.iter_steps():
        extra = step.method.extra
        if extra is not None and find_spec(extra.module) is None:
            raise SentclustError(
                f"The {step.method.kind} {step.name} needs the extra '{extra.name}'. "
                f'In the sentclust directory, run: pip install ".[{extra.name}]"'
            )
        if step.method.needs_tags and not pipeline.tokenizer.method.gives_tags:
            taggers = _list_methods("tokenizer", lambda tokenizer: tokenizer.gives_tags)
            flags = " or ".join(f"--tokenizer {name}" for name in taggers)
            raise UsageError(
                f"The {step.method.kind} {step.name} needs part-of-speech tags, and "
                f"{pipeline.tokenizer} gives none. Use {flags}."
            )
    _validate_layouts(pipeline)
    _validate_signs(pipeline)
    _validate_cluster_count(pipeline)
    _validate_word_groups(pipeline)


def _validate_layouts(pipeline: Pipeline) -> None:
    weighting, normalizer = pipeline.weight, pipeline.normalize
    final_producer = normalizer if normalizer.method.layout else weighting
    for producer, consumer in ((weighting, normalizer), (final_producer, pipeline.cluster)):
        layout, kind = str(producer.method.layout), consumer.method.kind
        if layout not in consumer.method.accepts:
            compatible = _list_methods(kind, lambda method: layout in method.accepts)  # noqa: B023
            raise UsageError(
                f"The {kind} {consumer.name} cannot take the {_LAYOUT_DESCRIPTIONS[layout]} "
                f"vectors of {producer}. These can: {', '.join(compatible)}."
            )


def _validate_signs(pipeline: Pipeline) -> None:
    for step in (pipeline.weight, pipeline.normalize):
        if step.method.signed and pipeline.cluster.method.needs_non_negative:
            raise UsageError(
                f"The clusterer {pipeline.cluster.name} cannot take the negative weights of "
                f"{step}. Choose another {step.method.kind}."
            )


def _validate_cluster_count(pipeline: Pipeline) -> None:
    k, k_range = pipeline.k, pipeline.cluster.method.k_range
    if k_range is not None and (k == "auto" or not k_range[0] <= k <= k_range[1]):
        raise UsageError(
            f"-k {k}: the clusterer {pipeline.cluster.name} makes {k_range[0]} to {k_range[1]} "
            f"clusters. Use --preset {find_default_preset('text', 'auto')} for any other number, "
            f"or --topics {k} to get topics as well."
        )
    if k != "auto" and pipeline.seeded_cluster_count > k:
        raise UsageError(f"-k {k} is too few for the {len(pipeline.words)} groups in --words.")


def _validate_word_groups(pipeline: Pipeline) -> None:
    name, clusterer = pipeline.cluster.name, pipeline.cluster.method
    if pipeline.words and not clusterer.takes_words:
        raise UsageError(
            f"The clusterer {name} does not use --words. Leave the words out, or use --preset "
            f"{find_default_preset('text')} or --preset {find_default_preset('text', 'auto')}."
        )
    for group in pipeline.words:
        if clusterer.word_groups == "topics" and group in POLARITIES:
            raise UsageError(
                f"--words has a group {group}, which is for sentiment, and {name} finds topics. "
                "Use --topics N instead of -k to get both, or rename the group."
            )
        if clusterer.word_groups == "polarity" and group not in OPINION_GROUPS:
            raise UsageError(
                f"--words has a group {group}, and {name} takes only {', '.join(OPINION_GROUPS)}. "
                "To seed topics with it, add --topics auto."
            )


def validate_learning(pipeline: Pipeline) -> None:
    """Raise if the clusterer of `pipeline` does not take known answers."""
    if not pipeline.cluster.method.takes_answers:
        learners = _list_methods("clusterer", lambda clusterer: clusterer.takes_answers)
        raise UsageError(
            f"The clusterer {pipeline.cluster.name} does not use --learn-from. These do: "
            f"{', '.join(learners)}. To score against the column instead, give it as --label."
        )


def validate_corpus(pipeline: Pipeline, corpus: Corpus) -> None:
    """Raise if `pipeline` cannot work on the kind of input that `corpus` holds."""
    if not isinstance(matrix := corpus.stage_input, Counts):
        return
    if pipeline.words or pipeline.topics or pipeline.aspects:
        raise UsageError("--words, --topics and --aspects need text, not a matrix or vectors.")
    # With `vectors=`, the texts pass through the filters to the namer only.
    naming_steps = () if corpus.vectors is None else (*pipeline.filter, pipeline.name)
    for step in pipeline.iter_steps():
        method = step.method
        needs_text = method.needs_text or method.needs_tags or isinstance(method, TokenFilter)
        if needs_text and step not in naming_steps:
            raise UsageError(
                f"The {step.method.kind} {step.name} needs text, and a matrix has none. "
                "Leave it out, or give the documents themselves."
            )
    if pipeline.cluster.method.needs_non_negative and (matrix.matrix.data < 0).any():
        raise UsageError(
            f"The clusterer {pipeline.cluster.name} cannot take the negative values in the input. "
            "Choose another clusterer."
        )


def validate_fit(pipeline: Pipeline, document_count: int) -> None:
    """Raise if `document_count` documents exceed the free memory, and warn of a no-op step."""
    clusterer = pipeline.cluster.method
    required_bytes = clusterer.memory(min(document_count, clusterer.sample or document_count))
    if required_bytes > _MIN_CHECKED_BYTES and required_bytes > (free_bytes := _get_free_bytes()):
        registry = get_registry()
        base_preset = registry.load_entry(
            registry.find_entry("preset", find_default_preset("base"))
        )
        raise SentclustError(
            f"The clusterer {pipeline.cluster.name} needs {required_bytes / 1e9:,.1f} GB of memory "
            f"for {document_count:,} documents, and {free_bytes / 1e9:.1f} GB is free. Use "
            f"--cluster {base_preset.get_settings()['cluster']} or --preset "
            f"{find_default_preset('text', 'auto')}, which grow linearly, or cluster a sample."
        )
    if clusterer.geometry == "cosine" and pipeline.normalize.method.lost_under_cosine:
        warn(
            f"The normalizer {pipeline.normalize.name} changes nothing here: {pipeline.cluster} "
            "scales every vector to unit length itself. It matters to a Euclidean clusterer."
        )


def _get_free_bytes() -> int:
    import psutil

    free_bytes = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # psutil reports the host's memory, not a container's.
        free_bytes = min(free_bytes, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free_bytes


def _list_methods(kind: str, predicate: Callable[[Any], bool]) -> list[str]:
    """Return the names of the methods of `kind` whose class satisfies `predicate`."""
    return [entry.name for entry, method in get_registry().load_all(kind) if predicate(method)]
