"""The result of one cell. The attribute names are the keys of cells.jsonl."""

import base64
import zlib
from collections.abc import Iterable
from typing import Any, Self

import attrs
import numpy as np

from sentclust.data.arrays import Ints
from sentclust.experiments.design import Measure


@attrs.frozen
class StoredLabels:
    """The cluster of each document, compressed for a line of JSON."""

    data: str
    """Base64 of the zlib-compressed array."""
    dtype: str
    k: int
    names: dict[str, str]
    """The names that the clusterer itself gave, by cluster."""

    @classmethod
    def from_labels(cls, labels: Ints, k: int, names: dict[int, str]) -> Self:
        dtype = np.min_scalar_type(-max(k, 1)).newbyteorder("<")
        data = base64.b64encode(zlib.compress(labels.astype(dtype).tobytes())).decode()
        return cls(data, dtype.str, k, {str(cluster): name for cluster, name in names.items()})

    def decode_labels(self) -> Ints:
        """Return the labels in the data set's row order. -1 is unassigned."""
        content = zlib.decompress(base64.b64decode(self.data))
        return np.frombuffer(content, self.dtype).astype(np.int64)


@attrs.frozen
class Record:
    """The scores, counts and labels of one cell. A cell from format 1 has no labels."""

    scores: dict[str, float]
    seconds: float | None
    error: str | None = None
    warnings: list[str] = attrs.Factory(list)
    evaluated: dict[str, str] = attrs.Factory(dict)
    """The `Measure.fingerprint` of each evaluator that ran, whether or not it gave a score."""
    clusters: int | None = None
    """The number of non-empty clusters."""
    unassigned: int | None = None
    """The number of documents with no cluster, including `noise`."""
    noise: int | None = None
    """The number of documents that the clusterer marked as noise."""
    labels: StoredLabels | None = None
    versions: dict[str, str] = attrs.Factory(dict)
    """The version of each package that computed the labels."""

    @classmethod
    def from_json(cls, fields: dict[str, Any], versions: dict[str, str]) -> Self:
        labels = StoredLabels(**fields["labels"]) if fields.get("labels") else None
        return attrs.evolve(cls(**fields), labels=labels, versions=versions)

    def to_json(self) -> dict[str, Any]:
        """Return every field but `versions`, which consecutive records share."""
        return attrs.asdict(self, filter=attrs.filters.exclude("versions"))

    def was_evaluated_by(self, measure: Measure) -> bool:
        return self.evaluated.get(measure.label, "") == measure.fingerprint

    def is_complete(self, measures: Iterable[Measure]) -> bool:
        """Return whether the cell succeeded, and each of `measures` has run on it."""
        return self.error is None and all(map(self.was_evaluated_by, measures))

    def get_score(self, measure: Measure) -> float | None:
        """Return the score from `measure`, or None if the cell failed or has no current one."""
        is_current = self.error is None and self.was_evaluated_by(measure)
        return self.scores.get(measure.label) if is_current else None
