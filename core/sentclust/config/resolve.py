"""From settings to a pipeline: flags override a config file, which overrides a preset."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from sentclust.config.aspects import ASPECT_STAGES, AUTO, read_aspects
from sentclust.config.pipeline import STAGES, Pipeline, parse_cluster_count
from sentclust.config.presets import find_default_preset
from sentclust.config.seed_words import OPINION_GROUPS, read_words
from sentclust.config.validation import validate_pipeline
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.errors import UsageError, build_unknown_name_error
from sentclust.plugin.estimator_adapter import EstimatorAdapter, find_k_parameter, is_estimator
from sentclust.plugin.filter import ColumnFilter
from sentclust.plugin.registry import get_registry

SETTING_KEYS = ("preset", *STAGES, *ASPECT_STAGES, "aspects", "k", "topics", "words", "seed")

type InputKind = Literal["text", "counts", "weights", "vectors", "text with vectors"]
"""`counts` and `weights` are the contents of a CLUTO matrix file."""
_PRESET_TABLES = {"weights": "weighted", "vectors": "vectors", "text with vectors": "vectors"}
"""The table of a preset that overrides its other settings for each kind of input."""


def read_toml(path: Path) -> dict[str, Any]:
    """Parse the TOML file at `path`, or raise a `UsageError` that names it."""
    try:
        return tomllib.loads(path.expanduser().read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not TOML in UTF-8: {error}. Correct the file.") from error


def read_config(path: Path) -> dict[str, Any]:
    """Return the settings in the `--config` file at `path`. Its paths are relative to it."""
    settings = read_toml(path)
    _reject_unknown_keys(settings, f"{path}: ")
    if isinstance(settings.get("words"), str):
        settings["words"] = path.parent / settings["words"]
    if isinstance(sources := settings.get("aspects"), str | list):
        settings["aspects"] = [
            path.parent / source if isinstance(source, str) and source != AUTO else source
            for source in ([sources] if isinstance(sources, str) else sources)
        ]
    return settings


def resolve_pipeline(*layers: Mapping[str, Any], input_kind: InputKind = "text") -> Pipeline:
    """Merge `layers` of settings into a validated pipeline. Later ones win, and None is ignored.

    `input_kind` selects the default preset, and the table of it that applies.
    """
    overrides = {
        key: value for layer in layers for key, value in layer.items() if value is not None
    }
    _reject_unknown_keys(overrides)
    preset_name = str(overrides.get("preset") or _select_preset(overrides, input_kind != "text"))
    settings = _load_preset(find_default_preset("base")) | _load_preset(preset_name)
    settings |= settings.get(_PRESET_TABLES.get(input_kind, ""), {})
    if is_estimator(overrides.get("cluster")):
        overrides = _adapt_estimator(overrides, input_kind)
    settings |= overrides | {"preset": preset_name}
    settings["words"] = read_words(settings.get("words", {}))
    settings["aspects"] = read_aspects(settings.get("aspects", []))
    if not settings["aspects"] and (unused := sorted(overrides.keys() & set(ASPECT_STAGES))):
        raise UsageError(f"--{unused[0]} needs --aspects auto or --aspects FILE.")
    topic_count = settings.pop("topics", None)
    pipeline = Pipeline.from_settings(settings)
    if topic_count is not None:
        pipeline = _add_second_grouping(pipeline, topic_count)
    if input_kind in ("counts", "weights", "vectors") and "filter" not in overrides:
        filters = tuple(step for step in pipeline.filter if isinstance(step.method, ColumnFilter))
        pipeline = attrs.evolve(pipeline, filter=filters)
    validate_pipeline(pipeline)
    return pipeline


def resolve_for_corpus(corpus: Corpus, *layers: Mapping[str, Any]) -> Pipeline:
    """Resolve `layers` for the kind of input that `corpus` holds."""
    input_kind: Any = "text" if corpus.vectors is None else "text with vectors"
    if isinstance(corpus.documents, Counts):
        values = corpus.source.get("values")
        input_kind = values if values in _PRESET_TABLES else "counts"
    return resolve_pipeline(*layers, input_kind=input_kind)


def _adapt_estimator(overrides: dict[str, Any], input_kind: InputKind) -> dict[str, Any]:
    """Wrap the scikit-learn clusterer in `overrides`. Its number of clusters is the default k."""
    estimator = overrides["cluster"]
    # Unscaled term weights would make a Euclidean method cluster by document length.
    scales_rows = input_kind in ("text", "counts") and "normalize" not in overrides
    k_parameter = find_k_parameter(estimator)
    default_k = {"k": estimator.get_params()[k_parameter]} if k_parameter else {}
    return default_k | overrides | {"cluster": EstimatorAdapter(estimator, scales_rows)}


def _add_second_grouping(pipeline: Pipeline, topic_count: Any) -> Pipeline:
    """Add the pipeline for `--topics topic_count`. It shares the tokenizer, seed and word file."""
    seed_words = {
        name: words for name, words in pipeline.words.items() if name not in OPINION_GROUPS
    }
    topic_settings = {
        "preset": find_default_preset("second-grouping"),
        "tokenizer": pipeline.tokenizer.method,
        "k": parse_cluster_count(topic_count, "--topics"),
        "seed": pipeline.seed,
        "words": seed_words,
        "evaluate": [],
    }
    clusterer, main_words = pipeline.cluster.method, pipeline.words
    if not (clusterer.takes_words and clusterer.word_groups == "any"):
        main_words = {name: words for name, words in main_words.items() if name not in seed_words}
    return attrs.evolve(pipeline, words=main_words, topics=resolve_pipeline(topic_settings))


def _select_preset(overrides: Mapping[str, Any], is_matrix: bool) -> str:
    k = parse_cluster_count(overrides.get("k", 2), "-k")
    if is_matrix:
        return find_default_preset("matrix", k)
    if overrides.keys() & {"weight", "normalize", "cluster"}:
        return find_default_preset("custom-method", k)
    return find_default_preset("text", k)


def _load_preset(name: str) -> dict[str, Any]:
    registry = get_registry()
    settings: dict[str, Any] = registry.load_entry(
        registry.find_entry("preset", name)
    ).get_settings()
    pipeline_keys = [key for key in settings if key not in _PRESET_TABLES.values()]
    _reject_unknown_keys(pipeline_keys, f"The preset {name}: ")
    return settings


def _reject_unknown_keys(keys: Iterable[str], message_prefix: str = "") -> None:
    for key in keys:
        if key not in SETTING_KEYS:
            error = build_unknown_name_error("setting", key, SETTING_KEYS)
            raise UsageError(f"{message_prefix}{error}")
