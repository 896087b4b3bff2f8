"""Assign new documents with a saved model."""

import argparse
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import closing
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import attrs

from sentclust.cli import options, startup, summary, terminal
from sentclust.data.corpus import Corpus
from sentclust.errors import UsageError
from sentclust.model.model import FittedModel
from sentclust.pipeline.steps import can_overlap
from sentclust.results.assignment import Assignment
from sentclust.results.predictor import Model
from sentclust.results.running_totals import RunningTotals
from sentclust.runtime.background import BackgroundTasks, map_concurrently
from sentclust.runtime.diagnostics import progress
from sentclust.runtime.threads import limit_threads

if TYPE_CHECKING:
    import polars as pl


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `sentclust run --save`")
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="as for `sentclust run`")
    parser.add_argument("-o", "--output", metavar="FILE", help="every row with its cluster")
    options.add_summary_options(parser.add_argument)
    options.add_input_options(parser)
    options.add_jobs_option(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="assign them on this Dask cluster")


def execute_command(arguments: argparse.Namespace) -> None:
    startup.defer_unused_imports()
    startup.retain_freed_memory()
    from sentclust.io.inputs import read_batches
    from sentclust.io.writers.tables import check_output_format
    from sentclust.model.serialization import load_model

    outputs = [arguments.output, arguments.mentions, arguments.report]
    options.validate_outputs(outputs, [arguments.model, *arguments.inputs])
    for path in filter(None, (arguments.output, arguments.mentions)):
        check_output_format(path)
    options.validate_report_path(arguments.report)
    model = load_model(Path(arguments.model), Model)
    if arguments.mentions and model.aspects is None:
        raise UsageError("--mentions needs a model that was fitted with --aspects.")
    totals = RunningTotals(model, arguments.redact)
    read_options = attrs.evolve(
        options.build_read_options(arguments), model_text_columns=model.text_columns
    )
    with limit_threads(arguments.jobs), terminal.show_progress():
        batches = read_batches(arguments.inputs, read_options)
        with closing(_predict_batches(model, batches, arguments.scheduler)) as assignments:
            _write_outputs(assignments, totals, arguments)
        output = totals.to_dict() if arguments.json else summary.build_prediction_blocks(totals)
    terminal.print_outcome(output, totals.warnings, outputs)


def _write_outputs(
    assignments: Iterable[Assignment], totals: RunningTotals, arguments: argparse.Namespace
) -> None:
    """Fill `totals` and write every output file, in one pass over `assignments`."""
    from sentclust.io.writers.tables import write_tables
    from sentclust.results.mention_spool import MentionSpool

    with TemporaryDirectory() as directory:
        spool = MentionSpool(Path(directory))
        collectors = [spool.add_batch] if arguments.mentions else []
        if arguments.report:
            from sentclust.report.render import write_report
            from sentclust.results.report_data import ReportBuilder, explain_scores

            report_builder = ReportBuilder(totals.model, arguments.redact)
            collectors.append(report_builder.add_batch)
        batches = _collect_batches(assignments, totals, collectors, arguments)
        if arguments.output:
            _write_table(batches, totals, arguments.output)
        else:
            deque(batches, maxlen=0)
        if arguments.mentions:
            write_tables(arguments.mentions, spool.iter_tables())
        if arguments.report:
            scores = explain_scores(totals.model.pipeline, *totals.compute_scores())
            data = attrs.evolve(report_builder.build_data(totals), scores=scores)
            write_report(data, Path(arguments.report))


def _write_table(batches: Iterator[Assignment], totals: RunningTotals, path: str) -> None:
    """Write the rows of `batches` to `path`. `totals` is complete when they are exhausted."""
    from sentclust.io.writers.tables import check_output_format, write_tables
    from sentclust.results.sheets import build_sheets

    first, futures = next(batches), []

    def iter_tables() -> Iterator[pl.DataFrame]:
        yield from (batch.table for batch in chain([first], batches))
        # Find the changes while the file is flushed to disk. A workbook needs them first.
        if _can_overlap(totals.model) and check_output_format(path) != "xlsx":
            futures.append(tasks.submit(lambda: totals.changes))

    with BackgroundTasks() as tasks:
        layout = first.corpus.layout
        write_tables(path, iter_tables(), layout=layout, extra_sheets=lambda: build_sheets(totals))
        wait(futures)


def _collect_batches(
    assignments: Iterable[Assignment],
    totals: RunningTotals,
    collectors: Sequence[Callable[[Assignment], None]],
    arguments: argparse.Namespace,
) -> Iterator[Assignment]:
    """Add each of `assignments` to `totals` and `collectors`, and yield it with `--by` set.

    An ambiguous date column raises before the iterator ends, so its consumer commits no file.
    """
    from sentclust.results.grouping import parse_group_specs

    with progress("predict") as advance:
        for assignment in assignments:
            specs = parse_group_specs(arguments.by, assignment.corpus)
            batch = attrs.evolve(assignment, by=specs, redact=arguments.redact)
            for collect in (totals.add_batch, *collectors):
                collect(batch)
            advance(len(batch.labels))
            yield batch
    totals.close()


def _can_overlap(model: FittedModel) -> bool:
    models = filter(None, (model, model.topics))
    return can_overlap(step for item in models for step in item.pipeline.iter_steps())


def _predict_batches(
    model: Model, batches: Iterable[Corpus], scheduler: str | None
) -> Generator[Assignment]:
    if scheduler is None:
        yield from (map_concurrently if _can_overlap(model) else map)(model.predict, batches)
    else:
        from sentclust.parallel.predict import predict_on_cluster

        yield from predict_on_cluster(scheduler, model, batches)
