"""Selecting the facts that a report's first screen states. The templates word them."""

from collections.abc import Sequence

import attrs

from sentclust.report.data import Breakdown, Change, ClusterSummary, Group, ReportData, Subject

MAX_STATED_CHANGES = 2
MIN_COMPLAINT_COUNT = 10
"""A subject with fewer complaints is not singled out for its ratio or share."""
MIN_ONE_SIDED_RATIO = 2
ONE_SIDED_CANDIDATE_COUNT = 10
"""Only this many of the top complaints can be reported as one-sided."""


@attrs.frozen
class GroupFinding:
    """The groups of a breakdown whose confidence interval excludes the overall negative share."""

    breakdown_index: int
    column: str
    worst: Group | None
    best: Group | None


@attrs.frozen
class Findings:
    """The ranked and selected contents of a `ReportData`."""

    negative_share: float
    clusters: Sequence[ClusterSummary]
    """In display order: negative, neutral and positive, or by descending size."""
    complaints: Sequence[Subject]
    positive_subjects: Sequence[Subject]
    one_sided: Subject | None
    """The frequent complaint that outnumbers its praise by the largest factor."""
    worst_topic: Subject | None
    """Of the topics with enough complaints, the one with the largest negative share."""
    groups: Sequence[GroupFinding]
    changes: Sequence[Change]


def select_findings(data: ReportData) -> Findings:
    """Rank the clusters and subjects of `data`, and find the groups that stand out."""
    negative_count = data.negative.size if data.negative else 0
    if data.is_sentiment:
        positions = {"negative": 0, "positive": 2}
        clusters = sorted(data.clusters, key=lambda cluster: positions.get(cluster.name, 1))
    else:
        clusters = sorted(data.clusters, key=lambda cluster: -cluster.size)
    complaints = [subject for subject in data.subjects if subject.negative_count]
    complaints.sort(key=lambda subject: -subject.negative_count)
    positive_subjects = [subject for subject in data.subjects if subject.positive_count]
    return Findings(
        negative_share=negative_count / max(1, data.assigned_count),
        clusters=clusters,
        complaints=complaints,
        positive_subjects=sorted(positive_subjects, key=lambda subject: -subject.positive_count),
        one_sided=_find_one_sided(complaints[:ONE_SIDED_CANDIDATE_COUNT]),
        worst_topic=_find_worst_topic(complaints) if data.subject_kind == "topic" else None,
        changes=(data.changes or [])[:MAX_STATED_CHANGES],
        groups=[
            _compare_groups(index, breakdown, negative_count / max(1, data.document_count))
            for index, breakdown in enumerate(data.breakdowns)
            if data.is_sentiment and breakdown.period is None and len(breakdown.groups) > 1
        ],
    )


def _find_one_sided(complaints: Sequence[Subject]) -> Subject | None:
    def compute_ratio(subject: Subject) -> float:
        return subject.negative_count / (subject.positive_count + 1)

    candidates = [
        subject
        for subject in complaints
        if subject.negative_count >= MIN_COMPLAINT_COUNT
        and compute_ratio(subject) >= MIN_ONE_SIDED_RATIO
    ]
    return max(candidates, key=compute_ratio, default=None)


def _find_worst_topic(complaints: Sequence[Subject]) -> Subject | None:
    topics = [topic for topic in complaints if topic.negative_count >= MIN_COMPLAINT_COUNT]
    return max(topics, key=lambda topic: topic.negative_count / topic.document_count, default=None)


def _compare_groups(index: int, breakdown: Breakdown, negative_share: float) -> GroupFinding:
    """Find the first ranked group clearly above `negative_share`, and the one furthest below."""
    bounded = [
        (group, *group.interval)
        for group in breakdown.groups
        if group.interval and not group.is_residual
    ]
    below = [(high, group) for group, _, high in bounded if high < negative_share]
    worst = next((group for group, low, _ in bounded if low > negative_share), None)
    best = min(below, key=lambda pair: pair[0])[1] if below else None
    return GroupFinding(index, breakdown.column, worst, best)
