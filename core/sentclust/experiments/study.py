"""The results of a grid."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path

import attrs
import polars as pl

from sentclust.data.arrays import Ints
from sentclust.errors import SentclustError, UsageError
from sentclust.experiments.analysis.catalogue import Analysis
from sentclust.experiments.analysis.table import Table
from sentclust.experiments.design import AXES, Cell, Design
from sentclust.experiments.record import Record
from sentclust.experiments.report import render_report
from sentclust.io.atomic import write_atomically

MAX_MESSAGE_COUNT = 10
"""`Study.warnings` lists at most this many kinds of error, and as many kinds of warning."""

_NUMBER = re.compile(r"\b\d[\d,.]*")
_FACTOR_COLUMNS = {"dataset": pl.String, **dict.fromkeys(AXES, pl.String), "seed": pl.Int64}
_RECORD_COLUMNS = {
    "seconds": pl.Float64,
    "error": pl.String,
    "clusters": pl.Int64,
    "unassigned": pl.Int64,
    "noise": pl.Int64,
}


@attrs.frozen(eq=False, repr=False, slots=False)
class Study:
    """A grid's results and their analysis."""

    design: Design
    records: dict[Cell, Record]

    @cached_property
    def _sorted_records(self) -> list[Record]:
        return [self.records[cell] for cell in sorted(self.records)]

    @cached_property
    def results(self) -> pl.DataFrame:
        """The content of results.csv: a row per finished cell, in the order of the config."""
        factors = [self.design.describe_cell(cell) for cell in sorted(self.records)]
        columns = pl.DataFrame(factors, _FACTOR_COLUMNS).to_dict()
        for measure in self.design.measures:
            is_reserved = measure.label in _FACTOR_COLUMNS or measure.label in _RECORD_COLUMNS
            name = f"{measure.label}_2" if is_reserved else measure.label
            scores = [record.get_score(measure) for record in self._sorted_records]
            columns[name] = pl.Series(scores, dtype=pl.Float64)
        for name, dtype in _RECORD_COLUMNS.items():
            values = [getattr(record, name) for record in self._sorted_records]
            columns[name] = pl.Series(values, dtype=dtype)
        return pl.DataFrame(columns)

    def get_labels(self, row: int) -> Ints:
        """Return each document's cluster, or -1, in the cell at index `row` of `results`."""
        if not -len(self.records) <= row < len(self.records):
            raise UsageError(f"row={row}: the results have {len(self.records):,} rows.")
        if (labels := self._sorted_records[row].labels) is None:
            raise SentclustError(
                f"The cell in row {row} has no labels: it failed, or it ran under grid format 1."
            )
        return labels.decode_labels()

    @cached_property
    def versions(self) -> dict[str, str]:
        """By package, the version that computed the cells. Several are joined by commas."""
        versions: dict[str, set[str]] = {}
        for record in self._sorted_records:
            for package, version in record.versions.items():
                versions.setdefault(package, set()).add(version)
        return {package: ", ".join(sorted(values)) for package, values in versions.items()}

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.design, self.records)

    @property
    def tables(self) -> dict[str, Table]:
        """Every table, by the name of its files in `tables/`."""
        return {entry.name: entry.table for entry in self.analysis.entries}

    @property
    def errors(self) -> list[str]:
        """The error of each failed cell."""
        return [record.error for record in self._sorted_records if record.error]

    @property
    def status(self) -> str:
        """The number of cells, and how many of them failed or have not run."""
        total_count, failed_count = self.design.cell_count, len(self.errors)
        complete_count = sum(r.is_complete(self.design.measures) for r in self._sorted_records)
        pending_count = total_count - complete_count - failed_count
        pending = f", {pending_count:,} not yet run" if pending_count else ""
        return f"{_format_cell_count(total_count)}, {failed_count:,} failed{pending}"

    @cached_property
    def warnings(self) -> list[str]:
        """Warnings about the data sets, then the most frequent errors and warnings of the cells."""
        datasets, main_measure = self.design.datasets, self.design.measures[0]
        messages = [warning for dataset in datasets for warning in dataset.warnings]
        scores = [
            record.get_score(main_measure)
            for record in self._sorted_records
            if record.is_complete([main_measure])
        ]
        if any(dataset.classes for dataset in datasets) and set(scores) == {None}:
            messages.append(
                f"No cell has a score from {main_measure.label}: it does not apply to this data."
            )
        cell_warnings = [warning for record in self._sorted_records for warning in record.warnings]
        return [
            *dict.fromkeys(messages),
            *_summarize_messages(self.errors, "failed"),
            *_summarize_messages(cell_warnings, "warned"),
        ]

    def report(self, path: str | PathLike[str]) -> None:
        """Write the charts and tables to `path` as one self-contained HTML page."""
        page = render_report(self.analysis, self.status, self.warnings, self.versions)
        with write_atomically(Path(path)) as temporary_path:
            temporary_path.write_text(page, "utf-8", "replace")

    def __repr__(self) -> str:
        return f"<Study {self.design.title}: {self.status}>"


def _summarize_messages(messages: Iterable[str], verb: str) -> list[str]:
    """Group the `messages` that differ only in their numbers, and show each group's largest."""
    groups_by_template: dict[str, Counter[str]] = {}
    for message in messages:
        groups_by_template.setdefault(_NUMBER.sub("", message), Counter())[message] += 1
    groups = sorted(groups_by_template.values(), key=lambda group: -group.total())
    lines = []
    for group in groups[:MAX_MESSAGE_COUNT]:
        qualifier = ", such as" if len(group) > 1 else ""
        example = max(group, key=_extract_numbers)
        lines.append(f"{_format_cell_count(group.total())} {verb}{qualifier}: {example}")
    if other_count := sum(group.total() for group in groups[MAX_MESSAGE_COUNT:]):
        lines.append(
            f"{_format_cell_count(other_count)} {verb} for other reasons: see cells.jsonl."
        )
    return lines


def _extract_numbers(message: str) -> list[tuple[int, str]]:
    """Return the numbers in `message` as sort keys: the integer part's length, then the text."""
    return [(len(number.partition(".")[0]), number) for number in _NUMBER.findall(message)]


def _format_cell_count(count: int) -> str:
    return "1 cell" if count == 1 else f"{count:,} cells"
