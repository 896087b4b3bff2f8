"""The jobs that have a speed target, apart from the million-row and neural ones."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import attrs
import numpy as np
import partitional
from scoring.topics import compute_matched_accuracy
from timing import Row, compare_processes, measure_process
from workspace import PREVIOUS_RELEASE, Workspace, format_command

REPEAT_COUNT = 2
TOPIC_FLAGS = "--preset topics -k"
CORPUS_TARGETS = (
    ("en_sent_imdb50k", "", 4.5),
    ("en_sent_imdb50k", f"{TOPIC_FLAGS} 2", 4.5),
    ("ar_news_sanad_khaleej", f"{TOPIC_FLAGS} 7", 3.5),
    ("d4_dvd", "", 2),
)
"""The corpus, the flags of `sentclust run` and the minimum ratio to the script."""
ASPECT_FLAGS = "--aspects auto --report report.html"


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    workspace.compile_kernels(f"{TOPIC_FLAGS} 7", ASPECT_FLAGS)
    for name, flags, min_ratio in CORPUS_TARGETS:
        yield attrs.evolve(_compare_scored_run(workspace, name, flags), min_ratio=min_ratio)
    row = workspace.compare_predict(workspace.prepare_reviews(100_000), "-o out.csv", REPEAT_COUNT)
    yield attrs.evolve(row, min_ratio=3)
    for file in (
        workspace.prepare_reviews(10_000),
        workspace.prepare_corpus("d7_hotels"),
        workspace.prepare_reviews(50_000),
    ):
        yield attrs.evolve(workspace.compare_run(file, ASPECT_FLAGS, REPEAT_COUNT), min_ratio=1.5)
    yield attrs.evolve(partitional.summarize_held_out(workspace.data), min_ratio=12)
    if workspace.previous_python is not None:
        yield attrs.evolve(_compare_latency(workspace, workspace.previous_python), min_ratio=3)


def _compare_scored_run(workspace: Workspace, name: str, flags: str) -> Row:
    """Time `sentclust run` with `flags` on the corpus `name`, and note both sides' accuracy."""
    file, labels = workspace.prepare_corpus(name), workspace.data.load_corpus(name)["label"]
    arguments = ["run", str(file.path), *flags.split(), "--label", "label", "--json"]
    run = workspace.measure_sentclust(arguments, REPEAT_COUNT)
    peer_run = workspace.measure_script([file.path, str(labels.n_unique())], REPEAT_COUNT)
    accuracy = json.loads(run.stdout)["scores"]["accuracy" if flags else "polarity-accuracy"]
    peer_labels = np.array(json.loads(peer_run.stdout))
    peer_accuracy = compute_matched_accuracy(labels.to_numpy(), peer_labels)
    row = compare_processes(format_command("run", flags), file.title, run, "script", peer_run)
    return attrs.evolve(
        row, note=f"accuracy {accuracy:.3f} against {peer_accuracy:.3f}; {row.note}"
    )


def _compare_latency(workspace: Workspace, previous_python: Path) -> Row:
    """Time `Model.predict` on one document in this release and under `previous_python`."""
    script, file = Path(__file__).with_name("predict_latency.py"), workspace.prepare_reviews(4_000)
    seconds, previous_seconds = (
        float(measure_process([python, script, file.path]).stdout)
        for python in (Path(sys.executable), previous_python)
    )
    note = "median of separate calls"
    return Row("`Model.predict`", "1 review", seconds, PREVIOUS_RELEASE, previous_seconds, note)
