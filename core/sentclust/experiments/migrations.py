"""Carrying the finished cells of grid format 1 over to format 2.

A format-1 key hashes the release, the evaluators, and every parameter of every method. A format-2
key hashes each method's revision and non-default parameters instead. To migrate, each factor of the
format-1 design that would still give the same result gets its format-2 fingerprint.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, combinations, product
from typing import Any

import attrs
import polars as pl

from sentclust.config.pipeline import STAGES
from sentclust.config.step import Step, format_spec
from sentclust.data.corpus import Corpus
from sentclust.errors import SentclustError
from sentclust.experiments.design import Cell, DatasetInfo, Design, Level, Measure
from sentclust.experiments.plan import Plan
from sentclust.experiments.record import Record
from sentclust.plugin.fingerprints import compute_fingerprints, hash_json, is_builtin

_FORMAT_1_RELEASE = "0.1.0"
"""The only release that wrote format 1. Each of its methods has `revision = 1`."""
FORMAT_1_VERSIONS = {"sentclust": _FORMAT_1_RELEASE}

_UNASSIGNED_WARNING = re.compile(r"Documents with no usable word, and so no cluster: ([\d,]+)\.")


def add_unassigned_count(record: Record) -> Record:
    """Fill in `unassigned` for a `record` of format 1, which had it only as a warning."""
    if record.unassigned is not None or record.error is not None:
        return record
    match = _UNASSIGNED_WARNING.search(" ".join(record.warnings))
    return attrs.evolve(record, unassigned=int(match[1].replace(",", "")) if match else 0)


def upgrade_design(old_design: Design, plan: Plan, corpus: Corpus) -> Design:
    """Return `old_design` with `plan`'s fingerprint on each factor unchanged for `corpus`."""
    design, words = plan.design, plan.config.base.words
    texts = pl.Series(list(chain(*words.values())), dtype=pl.String)
    if isinstance(corpus.documents, pl.Series):
        texts = texts.append(corpus.documents)
    levels = [(stage, level) for stage, axis in design.axes.items() for level in axis]
    levels += [item for dataset in design.datasets for item in dataset.instead.items()]
    current_levels = {(stage, level.label): level for stage, level in levels}
    current_measures = {measure.label: measure for measure in design.measures}

    def upgrade_level(stage: str, old_level: Level) -> Level:
        # A namer changes no label. `_is_measure_unchanged` accounts for it.
        if stage == "name" or _is_level_unchanged(stage, old_level, texts):
            return current_levels.get((stage, old_level.label), old_level)
        return old_level

    def upgrade_dataset(dataset: DatasetInfo) -> DatasetInfo:
        overrides = {stage: upgrade_level(stage, level) for stage, level in dataset.instead.items()}
        return attrs.evolve(dataset, instead=overrides)

    has_same_words = _hash_shared_factors(old_design, words) == old_design.fingerprint
    return attrs.evolve(
        old_design,
        fingerprint=design.fingerprint if has_same_words else old_design.fingerprint,
        axes={
            stage: [upgrade_level(stage, level) for level in axis]
            for stage, axis in old_design.axes.items()
        },
        datasets=list(map(upgrade_dataset, old_design.datasets)),
        measures=[
            current_measures.get(measure.label, measure)
            if _is_measure_unchanged(measure, old_design, texts)
            else measure
            for measure in old_design.measures
        ],
    )


def migrate_records(
    old_records: Mapping[Cell, Record], upgraded_designs: Mapping[str, Design], design: Design
) -> dict[Cell, Record]:
    """Return the successful `old_records` that `design` can reuse, under its own cells.

    `upgraded_designs` has the result of `upgrade_design` for each data set's name.
    """
    cells_by_key = {design.compute_key(cell): cell for cell in design.iter_cells()}
    records = {}
    for name, upgraded in upgraded_designs.items():
        evaluated = {measure.label: measure.fingerprint for measure in upgraded.measures}
        for old_cell, record in old_records.items():
            is_candidate = record.error is None and upgraded.datasets[old_cell[0]].name == name
            if is_candidate and (key := upgraded.compute_key(old_cell)) in cells_by_key:
                records[cells_by_key[key]] = attrs.evolve(record, evaluated=evaluated)
    return records


def _is_level_unchanged(stage: str, old_level: Level, texts: pl.Series) -> bool:
    """Return whether the installed methods of `old_level` give its format-1 result on `texts`."""
    with suppress(SentclustError):  # A method may have been uninstalled.
        steps = [Step.from_spec(STAGES[stage], spec) for spec in old_level.specs]
        if any(step.method.find_oldest_revision(texts) > 1 for step in steps):
            return False
        candidates = product(*map(_list_format_1_identities, steps))
        return any(hash_json(candidate) == old_level.fingerprint for candidate in candidates)
    return False


def _list_format_1_identities(step: Step[Any]) -> Iterator[tuple[str, str]]:
    """Yield each (full method string, fingerprint) that `step` may have had in format 1.

    A built-in method may have gained parameters since, so each subset of those that have their
    default value is omitted in turn. A match then shows that the other defaults are unchanged.
    """
    values, fingerprint = step.method.get_values(), _get_format_1_fingerprint(*step.plugin_key)
    if not is_builtin(*step.plugin_key):
        yield format_spec(step.name, values), fingerprint
    else:
        parameters = step.method.get_parameters()
        defaulted_names = [name for name in values if values[name] == parameters[name].default]
        for omitted_count in range(len(defaulted_names) + 1):
            for omitted in combinations(defaulted_names, omitted_count):
                old_values = {name: values[name] for name in values if name not in omitted}
                yield format_spec(step.name, old_values), fingerprint


def _get_format_1_fingerprint(kind: str, name: str) -> str:
    if is_builtin(kind, name):
        return f"sentclust {_FORMAT_1_RELEASE}"
    return compute_fingerprints([(kind, name)])[kind, name]


def _to_format_1_level(measure: Measure) -> Level:
    fingerprint = _get_format_1_fingerprint("evaluator", measure.method)
    full_spec = format_spec(measure.method, measure.parameters)
    return Level([measure.label], hash_json([(full_spec, fingerprint)]))


def _hash_shared_factors(old_design: Design, words: Mapping[str, tuple[str, ...]]) -> str | None:
    """Return the format-1 fingerprint of `words` and the evaluators of `old_design`."""
    with suppress(SentclustError):
        fingerprints = sorted(
            _to_format_1_level(measure).fingerprint for measure in old_design.measures
        )
        return hash_json(_FORMAT_1_RELEASE, fingerprints, words)
    return None


def _is_measure_unchanged(measure: Measure, old_design: Design, texts: pl.Series) -> bool:
    with suppress(SentclustError):  # The evaluator may have been uninstalled.
        needs_names = Step.from_spec("evaluator", measure.label).method.needs_names
        levels = [("evaluate", _to_format_1_level(measure))]
        levels += [("name", level) for level in old_design.axes["name"] if needs_names]
        return all(_is_level_unchanged(stage, level, texts) for stage, level in levels)
    return False
