"""Whole processes with no cached vectors, beside Sentence Transformers and BERTopic."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec

import attrs
from targets import ASPECT_FLAGS
from timing import Command, ProcessResult, Row, compare_processes, measure_process
from workspace import PEER_DIRECTORY, SMALL_ROW_COUNT, InputFile, Workspace, format_command

from sentclust_plugins.common.embeddings.hub import (
    DEFAULT_ENGLISH,
    TOPIC_ENGLISH,
    resolve_model_directory,
)

ENCODER_FLAGS = "--weight encoder:cache=false -k 2"
TOPIC_FLAGS = "--preset topics-neural --cluster topics-neural:cache=false"
SENTIMENT_FLAGS = "--preset sentiment-neural --cluster polarity-neural:cache=false"
WARM_UP_ROW_COUNT = 30
MIN_ASPECT_RATIO, MAX_MEASURED_ASPECT_RATIO = 20, 25


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    sizes = workspace.neural_sizes
    if sizes.encoder:
        file = workspace.prepare_corpus("d5_electronics", sizes.encoder)
        run = _measure_run(workspace, file, ENCODER_FLAGS)
        peer_run = measure_process(_build_peer_command("kmeans", file, DEFAULT_ENGLISH))
        peer = "Sentence Transformers script"
        row = compare_processes("`run --weight encoder`", file.title, run, peer, peer_run)
        yield attrs.evolve(row, min_ratio=2)
    if sizes.sentiment:
        for row_count in sorted({min(SMALL_ROW_COUNT, sizes.sentiment), sizes.sentiment}):
            yield _compare_sentiment(workspace, workspace.prepare_corpus("d7_hotels", row_count))
    if find_spec("bertopic") is None:
        print("Skipping the rows beside BERTopic: bertopic is not installed.", file=sys.stderr)
        return
    if sizes.topics:
        file = workspace.prepare_corpus("en_topic_stackoverflow", sizes.topics)
        run = _measure_run(workspace, file, TOPIC_FLAGS)
        peer_run = measure_process(_build_peer_command("bertopic", file, TOPIC_ENGLISH))
        job = "`run --preset topics-neural`"
        row = compare_processes(job, file.title, run, "BERTopic", peer_run)
        yield attrs.evolve(row, min_ratio=2)
    if sizes.aspects:
        yield _compare_aspects(workspace, workspace.prepare_reviews(sizes.aspects))


def _measure_run(workspace: Workspace, file: InputFile, flags: str) -> ProcessResult:
    """Time `sentclust run` with `flags`, after an untimed run that downloads and converts."""
    warm_up_file = workspace.prepare_corpus("d5_electronics", WARM_UP_ROW_COUNT)
    workspace.measure_sentclust(["run", warm_up_file.path, *flags.split()])
    return workspace.measure_sentclust(["run", file.path, *flags.split()])


def _build_peer_command(method: str, file: InputFile, encoder_name: str) -> Command:
    encoder_path = resolve_model_directory(encoder_name).path
    return [sys.executable, PEER_DIRECTORY / "neural_script.py", method, file.path, encoder_path]


def _compare_aspects(workspace: Workspace, file: InputFile) -> Row:
    """Time the aspect report on `file` beside BERTopic, which has a timeout above the target."""
    workspace.compile_kernels(ASPECT_FLAGS)
    run = workspace.measure_sentclust(["run", file.path, *ASPECT_FLAGS.split()])
    command = _build_peer_command("bertopic", file, TOPIC_ENGLISH)
    timeout = MAX_MEASURED_ASPECT_RATIO * run.seconds
    start_time = time.perf_counter()
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=timeout)
        peer_seconds, note = time.perf_counter() - start_time, ""
    except subprocess.TimeoutExpired:
        peer_seconds, note = timeout, "a lower bound: BERTopic was stopped at this timeout"
    job = format_command("run", ASPECT_FLAGS)
    return Row(job, file.title, run.seconds, "BERTopic", peer_seconds, note, MIN_ASPECT_RATIO)


def _compare_sentiment(workspace: Workspace, file: InputFile) -> Row:
    """Time `sentiment-neural` beside the default preset on `file`, and note both accuracies."""
    scoring_flags = "-k 2 --label label --json"
    run = _measure_run(workspace, file, f"{SENTIMENT_FLAGS} {scoring_flags}")
    baseline = _measure_run(workspace, file, scoring_flags)
    accuracies = [json.loads(r.stdout)["scores"]["polarity-accuracy"] for r in (run, baseline)]
    job, peer = "`run --preset sentiment-neural -k 2`", "baseline: the default preset"
    note = f"accuracy {accuracies[0]:.3f} against {accuracies[1]:.3f}"
    return Row(job, file.title, run.seconds, peer, baseline.seconds, note)
