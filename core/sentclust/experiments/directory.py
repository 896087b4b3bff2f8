"""Reading a grid's directory. Only the first two files are ever read back.

grid.json       the format, and the design and package versions of the latest run
cells.jsonl     an append-only log: a line per finished cell of any run, under its key, and a
                line with the package versions before the cells that they computed
results.csv     the cells of the latest run, rewritten as they finish
report.html, tables/
"""

import json
from contextlib import suppress
from os import PathLike
from pathlib import Path

import attrs

from sentclust.errors import SentclustError, UsageError
from sentclust.experiments.design import Cell, Design
from sentclust.experiments.migrations import FORMAT_1_VERSIONS, add_unassigned_count
from sentclust.experiments.record import Record
from sentclust.experiments.study import Study

GRID_FORMAT = 2
MANIFEST_NAME = "grid.json"
LOG_NAME = "cells.jsonl"
RESULTS_NAME = "results.csv"
REPORT_NAME = "report.html"
TABLES_NAME = "tables"

_PARSE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


@attrs.frozen
class Manifest:
    """The content of grid.json."""

    format: int
    versions: dict[str, str]
    design: Design
    format_1_design: Design | None
    """The last design that format 1 wrote here. It identifies that format's lines in the log."""


def open_grid(directory: str | PathLike[str]) -> Study:
    """Return the results in `directory`, from a finished or unfinished `sentclust grid`."""
    directory = Path(directory).expanduser()
    if (manifest := read_manifest(directory)) is None:
        raise UsageError(
            f"{directory} has no {MANIFEST_NAME}. Name a directory that `sentclust grid` wrote."
        )
    return Study(manifest.design, read_records(directory, manifest.design))


def read_manifest(directory: Path) -> Manifest | None:
    """Return the manifest in `directory`, or None if there is none."""
    path = directory / MANIFEST_NAME
    if not path.exists():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > GRID_FORMAT:
            raise SentclustError(
                f"{directory} has grid format {fields['format']}, and this sentclust reads up to "
                f"format {GRID_FORMAT}. Upgrade sentclust."
            )
        design = Design.from_json(fields["design"])
        if fields["format"] == 1:
            return Manifest(1, FORMAT_1_VERSIONS, design, design)
        format_1_design = fields["format_1_design"] and Design.from_json(fields["format_1_design"])
        return Manifest(fields["format"], fields["versions"], design, format_1_design)
    except _PARSE_ERRORS as error:
        raise SentclustError(
            f"{path} is damaged or is not sentclust's ({error}). If this is a grid's directory, "
            f"delete that file and run the grid again: {LOG_NAME} still has its results."
        ) from None


def read_records(directory: Path, design: Design) -> dict[Cell, Record]:
    """Return the last logged record of each cell of `design`. Damaged lines are skipped."""
    cells_by_key = {design.compute_key(cell): cell for cell in design.iter_cells()}
    records, versions = {}, FORMAT_1_VERSIONS  # Format 1 logged no versions.
    with suppress(FileNotFoundError), (directory / LOG_NAME).open("rb") as lines:
        for line in lines:
            with suppress(*_PARSE_ERRORS):
                entry = json.loads(line)
                if "versions" in entry:
                    versions = dict(entry["versions"])
                    continue
                cell = cells_by_key[entry["key"]]
                records[cell] = add_unassigned_count(Record.from_json(entry["record"], versions))
    return records
