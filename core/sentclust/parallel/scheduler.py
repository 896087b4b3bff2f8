"""A work-stealing scheduler that keeps tasks with a common prefix on the same worker."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextvars import copy_context
from itertools import count, pairwise

from sentclust.parallel.processes import Worker, WorkerSource

POLL_INTERVAL_SECONDS = 0.5

type TaskKey = tuple[int, ...]
"""The longer the common prefix of two keys, the more work their tasks share."""


class WorkStealingQueue:
    """Each worker owns a range of tasks. An idle worker steals about half of the longest range."""

    def __init__(self, keys: Sequence[TaskKey]) -> None:
        """Queue a task for each of `keys`, which are sorted and distinct. Worker 0 owns all."""
        self._prefix_lengths = [0, *(_count_common_prefix(*pair) for pair in pairwise(keys))]
        self._ranges: dict[int, range] = {0: range(len(keys))}
        self._lock = threading.Lock()

    def pop_task(self, worker_id: int) -> int | None:
        """Return the index of the next task for `worker_id`, or None if the queue is empty."""
        with self._lock:
            tasks = self._ranges.get(worker_id) or self._steal_tasks()
            self._ranges[worker_id] = tasks[1:]
            return tasks[0] if tasks else None

    def _steal_tasks(self) -> range:
        """Split the longest range in its middle half, at the shortest common prefix."""
        owner_id = max(self._ranges, key=lambda worker_id: len(self._ranges[worker_id]))
        tasks = self._ranges[owner_id]
        if len(tasks) < 2:
            self._ranges[owner_id] = range(0)
            return tasks
        middle = tasks[len(tasks) // 2]
        candidates = tasks[(len(tasks) + 3) // 4 : len(tasks) * 3 // 4 + 1]
        split = min(candidates, key=lambda task: (self._prefix_lengths[task], abs(task - middle)))
        self._ranges[owner_id] = range(tasks.start, split)
        return range(split, tasks.stop)


def _count_common_prefix(first: TaskKey, second: TaskKey) -> int:
    return [left == right for left, right in zip(first, second, strict=True)].index(False)


def run_tasks[R](
    keys: Sequence[TaskKey], poll_workers: WorkerSource, run_task: Callable[[Worker, int], R]
) -> Generator[tuple[int, R] | None]:
    """Yield `(index, run_task(worker, index))` for each index of `keys`, in completion order.

    Yield None after each poll interval without a result, so that the caller can do periodic work.
    `poll_workers` is called repeatedly, so workers may join during the run.
    """
    tasks = WorkStealingQueue(keys)
    results: queue.SimpleQueue[tuple[int, R] | Exception] = queue.SimpleQueue()
    stop_event = threading.Event()

    def run_worker_loop(worker: Worker, worker_id: int) -> None:
        try:
            while not (worker.is_closed or stop_event.is_set()):
                if (index := tasks.pop_task(worker_id)) is None:
                    return
                results.put((index, run_task(worker, index)))
        except Exception as error:
            results.put(error)

    worker_ids, remaining_count, next_poll_time = count(), len(keys), 0.0
    try:
        while remaining_count:
            if time.monotonic() >= next_poll_time:
                for worker in poll_workers():
                    arguments = (run_worker_loop, worker, next(worker_ids))
                    threading.Thread(target=copy_context().run, args=arguments, daemon=True).start()
                next_poll_time = time.monotonic() + POLL_INTERVAL_SECONDS
            try:
                result = results.get(timeout=POLL_INTERVAL_SECONDS)
            except queue.Empty:
                yield None
                continue
            if isinstance(result, Exception):
                raise result
            remaining_count -= 1
            yield result
    finally:
        stop_event.set()
