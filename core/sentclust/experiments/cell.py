"""Running one cell, in a worker process."""

import time
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.config.resolve import resolve_for_corpus
from sentclust.data.corpus import Corpus
from sentclust.errors import SentclustError
from sentclust.experiments.record import Record, StoredLabels
from sentclust.experiments.versions import collect_versions
from sentclust.pipeline.runner import Partition, Runner
from sentclust.plugin.fingerprints import PluginKey
from sentclust.plugin.method import Method
from sentclust.plugin.registry import register_method
from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics


@attrs.frozen(eq=False, slots=False)
class WorkerContext:
    """What all cells of one data set need. A worker keeps it between cells."""

    corpus: Corpus
    plugin_keys: list[PluginKey]
    """The plugins that have an entry point."""
    registered_methods: dict[PluginKey, type[Method]]
    """The others, which a worker could not load by name."""

    @cached_property
    def runner(self) -> Runner:
        """The runner, which caches shared work. Creating it registers `registered_methods`."""
        for (_, name), method_class in self.registered_methods.items():
            register_method(method_class, name)
        return Runner(self.corpus)

    @cached_property
    def versions(self) -> dict[str, str]:
        return collect_versions(self.plugin_keys)


@attrs.frozen
class CellTask:
    """The work that remains for one cell."""

    settings: dict[str, Any]
    evaluators: dict[str, str]
    """The fingerprint of each evaluator to run, by method string."""
    previous: Record | None = None
    """An earlier record with labels, to evaluate instead of clustering again."""

    def build_failure(self, message: str, seconds: float | None = None) -> Record:
        """Return a record with the error `message`. It retains the previous labels and scores."""
        return attrs.evolve(self.previous or Record({}, seconds), error=_to_printable(message))


def run_cell(context: WorkerContext, task: CellTask) -> Record:
    """Run `task` on the data set of `context`. An exception becomes the record's `error`."""
    start_time, error_message = time.perf_counter(), None
    with record_diagnostics(diagnostics := Diagnostics()):
        try:
            record = _compute_record(context, task)
        except SentclustError as error:
            error_message = str(error)
        except MemoryError:
            error_message = "Out of memory. Use fewer --jobs or a smaller data set."
        except (Exception, SystemExit) as error:
            error_message = f"Unexpected {type(error).__name__}: {error}."
    seconds = round(time.perf_counter() - start_time - diagnostics.seconds.get("load", 0), 4)
    if error_message is not None:
        record = task.build_failure(error_message, seconds)
    warnings = dict.fromkeys([*record.warnings, *map(_to_printable, diagnostics.warnings)])
    return attrs.evolve(
        record,
        seconds=seconds if record.seconds is None else record.seconds,
        warnings=list(warnings),
        versions=record.versions or context.versions,
    )


def _compute_record(context: WorkerContext, task: CellTask) -> Record:
    runner = context.runner
    pipeline = resolve_for_corpus(
        context.corpus, task.settings | {"evaluate": list(task.evaluators)}
    )
    if (previous := task.previous) is None:
        scores, partition = runner.score_pipeline(pipeline)
        labels = partition.labels
        return Record(
            scores,
            seconds=None,
            evaluated=task.evaluators,
            clusters=len(np.unique(labels[labels >= 0])),
            unassigned=int(np.count_nonzero(labels < 0)),
            noise=partition.noise_count,
            labels=StoredLabels.from_labels(labels, partition.k, partition.names),
        )
    assert previous.labels is not None
    retained_scores = {
        label: score for label, score in previous.scores.items() if label not in task.evaluators
    }
    return attrs.evolve(
        previous,
        scores=retained_scores | _score_stored_labels(runner, pipeline, previous.labels),
        error=None,
        evaluated=previous.evaluated | task.evaluators,
    )


def _score_stored_labels(
    runner: Runner, pipeline: Pipeline, stored: StoredLabels
) -> dict[str, float]:
    names = {int(cluster): name for cluster, name in stored.names.items()}
    try:
        return runner.score_partition(pipeline, Partition(stored.decode_labels(), stored.k, names))
    except SentclustError:
        if not any(step.method.needs_names for step in pipeline.evaluate):
            raise
        # The namer may need the clusterer's scores, state or tree, which are not stored.
        return runner.score_pipeline(pipeline)[0]


def _to_printable(message: str) -> str:
    """Return `message` on one line, with control characters and lone surrogates escaped."""
    line = " ".join(message.split())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
