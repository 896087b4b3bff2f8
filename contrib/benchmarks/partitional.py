"""The direct and bisecting clusterers beside scikit-learn's k-means and CLUTO's criterion values.

    python contrib/benchmarks/partitional.py [--matrix NAME]... [--method NAME]... [--cpu]

Both sides start from the same unit vectors and end with labels. Times are medians and criterion
values means, over `SEED_COUNT` seeds.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from statistics import geometric_mean

import attrs
import numpy as np
from corpora import DataDirectory, parse_arguments
from peers.sklearn_script import fit_kmeans
from threadpoolctl import threadpool_limits
from timing import Row, copy_without_caches, print_rows
from workspace import Workspace

from sentclust import Ints, Task, Vectors
from sentclust.runtime.threads import limit_threads
from sentclust_plugins.clusterers.partitional import DirectH1, DirectI2, RbrH1, RbrI2
from sentclust_plugins.common.numerics.criteria import evaluate_criterion

CLUTO_MATRICES = ("tr23", "re0", "wap", "k1b", "la1")
TUNING_CORPORA = (
    "ar_news_bbc", "ar_news_sanad_khaleej", "ar_news_skynews", "ar_topic_banking77",
    "en_topic_bbc", "en_topic_clinc", "en_topic_r8", "en_topic_stackoverflow",
    "d1_movies", "d6_kitchen", "en_sent_drugs", "en_sent3_tweets",
)  # fmt: skip
"""The corpora that chose the constants of `direct-i2`, with `CLUTO_MATRICES`."""
HELD_OUT_CORPORA = (
    "ar_news_cnn", "en_topic_20ng_mini", "en_topic_searchsnippets", "en_topic_banking77",
    "d7_hotels", "ar_sent3_tweets",
)  # fmt: skip
METHODS = {"direct-i2": DirectI2(), "direct-h1": DirectH1(), "rbr-i2": RbrI2(), "rbr-h1": RbrH1()}
PEER = "KMeans(n_init=10)"
SEED_COUNT = 3

type Timer = Callable[[], float]


@attrs.frozen
class Measurement:
    """The median seconds of a clusterer, and its labels at each seed."""

    seconds: float
    labelings: list[Ints]


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    yield from compare_methods(workspace.data, CLUTO_MATRICES, tuple(METHODS))
    yield from compare_methods(workspace.data, HELD_OUT_CORPORA, ["direct-i2"])


def summarize_held_out(data: DataDirectory) -> Row:
    """Return one row for `direct-i2`, with the geometric mean times on `HELD_OUT_CORPORA`."""
    rows = list(compare_methods(data, HELD_OUT_CORPORA, ["direct-i2"]))
    ratios = [row.ratio for row in rows if row.ratio]
    return Row(
        "`direct-i2`",
        f"{len(rows)} corpora not used for tuning",
        geometric_mean(row.seconds for row in rows),
        PEER,
        geometric_mean(row.peer_seconds for row in rows if row.peer_seconds),
        f"geometric means; ratios from {min(ratios):.1f} to {max(ratios):.1f}",
    )


def compare_methods(
    data: DataDirectory,
    matrices: Sequence[str],
    methods: Sequence[str],
    timer: Timer = time.perf_counter,
) -> Iterator[Row]:
    """Yield a row for each of `methods` on each of `matrices`, timed by `timer`."""
    reference = json.loads((data.path / "cluto" / "reference.json").read_text("utf-8"))
    for matrix in matrices:
        vectors, k = _load_vectors(data, matrix)
        peer = _measure_clusterer(data, matrix, PEER, timer)
        for name in methods:
            measurement = _measure_clusterer(data, matrix, name, timer)
            criterion = name.rpartition("-")[2]
            value = _compute_mean_value(criterion, vectors, k, measurement.labelings)
            peer_value = _compute_mean_value(criterion, vectors, k, peer.labelings)
            note = f"{value / peer_value:.2%} of the peer's {criterion.upper()}"
            if matrix in reference:
                note += f", {value / reference[matrix]['runs'][name][criterion]:.2%} of CLUTO's"
            title = data.describe_vectors(matrix)
            yield Row(f"`{name}`", title, measurement.seconds, PEER, peer.seconds, note)


_load_vectors = cache(DataDirectory.load_vectors)


@cache
def _measure_clusterer(data: DataDirectory, matrix: str, name: str, timer: Timer) -> Measurement:
    """Time `name`, a method or `PEER`. Cached, because two sections show the held-out corpora."""
    vectors, k = _load_vectors(data, matrix)
    if name != PEER:
        METHODS[name].prepare()
    durations, labelings = [], []
    for seed in range(SEED_COUNT):
        start_time = timer()
        if name == PEER:
            labels = fit_kmeans(vectors.matrix, k, seed).labels_
        else:
            labels = METHODS[name].cluster(copy_without_caches(vectors), Task(k, seed)).labels
        durations.append(timer() - start_time)
        labelings.append(labels)
    return Measurement(float(np.median(durations)), labelings)


def _compute_mean_value(criterion: str, vectors: Vectors, k: int, labelings: list[Ints]) -> float:
    values = []
    for labels in labelings:
        sums = vectors.sums(labels, k).astype(np.float64)
        squared_norms, total_products = np.square(sums).sum(axis=1), sums @ sums.sum(axis=0)
        sizes = np.bincount(labels, minlength=k).astype(np.float64)
        values.append(evaluate_criterion(criterion, squared_norms, sizes, total_products))
    return float(np.mean(values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matrix", action="append", help="a matrix, a corpus or a review count")
    parser.add_argument("--method", action="append", choices=METHODS)
    parser.add_argument("--cpu", action="store_true", help="compare single-thread CPU time")
    data, arguments = parse_arguments(parser)
    matrices = arguments.matrix or (*CLUTO_MATRICES, *HELD_OUT_CORPORA)
    methods = arguments.method or tuple(METHODS)
    with ExitStack() as limits:
        if arguments.cpu:
            limits.enter_context(limit_threads(1))
            limits.enter_context(threadpool_limits(1))
        timer = time.process_time if arguments.cpu else time.perf_counter
        rows = list(compare_methods(data, matrices, methods, timer))
    print_rows(rows)
    print()
    for name in methods:
        ratio = geometric_mean(row.ratio for row in rows if row.job == f"`{name}`" and row.ratio)
        print(f"{name}: {ratio:.1f} times as fast as {PEER} (geometric mean)")


if __name__ == "__main__":
    main()
