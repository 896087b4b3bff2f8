"""The input of a report: plain values, in which personal data is already masked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import attrs

from sentclust.data.arrays import Floats, Ints


@attrs.frozen
class ClusterSummary:
    """A main cluster, or a topic of the second grouping."""

    index: int
    name: str
    size: int
    keywords: Sequence[str] = ()
    evidence: Sequence[str] = ()
    """Further words and phrases to highlight in its documents."""
    details: Mapping[str, float | str] = attrs.Factory(dict)
    quotes: Sequence[str] = ()


@attrs.frozen
class Subject:
    """What documents complain about or praise: an aspect, or a topic crossed with sentiment."""

    index: int
    name: str
    document_count: int
    negative_count: int
    positive_count: int
    negative_quotes: Sequence[str] = ()
    positive_quotes: Sequence[str] = ()


@attrs.frozen
class Group:
    """The documents with one value, or one period, of a `--by` column."""

    index: int
    value: str
    size: int
    cluster_sizes: Sequence[int]
    """Indexed by cluster number."""
    negative_share: float | None = None
    interval: tuple[float, float] | None = None
    """The 95% confidence interval of `negative_share`."""
    complaints: Sequence[str] = ()
    """The subjects that this group complains about significantly more often than the others."""
    topics: Sequence[str] = ()
    """Likewise the clusters that stand out, if they are not polarities."""
    is_residual: bool = False
    """Whether it gathers rare, empty or unreadable values."""


@attrs.frozen
class Breakdown:
    """The groups of one `--by` column: ranked, or in time order if `period` is set."""

    column: str
    groups: Sequence[Group]
    period: str | None = None
    """`day`, `week`, `month`, `quarter` or `year`."""


@attrs.frozen
class Change:
    """A share that differs significantly from its baseline."""

    kind: Literal["complaint", "phrase", "sentiment", "topic", "group"]
    name: str
    previous_share: float
    share: float
    count: int
    period: str | None = None
    """The latest period, or None if the baseline is the model's training data."""
    is_new: bool = False
    quotes: Sequence[str] = ()


type Mention = tuple[int, int, int, int]
"""An aspect, an index into `SENTIMENTS`, and the start and end of its span in a document."""


@attrs.frozen
class Document:
    """One entry of the explorer."""

    row: int
    text: str
    cluster: int
    topic: int = -1
    groups: Sequence[int] = ()
    """For each breakdown, the `Group.index` of this document, or -1."""
    mentions: Sequence[Mention] = ()
    """Sorted by start."""


@attrs.frozen(eq=False)
class DocumentMap:
    """A sample of the documents as points in the unit square."""

    points: Floats
    clusters: Ints
    excerpts: Sequence[str]
    layout: Literal["polarity", "pair", "radial"]
    anchors: Floats | None = None
    """For the radial layout, the position of each cluster."""


@attrs.frozen(eq=False)
class Tree:
    """A SciPy linkage matrix, and the cluster of each of its leaves."""

    linkage: Floats
    clusters: Ints


@attrs.frozen
class Score:
    """An evaluator's result."""

    name: str
    value: float
    baseline: float | None
    explanation: str


@attrs.frozen(eq=False)
class Confusion:
    """Labelled documents by cluster (rows; the last is unassigned) and class (columns)."""

    counts: Ints
    class_names: Sequence[str]


@attrs.frozen(eq=False)
class ReportData:
    """Everything that a report shows."""

    title: str
    document_count: int
    clusters: Sequence[ClusterSummary]
    topics: Sequence[ClusterSummary] = ()
    subjects: Sequence[Subject] = ()
    subject_kind: Literal["aspect", "topic"] = "aspect"
    complaining_count: int = 0
    """Documents that complain about at least one aspect."""
    breakdowns: Sequence[Breakdown] = ()
    changes: Sequence[Change] | None = None
    """None if nothing was compared; empty if nothing changed."""
    documents: Iterable[Document] = ()
    """In descending priority. The page reads it once, until it reaches its size limit."""
    document_map: DocumentMap | None = None
    tree: Tree | None = None
    scores: Sequence[Score] = ()
    confusion: Confusion | None = None
    notes: Sequence[str] = ()
    settings: Mapping[str, Any] = attrs.Factory(dict)
    """The pipeline, as `Pipeline.to_settings` returns it."""
    source: Mapping[str, str] = attrs.Factory(dict)
    """How the input was read."""
    is_redacted: bool = True

    @property
    def assigned_count(self) -> int:
        return sum(cluster.size for cluster in self.clusters)

    @property
    def negative(self) -> ClusterSummary | None:
        return self._find_cluster("negative")

    @property
    def positive(self) -> ClusterSummary | None:
        return self._find_cluster("positive")

    @property
    def is_sentiment(self) -> bool:
        """Whether the main clusters are polarities."""
        return self.negative is not None and self.positive is not None

    def _find_cluster(self, name: str) -> ClusterSummary | None:
        return next((cluster for cluster in self.clusters if cluster.name == name), None)
