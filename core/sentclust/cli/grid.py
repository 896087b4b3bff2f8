"""Run every combination of methods in a config file, and compare them."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from sentclust.cli import options, terminal
from sentclust.errors import SentclustError

if TYPE_CHECKING:
    from sentclust.experiments import Study, Table

MAIN_TABLES = ("summary", "significance", "scores", "overview", "clusters")
"""The tables that are printed without `--all-tables`, by the last part of their names."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", metavar="CONFIG.toml", help="the data sets, and the methods to try at each stage"
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="DIR",
        help="the directory for results.csv, report.html and tables/; run again to resume",
    )
    parser.add_argument(
        "--data", metavar="DIR", help="where the data sets are (default: beside the config)"
    )
    parser.add_argument(
        "--all-tables", action="store_true", help="print all tables of the first evaluator"
    )
    options.add_jobs_option(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")


def execute_command(arguments: argparse.Namespace) -> None:
    from sentclust.experiments import run_grid

    directory = Path(arguments.output)
    with terminal.show_progress():
        study = run_grid(
            arguments.config,
            directory,
            data=arguments.data,
            jobs=arguments.jobs,
            scheduler=arguments.scheduler,
        )
    if len(study.errors) == len(study.records):
        results_path = directory / "results.csv"
        raise SentclustError(f"Every cell failed (see {results_path}). {study.errors[0]}")
    for table in _select_tables(study, arguments.all_tables):
        _print_table(table)
    print(f"{study.status}.")
    for warning in study.warnings:
        terminal.print_message("warning", warning)
    terminal.print_message("note", f"Wrote results.csv, report.html and tables/ in {directory}.")


def _select_tables(study: Study, include_all: bool) -> list[Table]:
    """Return the first evaluator's tables stage by stage, then those about the whole grid."""
    analysis = study.analysis
    entries = [
        entry for entry in analysis.entries if entry.measure in (None, *analysis.measures[:1])
    ]
    if not include_all:
        entries = [
            entry
            for entry in entries
            if entry.name.rpartition(".")[2] in MAIN_TABLES and not entry.table.is_collapsed
        ]
    stages = [*analysis.list_stages(), None]
    # Within a stage, the table of all evaluators follows the significance tests.
    entries.sort(
        key=lambda entry: (stages.index(entry.stage), bool(entry.stage and not entry.measure))
    )
    return [entry.table for entry in entries]


def _print_table(table: Table) -> None:
    from rich.text import Text

    console = terminal.create_console()
    console.print(Text(terminal.escape_control_characters(table.title), "bold"))
    print(*_format_lines(table), sep="\n")
    console.print(Text(terminal.escape_control_characters(table.note), "dim"), end="\n\n")


def _format_lines(table: Table) -> list[str]:
    """Align the cells of `table`. rich would wrap or truncate one wider than the terminal."""
    from rich.cells import cell_len

    aligned_columns = []
    for column in table.columns:
        texts = [column.heading, *column.format_values()]
        texts = [terminal.escape_control_characters(text) for text in texts]
        width = max(map(cell_len, texts))
        texts.insert(1, "─" * width)
        paddings = [" " * (width - cell_len(text)) for text in texts]
        parts = (paddings, texts) if column.is_numeric else (texts, paddings)
        aligned_columns.append([left + right for left, right in zip(*parts, strict=True)])
    return ["  ".join(row).rstrip() for row in zip(*aligned_columns, strict=True)]
