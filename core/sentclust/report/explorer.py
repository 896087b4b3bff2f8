"""The JSON that the explorer's script reads."""

from collections.abc import Sequence

import attrs
import msgspec.json
from markupsafe import Markup

from sentclust.report.data import ClusterSummary, Document, ReportData
from sentclust.report.formatting import get_color, replace_control_characters, truncate_text
from sentclust.report.highlighting import cut_excerpt

MAX_DOCUMENT_BYTES = 2_000_000
"""The documents' share of the page's 5 MB. Each other section has a fixed maximum length."""
MAX_MENTIONS_PER_DOCUMENT = 500
MAX_HIGHLIGHTED_PHRASES = 6000
MAX_PHRASE_LENGTH = 40


@attrs.frozen
class Explorer:
    """The explorer's data, serialized for a `<script type="application/json">` element."""

    json: Markup
    document_count: int


def build_explorer(data: ReportData, max_cluster_count: int) -> Explorer:
    """Serialize the documents of `data` that fit, and its first `max_cluster_count` clusters."""
    entries, byte_count = [], 0
    for document in data.documents:
        entry = _serialize_json(_describe_document(document))
        byte_count += len(entry)
        if byte_count > MAX_DOCUMENT_BYTES:
            break
        entries.append(entry)
    clusters = _serialize_json(_describe_clusters(data.clusters[:max_cluster_count]))
    content = b'{"clusters":%b,"documents":[%b]}' % (clusters, b",".join(entries))
    return Explorer(Markup(content.decode()), len(entries))


def _describe_document(document: Document) -> list[object]:
    """Return `document` as the array that `parseDocument` in explorer.js reads."""
    excerpt, mentions = cut_excerpt(document.text, document.mentions)
    labels = (document.cluster, document.topic, document.groups)
    return [document.row + 1, *labels, excerpt, mentions[:MAX_MENTIONS_PER_DOCUMENT]]


def _describe_clusters(clusters: Sequence[ClusterSummary]) -> list[dict[str, object]]:
    phrase_count = MAX_HIGHLIGHTED_PHRASES // max(1, len(clusters))
    return [
        {
            "name": replace_control_characters(truncate_text(cluster.name, 80)),
            "color": get_color(cluster.index, cluster.name),
            "phrases": [
                phrase
                for phrase in [*cluster.keywords, *cluster.evidence][:phrase_count]
                if len(phrase) <= MAX_PHRASE_LENGTH
            ],
        }
        for cluster in clusters
    ]


def _serialize_json(value: object) -> bytes:
    """Return `value` as JSON without `<`, the only character that can end a script element."""
    return msgspec.json.encode(value).replace(b"<", b"\\u003c")
