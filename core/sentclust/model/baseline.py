"""The totals of a training corpus, with which `predict` compares a new one."""

from typing import Any

import attrs


def _to_counts(values: Any) -> tuple[int, ...]:
    return tuple(map(int, values))


@attrs.frozen
class Baseline:
    """Numbers of documents: in all, per cluster, per topic, and with a complaint per aspect."""

    document_count: int = attrs.field(converter=int)
    cluster_sizes: tuple[int, ...] = attrs.field(converter=_to_counts)
    topic_sizes: tuple[int, ...] = attrs.field(converter=_to_counts)
    complaint_counts: tuple[int, ...] = attrs.field(converter=_to_counts)

    def validate_shape(self, cluster_count: int, topic_count: int, aspect_count: int) -> None:
        """Raise a `ValueError` unless the totals have these lengths and are possible."""
        totals = (self.cluster_sizes, self.topic_sizes, self.complaint_counts)
        expected, actual = (cluster_count, topic_count, aspect_count), tuple(map(len, totals))
        if actual != expected:
            raise ValueError(f"the baseline must have {expected} totals; got {actual}")
        if not all(0 <= count <= self.document_count < 2**53 for part in totals for count in part):
            raise ValueError(f"the baseline's totals must be in [0, {self.document_count}]")
