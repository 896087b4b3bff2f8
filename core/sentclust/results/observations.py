"""The few facts about each document that breakdowns and changes are computed from."""

from collections.abc import Sequence

import attrs
import numpy as np

from sentclust.data.arrays import Ints
from sentclust.model.model import FittedModel

type Events = tuple[Ints, Ints]
"""Distinct pairs of a row and the index of something that it has: a cluster, or a complaint."""


@attrs.frozen(eq=False)
class Observations:
    """The clusters and complaints of some documents, without their text."""

    labels: Ints
    topic_labels: Ints
    """Empty without `--topics`."""
    complaints: Events
    """The rows with a negative mention of each aspect."""

    @classmethod
    def from_batches(cls, batches: Sequence[Observations]) -> Observations:
        """Join one or more consecutive `batches`."""
        first_rows = np.cumsum([0, *(len(batch.labels) for batch in batches)])
        rows = [batch.complaints[0] + first_rows[index] for index, batch in enumerate(batches)]
        aspects = [batch.complaints[1] for batch in batches]
        return cls(
            labels=np.concatenate([batch.labels for batch in batches]),
            topic_labels=np.concatenate([batch.topic_labels for batch in batches]),
            complaints=(np.concatenate(rows), np.concatenate(aspects)),
        )

    def count_topics_by_cluster(self, model: FittedModel) -> Ints:
        """Return the documents by topic and cluster. The last row and column are for label -1."""
        shape = (len(model.topics.names) + 1 if model.topics else 1, len(model.names) + 1)
        topics = self.topic_labels % shape[0] if model.topics else 0
        cells = topics * shape[1] + self.labels % shape[1]
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def to_events(labels: Ints) -> Events:
    """Return the assigned rows of `labels`, with their clusters."""
    rows = np.flatnonzero(labels >= 0)
    return rows, labels[rows]


def count_events(events: Events, event_count: int, codes: Ints, group_count: int) -> Ints:
    """Count `events` by the group `codes` of their rows. The shape is (groups, events)."""
    rows, indices = events
    cells = codes[rows].astype(np.int64) * event_count + indices
    return np.bincount(cells, minlength=group_count * event_count).reshape(group_count, event_count)


def find_polarity_clusters(model: FittedModel) -> dict[str, int]:
    """Map each cluster name of `model` to its number, if the clusters are polarities."""
    numbers = {name.text: number for number, name in enumerate(model.names)}
    return numbers if {"negative", "positive"} <= numbers.keys() else {}
