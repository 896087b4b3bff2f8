"""Whole processes on a million reviews, from JSON Lines to CSV, with their peak memory."""

from collections.abc import Iterator

import attrs
from timing import Constraint, ProcessResult, Row, compare_processes, measure_process
from workspace import PREVIOUS_RELEASE, Workspace, format_command

ROW_COUNT = 1_000_000
ASPECT_FLAGS = "--aspects auto --by product --by date"


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    workspace.compile_kernels(ASPECT_FLAGS)
    file = workspace.prepare_reviews(ROW_COUNT)
    output_path, model_path = workspace.directory / "out.csv", workspace.directory / "model"
    arguments = ["run", str(file.path), "-o", str(output_path), "--save", str(model_path)]

    run = workspace.measure_sentclust(arguments)
    prediction = workspace.measure_sentclust(["predict", model_path, file.path, "-o", output_path])
    if workspace.previous_python is None:
        row = _describe_run("`run`", file.title, run)
    else:
        previous_run = measure_process([workspace.previous_python, "-m", "sentclust", *arguments])
        row = compare_processes("`run`", file.title, run, PREVIOUS_RELEASE, previous_run)
    yield attrs.evolve(row, min_ratio=1.5, constraint=_check_memory(run, 3))

    row = _describe_run("`predict`", file.title, prediction)
    yield attrs.evolve(row, constraint=_check_memory(prediction, 1))

    aspect_run = workspace.measure_sentclust([*arguments, *ASPECT_FLAGS.split()])
    job = format_command("run", ASPECT_FLAGS)
    row = compare_processes(job, file.title, aspect_run, "baseline: `run` alone", run)
    yield attrs.evolve(row, min_ratio=1 / 3, constraint=_check_memory(aspect_run, 3))
    file.path.unlink()


def _describe_run(job: str, input_title: str, run: ProcessResult) -> Row:
    return Row(job, input_title, run.seconds, note=f"{run.peak_megabytes:,.0f} MB")


def _check_memory(run: ProcessResult, max_gigabytes: int) -> Constraint:
    return Constraint(f"under {max_gigabytes} GB", run.peak_megabytes < 1024 * max_gigabytes)
