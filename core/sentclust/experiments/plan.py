"""From a config and its data sets to a design, and to the settings and order of its cells."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, Self

import attrs

from sentclust.config.pipeline import LIST_STAGES
from sentclust.config.resolve import resolve_for_corpus
from sentclust.config.step import Step
from sentclust.data.corpus import Corpus
from sentclust.experiments.config import GridConfig, Steps
from sentclust.experiments.dataset_info import describe_dataset
from sentclust.experiments.design import AXES, Cell, Design, Level, Measure
from sentclust.pipeline.runner import get_sample_key
from sentclust.plugin.estimator_adapter import EstimatorAdapter
from sentclust.plugin.evaluator import Evaluator
from sentclust.plugin.fingerprints import (
    Fingerprints,
    PluginKey,
    compute_result_fingerprints,
    find_registered_methods,
    hash_code,
    hash_json,
)
from sentclust.plugin.method import Method

_MEASURE_FINGERPRINT_LENGTH = 10
"""Every record repeats these, and each is compared only with those of the same evaluator."""


@attrs.frozen
class Plan:
    """A grid whose data sets have been read."""

    config: GridConfig
    design: Design
    installed_plugins: list[PluginKey]
    """The plugins of the cells that have an entry point."""
    registered_methods: dict[PluginKey, type[Method]]
    """The classes of those that were registered in this process."""

    @classmethod
    def from_config(cls, config: GridConfig, corpora: Mapping[str, Corpus]) -> Self:
        overrides = {name: _find_overrides(config, corpus) for name, corpus in corpora.items()}
        levels = chain(*config.axes.values(), *(stages.values() for stages in overrides.values()))
        methods = {step.plugin_key: step.method for step in chain(*levels, config.base.evaluate)}
        plugin_keys = [key for key in methods if not isinstance(methods[key], EstimatorAdapter)]
        fingerprints = compute_result_fingerprints(plugin_keys) | {
            key: _hash_estimator(method.estimator, config)
            for key, method in methods.items()
            if isinstance(method, EstimatorAdapter)
        }
        datasets = []
        for name, corpus in corpora.items():
            adapted_levels = {
                stage: _build_level(stage, steps, fingerprints)
                for stage, steps in overrides[name].items()
            }
            datasets.append(describe_dataset(name, corpus, config, adapted_levels))
        namers = list(chain(*config.axes["name"]))
        design = Design(
            title=config.title,
            datasets=datasets,
            axes={
                stage: [_build_level(stage, steps, fingerprints) for steps in axis]
                for stage, axis in config.axes.items()
            },
            seeds=config.seeds,
            measures=[_build_measure(step, namers, fingerprints) for step in config.base.evaluate],
            families=config.families,
            fingerprint=hash_json(config.base.words),
        )
        registered_methods = find_registered_methods(plugin_keys)
        installed_plugins = [key for key in plugin_keys if key not in registered_methods]
        return cls(config, design, installed_plugins, registered_methods)

    def get_settings(self, cell: Cell) -> dict[str, Any]:
        """Return the pipeline settings of `cell`."""
        settings: dict[str, Any] = {
            stage: level.specs if stage in LIST_STAGES else level.specs[0]
            for stage, level in self.design.get_levels(cell).items()
        }
        settings |= {
            "preset": self.config.base.preset,
            "words": self.config.base.words,
            "k": self.design.datasets[cell[0]].k,
            "seed": self.design.seeds[cell[-1]],
        }
        clusterer = self.config.axes["cluster"][cell[1 + AXES.index("cluster")]][0].method
        if isinstance(clusterer, EstimatorAdapter):
            # As in `sentclust.run`, the estimator determines what the config does not set.
            settings["cluster"] = clusterer.estimator
            if self.config.k is None:
                del settings["k"]
            if "normalize" not in self.config.explicit_stages:
                del settings["normalize"]
        return settings

    def get_sort_key(self, cell: Cell) -> tuple[int, ...]:
        """Return a key whose common prefix with another cell's is the work that they share."""
        dataset, tokenizer, filters, weight, normalizer, clusterer, namer, seed = cell
        levels = [self.config.axes[stage][i] for stage, i in zip(AXES, cell[1:-1], strict=True)]
        method = self.config.axes["cluster"][clusterer][0].method
        row_count = self.design.datasets[dataset].documents
        sample_key = get_sample_key(method, row_count, seed) or (0, 0, 0)
        needs_tags = any(step.method.needs_tags for step in chain(*levels))
        vectors_key = (tokenizer, needs_tags, filters, weight, normalizer, method.reads_words)
        return (dataset, *sample_key, *vectors_key, clusterer, seed, namer)


def _find_overrides(config: GridConfig, corpus: Corpus) -> dict[str, Steps]:
    """Return the preset's stages that `sentclust run` would adapt to `corpus`."""
    adapted = resolve_for_corpus(corpus, {"preset": config.base.preset})
    return {
        stage: adapted.get_stage_steps(stage)
        for stage in AXES
        if stage not in config.explicit_stages
        and adapted.get_stage_steps(stage) != config.axes[stage][0]
    }


def _hash_estimator(estimator: Any, config: GridConfig) -> str:
    """Hash a scikit-learn `estimator`, and the omissions in `config` that change how it is run."""
    return hash_json(hash_code(estimator), config.k is None, "normalize" in config.explicit_stages)


def _hash_steps(steps: Iterable[Step[Any]], fingerprints: Fingerprints) -> str:
    # Default values are omitted, so that a method can gain a parameter and keep its cells.
    return hash_json([(step.to_spec(), fingerprints[step.plugin_key]) for step in steps])


def _build_level(stage: str, steps: Steps, fingerprints: Fingerprints) -> Level:
    specs = [step.to_spec() for step in steps]
    # A namer changes no label, so its code counts only for the evaluators that read the names.
    return Level(specs, hash_json(specs) if stage == "name" else _hash_steps(steps, fingerprints))


def _build_measure(
    step: Step[Evaluator], namers: list[Step[Any]], fingerprints: Fingerprints
) -> Measure:
    evaluator = step.method
    fingerprint = _hash_steps([step, *namers] if evaluator.needs_names else [step], fingerprints)
    return Measure(
        label=step.to_spec(),
        method=step.name,
        parameters=evaluator.get_values(),
        higher_is_better=evaluator.higher_is_better,
        needs_clusters=evaluator.needs_clusters,
        fingerprint=fingerprint[:_MEASURE_FINGERPRINT_LENGTH],
    )
