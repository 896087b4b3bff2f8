"""The flags that `run` and `predict` share."""

import argparse
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path

from sentclust.errors import UsageError
from sentclust.io.options import ReadOptions


def add_input_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the input (each is detected if omitted)").add_argument
    add(
        "--text",
        action="append",
        default=[],
        metavar="COLUMN",
        help="the text column; repeat it to join several",
    )
    add("--label", metavar="COLUMN", help="true classes or star ratings, used only to score")
    add("--encoding", metavar="E", help="such as utf-8, utf-16, windows-1252 or windows-1256")
    add("--delimiter", metavar="C", help="one character, or tab")
    add("--no-header", action="store_true", help="the first row is data")
    add("--skip-rows", type=int, default=0, metavar="N", help="rows to skip above the table")


def add_summary_options(add_argument: Callable[..., object]) -> None:
    """Add the flags that shape the summary, through the `add_argument` of a parser or group."""
    add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN[:PERIOD]",
        help="figures for each value of a column, or for each day, week, month, quarter or year",
    )
    add_argument("--mentions", metavar="FILE", help="a row for each mention of an aspect")
    add_argument("--report", metavar="FILE.html", help="a page to share")
    add_argument("--json", action="store_true", help="print the summary as JSON")
    add_argument(
        "--no-redact",
        dest="redact",
        action="store_false",
        help="keep e-mail addresses and phone, card and id numbers in quotes",
    )


def validate_report_path(path: str | None) -> None:
    """Reject `--report reviews.csv`, where the user meant the file as the input."""
    if path and Path(path).suffix.lower() not in (".html", ".htm"):
        raise UsageError(
            f"--report {path}: name a .html file. The input comes first, as in: "
            "reviews.csv --report r.html"
        )


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, metavar="N", help="cores to use (default: all)")


def build_read_options(arguments: argparse.Namespace) -> ReadOptions:
    from sentclust.results.grouping import list_group_columns

    return ReadOptions(
        text=tuple(arguments.text),
        label=arguments.label,
        encoding=arguments.encoding,
        delimiter=arguments.delimiter,
        header=not arguments.no_header,
        skip_rows=arguments.skip_rows,
        excluded=list_group_columns(arguments.by),
    )


def validate_outputs(outputs: Sequence[str | None], inputs: Sequence[str | Path | None]) -> None:
    """Reject, before any work, `outputs` that are unwritable or would replace `inputs`."""
    from sentclust.io.atomic import check_output_path

    output_paths = [path for path in outputs if path is not None]
    if "" in output_paths:
        raise UsageError("An output has an empty name. Name a file.")
    for path in output_paths:
        check_output_path(path, [name for name in inputs if name is not None])
    for first, second in combinations(output_paths, 2):
        if Path(first).expanduser().resolve() == Path(second).expanduser().resolve():
            raise UsageError(f"{first} is named for two outputs. Give each its own file.")
