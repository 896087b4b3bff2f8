"""Timers for calls and processes, and the rows of the speed table."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import attrs
from markdown_table import print_table

from sentclust import Vectors

type Command = Sequence[str | Path]


@attrs.frozen
class Constraint:
    """A target other than speed, such as a memory limit."""

    description: str
    is_met: bool


@attrs.frozen
class Row:
    """The time of one job and of its peer."""

    job: str
    input_title: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""
    """The quality or the peak memory of both."""
    min_ratio: float | None = None
    """The target for `ratio`."""
    constraint: Constraint | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.peer_seconds is None else self.peer_seconds / self.seconds


@attrs.frozen
class ProcessResult:
    seconds: float
    peak_megabytes: float
    stdout: str


def measure_call[T](function: Callable[[], T], repeat_count: int = 1) -> tuple[float, T]:
    """Return the minimum seconds of `repeat_count` calls of `function`, and the last result."""
    durations = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        result = function()
        durations.append(time.perf_counter() - start_time)
    return min(durations), result


def compare_calls(
    job: str,
    input_title: str,
    function: Callable[[], object],
    peer: str,
    peer_function: Callable[[], object],
    repeat_count: int,
) -> Row:
    """Return the row that times `function` and `peer_function`, each `repeat_count` times."""
    seconds, _ = measure_call(function, repeat_count)
    peer_seconds, _ = measure_call(peer_function, repeat_count)
    return Row(job, input_title, seconds, peer, peer_seconds)


def measure_process(command: Command, repeat_count: int = 1) -> ProcessResult:
    """Return the fastest of `repeat_count` runs of `command`. Raise `RuntimeError` if one fails."""
    return min((_run_process(command) for _ in range(repeat_count)), key=lambda run: run.seconds)


def _run_process(command: Command) -> ProcessResult:
    with tempfile.NamedTemporaryFile("r") as usage_file:
        # GNU time forks the command, because a child's peak memory starts at that of its parent.
        arguments = ["/usr/bin/time", "--format=%M", f"--output={usage_file.name}", *command]
        start_time = time.perf_counter()
        process = subprocess.run(
            arguments, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        seconds = time.perf_counter() - start_time
        if process.returncode:
            raise RuntimeError(f"{command} exited with {process.returncode}: {process.stderr}")
        return ProcessResult(seconds, int(usage_file.read()) / 1024, process.stdout)


def compare_processes(
    job: str, input_title: str, run: ProcessResult, peer: str, peer_run: ProcessResult
) -> Row:
    """Return the row of `run` and `peer_run`, with their peak memory as its note."""
    note = f"{run.peak_megabytes:,.0f} MB against {peer_run.peak_megabytes:,.0f}"
    return Row(job, input_title, run.seconds, peer, peer_run.seconds, note)


def copy_without_caches(vectors: Vectors) -> Vectors:
    """Return `vectors` without cached properties, so that a timing includes their computation."""
    return Vectors(vectors.matrix, vectors.counts, vectors.offset)


def print_rows(rows: Iterable[Row], show_targets: bool = False) -> None:
    """Print `rows` as a Markdown table; with `show_targets`, also each target and its verdict."""
    print_table(_format_row(row, show_targets) for row in rows)


def _format_row(row: Row, show_targets: bool) -> dict[str, str]:
    cells = {
        "Job": row.job,
        "Input": row.input_title,
        "Seconds": f"{row.seconds:.3g}",
        "Peer": row.peer,
        "Peer seconds": "" if row.peer_seconds is None else f"{row.peer_seconds:.3g}",
        "Ratio": "" if row.ratio is None else f"{row.ratio:.2f}",
    }
    if show_targets:
        targets = [] if row.constraint is None else [row.constraint]
        if row.min_ratio is not None and row.ratio is not None:
            targets.insert(0, Constraint(f"{row.min_ratio:.3g}", row.ratio >= row.min_ratio))
        cells["Target"] = "; ".join(target.description for target in targets)
        cells["Met"] = "; ".join("yes" if target.is_met else "**no**" for target in targets)
    return cells | {"Note": row.note}
