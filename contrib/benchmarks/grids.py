"""A grid beside its cells, run one by one through the Python interface."""

import tempfile
import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from timing import Row, measure_call
from workspace import SMALL_ROW_COUNT, InputFile, Workspace

import sentclust
from sentclust.experiments import run_grid

STUDY_PATH = Path(__file__).parents[1] / "experiments" / "ma2017.toml"


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    study_axes = tomllib.loads(STUDY_PATH.read_text("utf-8"))["axes"]
    axes = {"weight": study_axes["weight"], "cluster": study_axes["cluster"]}
    small_file = workspace.prepare_reviews(SMALL_ROW_COUNT)
    for cluster in axes["cluster"]:  # Compiles the kernels.
        sentclust.run(small_file.path, cluster=cluster)
    for file in (small_file, workspace.prepare_corpus("d4_dvd")):
        yield _compare_grid(file, axes, Path(tempfile.mkdtemp(dir=workspace.directory)))


def _compare_grid(file: InputFile, axes: dict[str, list[str]], output_directory: Path) -> Row:
    """Time the grid `axes` on `file`, and count the scores that equal a single run's."""
    dataset = {"path": str(file.path), "label": "label"}
    config = {"evaluate": ["accuracy"], "datasets": {"one": dataset}, "axes": axes}
    grid_seconds, study = measure_call(lambda: run_grid(config, output_directory))
    single_seconds, single_scores = measure_call(lambda: _score_cells(file.path, axes))
    equal_count = int((study.results["accuracy"].to_numpy() == single_scores).sum())
    note = f"{equal_count} of {len(single_scores)} scores equal"
    job, peer = "grid, with its analysis", "its cells one by one"
    return Row(job, file.title, grid_seconds, peer, single_seconds, note)


def _score_cells(path: Path, axes: dict[str, list[str]]) -> list[float]:
    corpus = sentclust.read(path, label="label")
    results = (
        sentclust.run(corpus, weight=weight, cluster=cluster, evaluate="accuracy")
        for weight, cluster in product(axes["weight"], axes["cluster"])
    )
    return [result.scores["accuracy"] for result in results]
