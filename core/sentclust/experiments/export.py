"""Writing a study's tables and report to its directory."""

import csv
from contextlib import suppress
from pathlib import Path

from sentclust.experiments.analysis.table import TEXT, Column, Table
from sentclust.experiments.directory import REPORT_NAME, TABLES_NAME
from sentclust.experiments.study import Study
from sentclust.io.atomic import write_atomically
from sentclust.io.writers.tables import write_tables

INDEX_NAME = "index.csv"
"""The name and title of each table. It also distinguishes the tables from the user's files."""


def write_analysis(study: Study, directory: Path) -> None:
    """Write the report of `study` to `directory`, and each of its tables as CSV and LaTeX."""
    tables, tables_directory = study.tables, directory / TABLES_NAME
    tables_directory.mkdir(exist_ok=True)
    index_columns = [
        Column.from_values("name", TEXT, tables),
        Column.from_values("title", TEXT, (table.title for table in tables.values())),
    ]
    write_tables(tables_directory / INDEX_NAME, [Table("", "", index_columns).frame()])
    for name, table in tables.items():
        write_tables(tables_directory / f"{name}.csv", [table.frame()])
        with write_atomically(tables_directory / f"{name}.tex") as temporary_path:
            temporary_path.write_text(table.to_latex(), "utf-8")
    study.report(directory / REPORT_NAME)


def delete_analysis(directory: Path) -> None:
    """Delete the report and tables in `directory`, which must not remain beside newer results."""
    (directory / REPORT_NAME).unlink(missing_ok=True)
    index_path = directory / TABLES_NAME / INDEX_NAME
    with suppress(FileNotFoundError, ValueError, csv.Error):
        rows = csv.reader(index_path.read_text("utf-8-sig").splitlines()[1:])
        table_names = {row[0] for row in rows if row}
        for path in list(index_path.parent.iterdir()):
            if path.stem in table_names and path.suffix in (".csv", ".tex"):
                path.unlink()
    index_path.unlink(missing_ok=True)
