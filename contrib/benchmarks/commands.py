"""Each feature of the command line as a whole process, beside the scikit-learn script."""

import sys
import tempfile
from collections.abc import Iterator

import numpy as np
from corpora import GENERATED_CLUSTER_COUNT, generate_embeddings
from timing import Row, compare_processes, measure_process
from workspace import (
    REPEAT_COUNTS,
    SEED_WORDS,
    SENTCLUST,
    SMALL_ROW_COUNT,
    Workspace,
    format_command,
)

RESEARCH_FLAGS = "--weight dph --cluster direct-h1 -k 2"
RUN_FLAGS = (
    "-o out.csv",
    "--report report.html",
    "--by product --by date",
    "--learn-from stars",
    "--aspects auto --mentions mentions.csv",
    "--aspects aspects.txt",
    "--aspects auto --by product --by date --report report.html",
    "--topics auto",
    "-k auto",
    RESEARCH_FLAGS,
)
PREDICT_FLAGS = "--by date --report report.html"


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    seed_lines = (f"{aspect}: {', '.join(words)}\n" for aspect, words in SEED_WORDS.items())
    (workspace.directory / "aspects.txt").write_text("".join(seed_lines), "utf-8")
    workspace.compile_kernels("--topics auto --aspects auto", RESEARCH_FLAGS)
    yield from _compare_startup(workspace)
    for row_count, repeat_count in REPEAT_COUNTS.items():
        file = workspace.prepare_reviews(row_count)
        for flags in RUN_FLAGS:
            yield workspace.compare_run(file, flags, repeat_count)
        yield workspace.compare_predict(file, PREDICT_FLAGS, repeat_count, "--aspects auto")
        yield _compare_vector_input(workspace, row_count, repeat_count)
    for flags in ("", "-k auto", RESEARCH_FLAGS):
        yield _compare_first_run(workspace, flags)


def _compare_startup(workspace: Workspace) -> Iterator[Row]:
    repeat_count = REPEAT_COUNTS[SMALL_ROW_COUNT]
    baseline = measure_process([sys.executable, "-c", "import numpy"], repeat_count)
    for argument in ("--help", "list-plugins"):
        run = workspace.measure_sentclust([argument], repeat_count)
        yield compare_processes(f"`{argument}`", "", run, "baseline: import numpy", baseline)


def _compare_vector_input(workspace: Workspace, row_count: int, repeat_count: int) -> Row:
    embeddings = generate_embeddings(workspace.data, row_count)
    path, k = workspace.directory / f"vectors-{row_count}.npy", str(GENERATED_CLUSTER_COUNT)
    np.save(path, embeddings)
    run = workspace.measure_sentclust(["run", path, "-k", k], repeat_count)
    peer_run = workspace.measure_script([path, k], repeat_count)
    job, title = f"`run vectors.npy -k {k}`", f"{len(embeddings):,} vectors"
    return compare_processes(job, title, run, "script", peer_run)


def _compare_first_run(workspace: Workspace, flags: str) -> Row:
    """Time `sentclust run` with `flags` on an empty kernel cache, and again on the filled one."""
    file = workspace.prepare_corpus("d4_dvd")
    cache_variable = f"NUMBA_CACHE_DIR={tempfile.mkdtemp(dir=workspace.directory)}"
    command = ["env", cache_variable, *SENTCLUST, "run", str(file.path), *flags.split()]
    first_run, second_run = measure_process(command), measure_process(command)
    job = f"first {format_command('run', flags)}"
    return compare_processes(job, file.title, first_run, "baseline: the second run", second_run)
