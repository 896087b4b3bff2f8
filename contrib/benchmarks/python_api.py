"""Each feature of the Python interface in a running process, beside scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from corpora import GENERATED_CLUSTER_COUNT, generate_embeddings, generate_reviews
from peers import sklearn_script
from timing import Row, compare_calls, measure_call
from workspace import REPEAT_COUNTS, SEED_WORDS, Workspace

import sentclust

GROUP_COLUMNS = ["product", "date"]
RUN_SETTINGS: dict[str, dict[str, Any]] = {
    "`run()`": {},
    "`run(by=)`": {"by": GROUP_COLUMNS},
    "`run(learn_from=)`": {"learn_from": "stars"},
    "`run(aspects=seeds)`": {"aspects": SEED_WORDS},
    '`run(k="auto")`': {"k": "auto"},
    '`run(aspects="auto", by=)`': {"aspects": "auto", "by": GROUP_COLUMNS},
}
"""The last entry gives the result whose report and model are timed."""
LAZY_ATTRIBUTES = ("clusters", "aspect_table", "breakdowns", "changes")


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    for row_count, repeat_count in REPEAT_COUNTS.items():
        yield from _compare_text_jobs(workspace, row_count, repeat_count)
        embeddings, k = generate_embeddings(workspace.data, row_count), GENERATED_CLUSTER_COUNT
        yield compare_calls(
            f"`run(array, k={k})`",
            f"{len(embeddings):,} vectors",
            partial(sentclust.run, embeddings, k=k),
            "KMeans(n_init=10)",
            partial(sklearn_script.fit_kmeans, embeddings, k),
            repeat_count,
        )


def _compare_text_jobs(workspace: Workspace, row_count: int, repeat_count: int) -> Iterator[Row]:
    reviews = generate_reviews(workspace.data, row_count)
    texts, title = reviews["text"].to_list(), f"{len(reviews):,} reviews"
    fit_peer = partial(sklearn_script.fit_model, texts)
    fit_seconds, peer_model = measure_call(partial(fit_peer, "2"), repeat_count)
    selection_seconds, _ = measure_call(partial(fit_peer, "auto"), repeat_count)
    for job, settings in RUN_SETTINGS.items():
        seconds, result = measure_call(partial(_compute_result, reviews, settings), repeat_count)
        if settings.get("k") == "auto":
            yield Row(job, title, seconds, "scikit-learn, selecting k", selection_seconds)
        else:
            yield Row(job, title, seconds, "scikit-learn", fit_seconds)

    # One call, because a result caches parts of its report.
    report_seconds, _ = measure_call(partial(result.report, workspace.directory / "report.html"))
    yield Row("`report()` of that result", title, report_seconds, "baseline: its run", seconds)
    new_reviews = generate_reviews(workspace.data, row_count, seed=1)
    yield compare_calls(
        "`predict().changes` of that model",
        title,
        lambda: result.model.predict(new_reviews).changes,
        "scikit-learn",
        partial(sklearn_script.predict_labels, peer_model, new_reviews["text"].to_list()),
        repeat_count,
    )


def _compute_result(reviews: Any, settings: dict[str, Any]) -> sentclust.Result:
    """Run sentclust on `reviews` with `settings`, and evaluate the result's lazy tables."""
    result = sentclust.run(reviews, **settings)
    for name in LAZY_ATTRIBUTES:
        getattr(result, name)
    return result
