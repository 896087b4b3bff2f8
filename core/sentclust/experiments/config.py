"""A grid's config file, validated before any data is read."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import attrs

from sentclust.api import File
from sentclust.config.pipeline import Pipeline, parse_cluster_count
from sentclust.config.resolve import read_toml, resolve_pipeline
from sentclust.config.seed_words import read_words
from sentclust.config.step import Step
from sentclust.errors import UsageError, build_unknown_name_error
from sentclust.experiments.datasets import DatasetConfig
from sentclust.experiments.design import AXES, format_level
from sentclust.experiments.schema import Schema, ensure_list, validate_table
from sentclust.plugin.estimator_adapter import EstimatorAdapter, is_estimator

MAX_CELL_COUNT = 1_000_000

_SCHEMA: Schema = {
    "k": (int, str, list),  # `_parse_k` rejects a list with a more specific message.
    "seeds": (list,),  # `seeds = 5` is ambiguous: five seeds, or the seed 5.
    "evaluate": (list, str),
    "preset": (str,),
    "words": (str, dict),
    "datasets": (dict,),
    "axes": (dict,),
    "families": (dict,),
}
type Steps = tuple[Step[Any], ...]


@attrs.frozen
class GridConfig:
    """The validated content of a config file."""

    title: str
    base: Pipeline
    """The preset, with the grid's evaluators and words."""
    k: int | str | None
    """None selects the preset's."""
    seeds: list[int]
    datasets: dict[str, DatasetConfig]
    axes: dict[str, list[Steps]]
    """The levels of every stage. A level is one step, or any number for `filter`."""
    explicit_stages: frozenset[str]
    """The stages under `[axes]`. The others come from the preset."""
    families: dict[str, str]
    """The family of each clusterer that has one."""

    @classmethod
    def read(cls, config: File | Mapping[str, Any], data: File | None = None) -> Self:
        """Read `config`, a TOML file or its content. Paths are relative to `data` or the file."""
        data_directory = None if data is None else Path(data).expanduser()
        if data_directory is not None and not data_directory.is_dir():
            raise UsageError(f"--data {data} is not a directory. Name the one with the data sets.")
        if isinstance(config, Mapping):
            return cls._from_table("Grid", config, Path(), data_directory or Path())
        path = Path(config).expanduser()
        table = read_toml(path)
        try:
            return cls._from_table(path.stem, table, path.parent, data_directory or path.parent)
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None

    @classmethod
    def _from_table(
        cls, title: str, config: Mapping[str, Any], config_directory: Path, data_directory: Path
    ) -> Self:
        table = validate_table(config, _SCHEMA, "grid")
        if not table.get("datasets"):
            raise UsageError('There is no data set: add [datasets] and name = { path = "FILE" }.')
        _reject_misnested_keys(table)
        base = _build_base_pipeline(table, config_directory)
        seeds = [_replace_setting(base, "seed", seed).seed for seed in table.get("seeds", [0])]
        _require_distinct("seeds", map(str, seeds))
        axes = _parse_axes(table.get("axes", {}), base)
        datasets = {
            name: DatasetConfig.from_entry(name, entry, data_directory)
            for name, entry in table["datasets"].items()
        }
        cell_count = len(datasets) * len(seeds) * math.prod(map(len, axes.values()))
        if cell_count > MAX_CELL_COUNT:
            raise UsageError(
                f"The grid has {cell_count:,} cells; the maximum is {MAX_CELL_COUNT:,}. Split it."
            )
        return cls(
            title=title,
            base=base,
            k=_parse_k(table.get("k")),
            seeds=seeds,
            datasets=datasets,
            axes=axes,
            explicit_stages=frozenset(table.get("axes", {})),
            families=_parse_families(table.get("families", {})),
        )


def _reject_misnested_keys(table: Mapping[str, Any]) -> None:
    """Catch a top-level key that was appended to the file, and so belongs to its last table."""
    datasets = table["datasets"]
    non_datasets = [key for key, value in datasets.items() if type(value) in (int, list)]
    for key in (*table.get("axes", {}), *non_datasets):
        if key in _SCHEMA:
            raise UsageError(
                f"{key} is set once for the whole grid: move it above the first [table]."
            )
    if isinstance(datasets.get("path"), str | list):
        raise UsageError(
            'Give each data set a name: under [datasets], write name = { path = "FILE", label = '
            '"COLUMN" }.'
        )


def _build_base_pipeline(table: Mapping[str, Any], config_directory: Path) -> Pipeline:
    base = resolve_pipeline({"preset": table.get("preset", "plain")})
    if "evaluate" in table:
        base = _replace_setting(base, "evaluate", table["evaluate"])
    _require_distinct("evaluate", (step.to_spec() for step in base.evaluate))
    if (words := table.get("words")) is None:
        return base
    source = config_directory / words if isinstance(words, str) else words
    return attrs.evolve(base, words=read_words(source))


def _replace_setting(base: Pipeline, key: str, value: Any) -> Pipeline:
    """Set `key` to `value` without validating the pipeline: a level may suit only some cells."""
    return Pipeline.from_settings(base.to_settings() | {key: value})


def _parse_k(k: Any) -> int | str | None:
    if k is None or k == "classes":
        return None if k is None else "classes"
    try:
        return parse_cluster_count(k, "k")
    except UsageError:
        raise UsageError(f'k = {k!r}: give one whole number from 1, "classes" or "auto".') from None


def _parse_axes(table: Mapping[str, Any], base: Pipeline) -> dict[str, list[Steps]]:
    for stage in table:
        if stage not in AXES:
            raise build_unknown_name_error("axis", stage, AXES)
    axes = {}
    for stage in AXES:
        axes[stage] = [base.get_stage_steps(stage)]
        if stage in table:
            axes[stage] = [_parse_level(base, stage, level) for level in ensure_list(table[stage])]
        labels = (format_level(step.to_spec() for step in steps) for steps in axes[stage])
        _require_distinct(f"The axis {stage}", labels)
    return axes


def _parse_level(base: Pipeline, stage: str, level: Any) -> Steps:
    if stage == "cluster" and is_estimator(level):
        # Its `repr` lists the non-default parameters, as a method string does.
        label = " ".join(repr(level).split())
        return (Step(label, EstimatorAdapter(level, scales_rows=False)),)
    return _replace_setting(base, stage, level).get_stage_steps(stage)


def _parse_families(table: Mapping[str, Any]) -> dict[str, str]:
    memberships = [
        (Step.from_spec("clusterer", member).to_spec(), family)
        for family, members in table.items()
        for member in ensure_list(members)
    ]
    if memberships:
        _require_distinct("[families]", (label for label, _ in memberships))
    return dict(memberships)


def _require_distinct(list_name: str, labels: Iterable[str]) -> None:
    """Raise if `labels` is empty or has a duplicate."""
    counts = Counter(labels)
    if not counts:
        raise UsageError(f"{list_name} is empty: list at least one value, or omit it.")
    for label, count in counts.items():
        if count > 1:
            raise UsageError(f"{list_name} has {label} twice: keep one.")
