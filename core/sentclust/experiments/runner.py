"""Running a grid: plan, resume, schedule the cells on workers, analyse."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, closing
from itertools import chain
from pathlib import Path
from typing import Any

from sentclust.api import File
from sentclust.data.corpus import Corpus
from sentclust.experiments.cell import CellTask, WorkerContext, run_cell
from sentclust.experiments.checkpoint import Checkpoint, lock_directory
from sentclust.experiments.config import GridConfig
from sentclust.experiments.design import Cell, Design
from sentclust.experiments.directory import GRID_FORMAT, Manifest, read_manifest, read_records
from sentclust.experiments.export import delete_analysis, write_analysis
from sentclust.experiments.migrations import migrate_records, upgrade_design
from sentclust.experiments.plan import Plan
from sentclust.experiments.record import Record
from sentclust.experiments.study import Study
from sentclust.experiments.versions import collect_versions
from sentclust.parallel.dask_client import open_dask_workers
from sentclust.parallel.processes import (
    Crash,
    SerializedPayload,
    Worker,
    WorkerSource,
    open_local_workers,
)
from sentclust.parallel.scheduler import run_tasks
from sentclust.plugin.fingerprints import compute_fingerprints
from sentclust.runtime.diagnostics import note, progress
from sentclust.runtime.threads import get_thread_count, limit_threads

_MAX_LISTED_CHANGES = 5


def run_grid(
    config: File | Mapping[str, Any],
    output: File,
    *,
    data: File | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Study:
    """Run `sentclust grid` on `config`, a TOML file or a mapping with its content.

    `output` is the directory for the results. A cell that it already has is kept, unless its
    data or methods have changed. `data` is the directory of the data sets. The cells run on
    `jobs` local processes, or on the Dask cluster at the address `scheduler`.
    """
    directory, grid_config = Path(output).expanduser(), GridConfig.read(config, data)
    inputs = [path for dataset in grid_config.datasets.values() for path in dataset.input_paths]
    if not isinstance(config, Mapping):
        inputs.append(Path(config).expanduser())
    with limit_threads(jobs), lock_directory(directory, inputs):
        previous = read_manifest(directory)
        corpora = _read_corpora(grid_config)
        plan = Plan.from_config(grid_config, corpora)
        design, format_1_design = plan.design, previous.format_1_design if previous else None
        versions = collect_versions(plan.installed_plugins)
        checkpoint = Checkpoint(directory, Manifest(GRID_FORMAT, versions, design, format_1_design))
        migrated_records = {}
        if previous is not None:
            migrated_records = _resume_grid(directory, previous, plan, corpora, checkpoint.records)
        tasks = _list_tasks(plan, checkpoint.records | migrated_records)
        if previous is not None:
            _report_remaining_work(directory, design, tasks)
        with _open_workers(scheduler, plan, len(tasks)) as poll_workers:
            delete_analysis(directory)
            with checkpoint.open_for_writing(migrated_records):
                _run_cells(plan, list(corpora.values()), tasks, poll_workers, checkpoint)
        study = Study(design, checkpoint.records)
        with progress("analyse"):
            write_analysis(study, directory)
    return study


def _read_corpora(config: GridConfig) -> dict[str, Corpus]:
    corpora = {}
    with progress("read", len(config.datasets)) as advance:
        for name, dataset in config.datasets.items():
            corpora[name] = dataset.read()
            advance(1)
    return corpora


def _migrate_format_1(
    directory: Path, old_design: Design, plan: Plan, corpora: Mapping[str, Corpus]
) -> tuple[dict[Cell, Record], list[Design]]:
    """Return the reusable records of `old_design`, and that design upgraded for each corpus."""
    designs = {name: upgrade_design(old_design, plan, corpus) for name, corpus in corpora.items()}
    records = migrate_records(read_records(directory, old_design), designs, plan.design)
    return records, list(designs.values())


def _resume_grid(
    directory: Path,
    previous: Manifest,
    plan: Plan,
    corpora: Mapping[str, Corpus],
    records: Mapping[Cell, Record],
) -> dict[Cell, Record]:
    """Report what has changed since `previous`. Return the migrated records not in `records`."""
    migrated_records: dict[Cell, Record] = {}
    old_designs = [previous.design]
    if previous.format_1_design and len(records) < plan.design.cell_count:
        migrated_records, upgraded = _migrate_format_1(
            directory, previous.format_1_design, plan, corpora
        )
        old_designs = upgraded if previous.format == 1 else old_designs
    changes = list(dict.fromkeys(chain(*map(plan.design.list_changes, old_designs))))
    if changes:
        unlisted_count = len(changes) - _MAX_LISTED_CHANGES
        remainder = f", and {unlisted_count} more changes" if unlisted_count > 0 else ""
        note(
            f"The config, input or code has changed since the last run in {directory}: "
            f"{', '.join(changes[:_MAX_LISTED_CHANGES])}{remainder}. Results that no longer apply "
            "are left out."
        )
    return {cell: record for cell, record in migrated_records.items() if cell not in records}


def _list_tasks(plan: Plan, records: Mapping[Cell, Record]) -> dict[Cell, CellTask]:
    """Return a task for each cell of `plan` that has no complete record in `records`."""
    measures, tasks = plan.design.measures, {}
    all_evaluators = {measure.label: measure.fingerprint for measure in measures}
    for cell in plan.design.iter_cells():
        record = records.get(cell)
        if record is not None and record.is_complete(measures):
            continue
        if record is None or record.labels is None:
            tasks[cell] = CellTask(plan.get_settings(cell), all_evaluators)
        else:
            evaluators = {
                m.label: m.fingerprint for m in measures if not record.was_evaluated_by(m)
            }
            tasks[cell] = CellTask(plan.get_settings(cell), evaluators, record)
    return tasks


def _report_remaining_work(directory: Path, design: Design, tasks: Mapping[Cell, CellTask]) -> None:
    rescored_count = sum(task.previous is not None for task in tasks.values())
    done_count = design.cell_count - len(tasks) + rescored_count
    note(f"{done_count:,} of the {design.cell_count:,} cells are already done in {directory}.")
    if rescored_count:
        note(f"Evaluating the stored labels of {rescored_count:,} of them.")


def _open_workers(
    scheduler: str | None, plan: Plan, task_count: int
) -> AbstractContextManager[WorkerSource]:
    if scheduler is None or not task_count:
        return open_local_workers(get_thread_count(), task_count)
    return open_dask_workers(scheduler, compute_fingerprints(plan.installed_plugins))


def _run_cells(
    plan: Plan,
    corpora: list[Corpus],
    tasks: Mapping[Cell, CellTask],
    poll_workers: WorkerSource,
    checkpoint: Checkpoint,
) -> None:
    sort_keys = {cell: plan.get_sort_key(cell) for cell in tasks}
    cells = sorted(tasks, key=sort_keys.__getitem__)
    payloads = {
        index: SerializedPayload.from_value(
            WorkerContext(corpora[index], plan.installed_plugins, plan.registered_methods)
        )
        for index in {cell[0] for cell in cells}
    }

    def run_task(worker: Worker, index: int) -> Record:
        cell = cells[index]
        result = worker.call_function(run_cell, payloads[cell[0]], tasks[cell])
        return tasks[cell].build_failure(result.reason) if isinstance(result, Crash) else result

    completions = run_tasks([sort_keys[cell] for cell in cells], poll_workers, run_task)
    with progress("cells", len(cells)) as advance, closing(completions):
        for completion in completions:
            if completion is not None:
                index, record = completion
                checkpoint.add_record(cells[index], record)
                advance(1)
            checkpoint.save_if_due()
