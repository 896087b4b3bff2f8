"""The terminal summary of a run or a prediction."""

from collections.abc import Mapping, Sequence
from shlex import quote
from typing import TYPE_CHECKING

from sentclust.cli.aspect_summary import build_aspect_blocks
from sentclust.cli.breakdown_summary import build_breakdown_block, build_change_block
from sentclust.cli.terminal import create_table
from sentclust.cli.terminal import escape_control_characters as escape
from sentclust.data.answers import CrossValidation
from sentclust.data.arrays import Ints
from sentclust.data.clustering import Name
from sentclust.data.counts import Counts
from sentclust.results.assignment import MIN_CONFIDENCE
from sentclust.results.result import Result
from sentclust.results.running_totals import RunningTotals

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

MAX_PRINTED_CLUSTERS = 50
MAX_PRINTED_KEYWORDS = 10
MAX_EXAMPLE_LENGTH = 160


def build_result_blocks(result: Result) -> list[RenderableType]:
    """Summarize `result`: the input and pipeline, clusters, examples, topics and scores."""
    blocks: list[RenderableType] = [_build_header(_describe_run(result))]
    blocks.append(_build_cluster_table(result))
    if (omitted_count := len(result.clusters) - MAX_PRINTED_CLUSTERS) > 0:
        blocks.append(f"... and {omitted_count:,} more clusters: see --json.")
    if any(cluster.details for cluster in result.clusters):
        blocks.append(_build_detail_table(result))
    if result.aspect_table is not None:
        blocks += build_aspect_blocks(result.aspect_table)
    elif not isinstance(result.corpus.documents, Counts):
        blocks.append(_build_example_table(result))
    if result.topics is not None:
        blocks.append(_build_topic_table(result))
    blocks += _build_group_blocks(result)
    if any(grouping.period for grouping in result.groupings.values()):
        blocks.append(build_change_block(result.changes))
    if result.scores:
        blocks.append(_build_score_table(result.scores, result.baselines))
        if result.cross_validation is not None:
            blocks.append(
                "Rows with a known answer are scored by their cross-validated prediction."
            )
    return blocks


def build_prediction_blocks(totals: RunningTotals) -> list[RenderableType]:
    """Summarize the `totals` of a prediction: the input and pipeline, sizes and scores."""
    model = totals.model
    document_count = int(totals.sizes.sum()) + totals.unassigned_count
    header = {
        "Input": _format_source(totals.source),
        "Documents": _format_document_count(document_count, totals.unassigned_count),
        "Pipeline": model.pipeline.format_summary(is_matrix=isinstance(model.fitted_on, int)),
    }
    if model.pipeline.scores_polarity:
        header["Doubtful"] = _format_doubtful_count(totals.doubtful_count)
    blocks: list[RenderableType] = [_build_header(header)]
    blocks.append(_build_size_table("Name", model.names, totals.sizes))
    if model.topics is not None:
        blocks.append(_build_size_table("Topic", model.topics.names, totals.topic_sizes))
    if (aspect_table := totals.aspect_table) is not None:
        blocks += build_aspect_blocks(aspect_table)
    blocks += _build_group_blocks(totals)
    if model.baseline is not None or len(totals.changes):
        blocks.append(build_change_block(totals.changes))
    scores, baselines = totals.compute_scores()
    if scores:
        blocks.append(_build_score_table(scores, baselines))
    return blocks


def _build_group_blocks(totals: Result | RunningTotals) -> list[RenderableType]:
    return [
        build_breakdown_block(key, totals.breakdowns[key], grouping.period)
        for key, grouping in totals.groupings.items()
    ]


def _build_header(fields: Mapping[str, str]) -> Table:
    """Return a grid with each key of `fields` on the left and its value on the right."""
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold")
    grid.add_column(overflow="fold")
    for heading, text in fields.items():
        grid.add_row(heading, escape(text))
    return grid


def _format_source(source: Mapping[str, str]) -> str:
    """Name the input in `source`, with its column, encoding and delimiter."""
    name = source.get("input", "")
    options = ", ".join(f"{key} {value!r}" for key, value in source.items() if key != "input")
    return f"{name} ({options})" if options else name


def _format_document_count(total_count: int, unassigned_count: int) -> str:
    suffix = f", of which {unassigned_count:,} unassigned" if unassigned_count else ""
    return f"{total_count:,}{suffix}"


def _format_doubtful_count(doubtful_count: int) -> str:
    return f"{doubtful_count:,} with a side that is less than {MIN_CONFIDENCE:.0%} probable"


def _format_cross_validation(validation: CrossValidation) -> str:
    text = f"{validation.known_count:,} known answer{'s' * (validation.known_count != 1)}"
    text += f"; cross-validated accuracy {validation.accuracy:.1%}"
    if validation.tested_count < validation.known_count:
        text += f" on {validation.tested_count:,} of them"
    return f"{text} (majority baseline {validation.majority_baseline:.1%})"


def _describe_run(result: Result) -> dict[str, str]:
    is_matrix = isinstance(result.corpus.stage_input, Counts)
    fields = {
        "Input": _format_source(result.corpus.source),
        "Documents": _format_document_count(len(result.labels), result.unassigned_count),
        "Pipeline": result.pipeline.format_summary(is_matrix),
    }
    if result.pipeline.scores_polarity:
        fields["Doubtful"] = _format_doubtful_count(result.doubtful_count)
    if result.cross_validation is not None:
        fields["Learned from"] = _format_cross_validation(result.cross_validation)
    if (column := result.rating_column) is not None:
        fields["Ratings"] = f"To adapt to this file's ratings, add --learn-from {quote(column)}"
    if noise_count := int(result.is_noise.sum()):
        fields["Documents"] += f" ({noise_count:,} as noise)"
    if result.topics is not None:
        fields["Topics"] = result.topics.pipeline.format_summary()
    for heading, grouping in (("Chosen k", result), ("Chosen topics", result.topics)):
        if grouping is not None and grouping.fit.k_scores:
            best, *others = (f"{k} (score {s:.3g})" for k, s in grouping.fit.k_scores.items())
            fields[heading] = best + (f"; runners-up {', '.join(others[:3])}" if others else "")
    return fields


def _build_size_table(heading: str, names: Sequence[Name], sizes: Ints) -> Table:
    table = create_table("#", heading, "Size", "Share", numeric=("#", "Size", "Share"))
    shares = sizes / max(int(sizes.sum()), 1)
    for number, name in enumerate(names[:MAX_PRINTED_CLUSTERS]):
        table.add_row(str(number), escape(name.text), f"{sizes[number]:,}", f"{shares[number]:.1%}")
    if len(names) > MAX_PRINTED_CLUSTERS:
        table.add_row("", f"... and {len(names) - MAX_PRINTED_CLUSTERS:,} more", "", "")
    return table


def _build_score_table(scores: Mapping[str, float], baselines: Mapping[str, float]) -> Table:
    table = create_table("Score", "Value", "", numeric=("Value",))
    for name, score in scores.items():
        baseline = f"majority baseline {baselines[name]:.3f}" if name in baselines else ""
        table.add_row(escape(name), f"{score:.3f}", baseline)
    return table


def _build_cluster_table(result: Result) -> Table:
    table = create_table("#", "Name", "Size", "Share", "Keywords", numeric=("#", "Size", "Share"))
    assigned_count = max(1, len(result.labels) - result.unassigned_count)
    for cluster in result.clusters[:MAX_PRINTED_CLUSTERS]:
        table.add_row(
            str(cluster.number),
            escape(cluster.name),
            f"{cluster.size:,}",
            f"{cluster.size / assigned_count:.1%}",
            escape(", ".join(cluster.keywords[:MAX_PRINTED_KEYWORDS])),
        )
    return table


def _build_detail_table(result: Result) -> Table:
    keys = list(dict.fromkeys(key for cluster in result.clusters for key in cluster.details))
    table = create_table("#", *keys, numeric=("#",))
    for cluster in result.clusters[:MAX_PRINTED_CLUSTERS]:
        values = (cluster.details.get(key, "") for key in keys)
        cells = (escape(value) if isinstance(value, str) else f"{value:.3f}" for value in values)
        table.add_row(str(cluster.number), *cells)
    return table


def _build_example_table(result: Result) -> Table:
    table = create_table("#", "Typical documents", numeric=("#",))
    examples_per_cluster = 2 if len(result.clusters) <= 5 else 1
    for cluster in result.clusters[:MAX_PRINTED_CLUSTERS]:
        for row in cluster.examples[:examples_per_cluster]:
            table.add_row(str(cluster.number), escape(result.get_excerpt(row, MAX_EXAMPLE_LENGTH)))
    return table


def _build_topic_table(result: Result) -> Table:
    from rich.text import Text

    heading = "Topic, with a typical praise (+) and complaint (-)"
    table = create_table("#", "Size", "Negative", heading, numeric=("#", "Size", "Negative"))
    for topic in result.topic_table[:MAX_PRINTED_CLUSTERS]:
        share = "" if topic.negative_share is None else f"{topic.negative_share:.0%}"
        signed_quotes = (("+", topic.praise), ("-", topic.complaint))
        quotes = (f"\n{sign} {escape(text)}" for sign, text in signed_quotes if text)
        description = Text.assemble((escape(topic.name), "bold"), *quotes)
        table.add_row(str(topic.number), f"{topic.size:,}", share, description)
    return table
