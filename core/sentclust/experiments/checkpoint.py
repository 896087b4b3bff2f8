"""Writing to a grid's directory, so that a run can be killed at any moment and resumed."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from sentclust.errors import SentclustError, UsageError
from sentclust.experiments.design import Cell, to_json_fields
from sentclust.experiments.directory import (
    LOG_NAME,
    MANIFEST_NAME,
    REPORT_NAME,
    RESULTS_NAME,
    TABLES_NAME,
    Manifest,
    read_records,
)
from sentclust.experiments.record import Record
from sentclust.experiments.study import Study
from sentclust.io.atomic import check_output_path, write_atomically
from sentclust.io.writers.tables import write_tables

_MIN_SAVE_INTERVAL_SECONDS = 0.5
_MAX_SAVE_TIME_SHARE = 0.05
"""The interval grows so that rewriting results.csv takes at most this share of the time."""


@contextmanager
def lock_directory(directory: Path, inputs: Sequence[str | Path]) -> Iterator[None]:
    """Create `directory` and exclude other grids. Refuse it if one of `inputs` would be lost."""
    from filelock import FileLock, Timeout

    try:
        directory.mkdir(parents=True, exist_ok=True)
        for name in (MANIFEST_NAME, LOG_NAME, RESULTS_NAME, REPORT_NAME):
            check_output_path(directory / name, inputs)
        lock = FileLock(directory / ".lock").acquire(timeout=0)
    except Timeout:
        raise SentclustError(
            f"Another grid is running in {directory}. Wait for it, or choose another -o."
        ) from None
    except OSError as error:
        raise UsageError(
            f"{directory} cannot be used as a directory ({error.strerror}). Choose another -o."
        ) from None
    with lock:
        _reject_foreign_directory(directory)
        for parent in (directory, directory / TABLES_NAME):
            for temporary_file in parent.glob(".sentclust-*.tmp"):  # From a killed run.
                temporary_file.unlink()
        yield


def _reject_foreign_directory(directory: Path) -> None:
    if any((directory / name).exists() for name in (MANIFEST_NAME, LOG_NAME)):
        return
    for name in (RESULTS_NAME, REPORT_NAME, TABLES_NAME):
        if (directory / name).exists():
            raise UsageError(
                f"{directory} is not a grid's directory, and its {name} would be overwritten. "
                "Choose another -o."
            )


class Checkpoint:
    """The records of a run, written to its locked directory as they arrive."""

    def __init__(self, directory: Path, manifest: Manifest) -> None:
        self._directory, self._manifest, self._design = directory, manifest, manifest.design
        self.records = read_records(directory, self._design)
        self._log: IO[bytes]
        self._logged_versions: dict[str, str] = {}
        self._is_dirty, self._next_save_time = True, 0.0

    @contextmanager
    def open_for_writing(self, migrated_records: dict[Cell, Record]) -> Iterator[None]:
        """Log `migrated_records`, write the manifest, and allow `add_record` in the block."""
        try:
            with (self._directory / LOG_NAME).open("ab+") as self._log:
                self._log.seek(max(0, self._log.tell() - 1))
                if self._log.read(1) not in (b"", b"\n"):
                    self._log.write(b"\n")  # A kill truncated the last line.
                for cell, record in migrated_records.items():
                    self.add_record(cell, record)
                with write_atomically(self._directory / MANIFEST_NAME) as temporary_path:
                    content = json.dumps(self._manifest, indent=1, default=to_json_fields)
                    temporary_path.write_text(content + "\n", "utf-8")
                self._save_results()
                try:
                    yield
                finally:
                    self._save_results()
        except OSError as error:
            raise SentclustError(
                f"{error.filename or self._directory}: {error.strerror or error}. Fix that and "
                "run the grid again: it resumes."
            ) from error

    def add_record(self, cell: Cell, record: Record) -> None:
        """Append the `record` of `cell` to the log."""
        if record.versions and record.versions != self._logged_versions:
            self._append_line({"versions": record.versions})
            self._logged_versions = record.versions
        key, description = self._design.compute_key(cell), self._design.describe_cell(cell)
        self._append_line({"key": key, **description, "record": record.to_json()})
        self.records[cell], self._is_dirty = record, True

    def save_if_due(self) -> None:
        """Rewrite results.csv if it is stale and the save interval has elapsed."""
        if self._is_dirty and (start_time := time.monotonic()) >= self._next_save_time:
            self._save_results()
            interval = (time.monotonic() - start_time) / _MAX_SAVE_TIME_SHARE
            self._next_save_time = start_time + max(_MIN_SAVE_INTERVAL_SECONDS, interval)

    def _append_line(self, entry: dict[str, Any]) -> None:
        self._log.write(json.dumps(entry).encode() + b"\n")
        self._log.flush()

    def _save_results(self) -> None:
        if self._is_dirty:
            os.fsync(self._log.fileno())
            results = Study(self._design, self.records).results
            write_tables(self._directory / RESULTS_NAME, [results])
            self._is_dirty = False
