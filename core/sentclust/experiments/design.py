"""A grid as plain data: everything that its analysis needs, whichever plugins are installed.

The attribute names are the keys of grid.json, except that a `fingerprint`, which is a hash of what
determines a result, is stored as `stamp`.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, Self

import attrs

from sentclust.config.pipeline import STAGES
from sentclust.plugin.fingerprints import hash_json

AXES = tuple(stage for stage in STAGES if stage != "evaluate")
type Cell = tuple[int, ...]
"""An index into the data sets, into each of `AXES`, and into the seeds."""


def format_level(specs: Iterable[str]) -> str:
    """Return the label of the level with the method strings `specs`."""
    return "+".join(specs) or "none"


def to_json_fields(instance: Any) -> dict[str, Any]:
    """Return the fields of the attrs `instance` under their stored names, for `json.dumps`."""
    fields = attrs.asdict(instance, recurse=False)
    return {"stamp" if name == "fingerprint" else name: value for name, value in fields.items()}


def _from_json_fields[T](cls: type[T], fields: dict[str, Any]) -> T:
    return cls(**{"fingerprint" if key == "stamp" else key: value for key, value in fields.items()})


@attrs.frozen
class Level:
    """One choice for a stage."""

    specs: list[str]
    """Its method strings: one, or any number for `filter`."""
    fingerprint: str
    """A hash of its parameters and code."""

    @property
    def label(self) -> str:
        return format_level(self.specs)


@attrs.frozen
class DatasetInfo:
    """A description of a data set as it was read."""

    name: str
    fingerprint: str
    """A hash of its documents, labels and k."""
    source: dict[str, str]
    documents: int
    classes: int
    k: int | str
    majority: float | None
    """The share of the largest class."""
    baselines: dict[str, float]
    """By evaluator, the score of a single cluster with every document."""
    warnings: list[str]
    instead: dict[str, Level] = attrs.Factory(dict)
    """By stage, the level that replaces the preset's when this data set is a matrix."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        levels = fields.get("instead", {})
        overrides = {stage: _from_json_fields(Level, level) for stage, level in levels.items()}
        return _from_json_fields(cls, fields | {"instead": overrides})


@attrs.frozen
class Measure:
    """An evaluator, with its declarations."""

    label: str
    method: str
    parameters: dict[str, Any]
    higher_is_better: bool
    needs_clusters: bool
    fingerprint: str = ""
    """A hash of its parameters and code. Format 1 had it in `Design.fingerprint`."""


@attrs.frozen
class Design:
    """The factors of a grid. Its cells are their Cartesian product."""

    title: str
    datasets: list[DatasetInfo]
    axes: dict[str, list[Level]]
    seeds: list[int]
    measures: list[Measure]
    families: dict[str, str]
    fingerprint: str
    """A hash of the `words`, which all cells share."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        nested_fields: dict[str, Any] = {
            "datasets": [DatasetInfo.from_json(dataset) for dataset in fields["datasets"]],
            "axes": {
                stage: [_from_json_fields(Level, level) for level in fields["axes"][stage]]
                for stage in AXES
            },
            "measures": [_from_json_fields(Measure, measure) for measure in fields["measures"]],
        }
        return _from_json_fields(cls, fields | nested_fields)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.datasets), *(len(self.axes[stage]) for stage in AXES), len(self.seeds))

    @property
    def cell_count(self) -> int:
        return math.prod(self.shape)

    def iter_cells(self) -> Iterator[Cell]:
        return product(*map(range, self.shape))

    def get_levels(self, cell: Cell) -> dict[str, Level]:
        """Return the level of each stage in `cell`."""
        indices = zip(AXES, cell[1:-1], strict=True)
        levels = {stage: self.axes[stage][index] for stage, index in indices}
        return levels | self.datasets[cell[0]].instead

    def describe_cell(self, cell: Cell) -> dict[str, Any]:
        """Return the columns of results.csv that identify `cell`."""
        labels = {stage: level.label for stage, level in self.get_levels(cell).items()}
        return {"dataset": self.datasets[cell[0]].name, **labels, "seed": self.seeds[cell[-1]]}

    def compute_key(self, cell: Cell) -> str:
        """Return a hash of everything that determines the labels of `cell`."""
        dataset, seed = self.datasets[cell[0]], self.seeds[cell[-1]]
        level_fingerprints = [level.fingerprint for level in self.get_levels(cell).values()]
        return hash_json(
            self.fingerprint, dataset.name, dataset.fingerprint, level_fingerprints, seed
        )

    def list_changes(self, previous: Design) -> list[str]:
        """Describe each difference from the `previous` design."""
        old, new = previous._collect_fingerprints(), self._collect_fingerprints()
        return [
            *(f"{factor} changed" for factor in new if old.get(factor, new[factor]) != new[factor]),
            *(f"{factor} was added" for factor in new if factor not in old),
            *(f"{factor} was removed" for factor in old if factor not in new),
        ]

    def _collect_fingerprints(self) -> dict[str, str]:
        fingerprints = {"the words": self.fingerprint}
        fingerprints |= {
            f"the data or k of {dataset.name}": dataset.fingerprint for dataset in self.datasets
        }
        for stage, levels in self.axes.items():
            fingerprints |= {f"{stage} {level.label}": level.fingerprint for level in levels}
        fingerprints |= {
            f"evaluator {measure.label}": measure.fingerprint for measure in self.measures
        }
        return fingerprints | {f"seed {seed}": "" for seed in self.seeds}
