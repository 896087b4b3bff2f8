"""Assigning batches of documents on a Dask cluster, in input order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

import polars as pl

from sentclust.data.corpus import Corpus
from sentclust.errors import SentclustError
from sentclust.model.assignment import Predictions, assign_corpus
from sentclust.parallel.dask_client import DaskSlot, open_dask_workers
from sentclust.parallel.processes import Crash, SerializedPayload
from sentclust.plugin.fingerprints import compute_fingerprints
from sentclust.results.assignment import Assignment, build_assignment
from sentclust.results.predictor import Model


def predict_on_cluster(
    scheduler: str, model: Model, batches: Iterable[Corpus]
) -> Iterator[Assignment]:
    """Yield `model.predict` of each of `batches`, computed by the workers of `scheduler`.

    Each slot holds one batch at a time, which bounds the client's memory. The fixed `buffersize`
    of `Executor.map` would leave idle the workers that join during the run.
    """
    models = [model] if model.topics is None else [model, model.topics]
    fingerprints = compute_fingerprints(
        step.plugin_key for item in models for step in item.pipeline.iter_steps()
    )
    payload = SerializedPayload.from_value(model)
    idle_slots: deque[DaskSlot] = deque()
    pending_calls: deque[tuple[DaskSlot, Corpus, Callable[[], Predictions | Crash]]] = deque()

    def wait_for_oldest() -> Assignment:
        slot, corpus, get_result = pending_calls.popleft()
        if isinstance(result := get_result(), Crash):
            raise SentclustError(f"{corpus.source.get('input')}: {result.reason}")
        idle_slots.append(slot)
        return build_assignment(corpus, model, result)

    with open_dask_workers(scheduler, fingerprints) as poll_slots:
        for corpus in batches:
            idle_slots.extend(poll_slots())
            if not idle_slots:
                yield wait_for_oldest()
            # A closed slot remains usable: Dask runs its calls on another worker.
            slot = idle_slots.popleft()
            documents_only = Corpus(
                pl.DataFrame(), corpus.documents, source=corpus.source, warnings=corpus.warnings
            )
            get_result = slot.cluster.submit_call(slot, assign_corpus, payload, documents_only)
            pending_calls.append((slot, corpus, get_result))
        while pending_calls:
            yield wait_for_oldest()
