"""Overlapping the stages of consecutive batches, which keeps the cores busy in serial code."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice

from sentclust.runtime.diagnostics import hide_progress

_MAX_CONCURRENT_TASKS = 2
"""Each task also runs its own loops on all threads, so more would only take more memory."""


class BackgroundTasks:
    """Runs functions on other threads, with the caller's warnings and thread limit.

    Leaving the `with` block cancels the tasks. A running one stops at its next progress report.
    """

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_MAX_CONCURRENT_TASKS, "sentclust-background")
        self._is_cancelled = False

    def __enter__(self) -> BackgroundTasks:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_cancelled = True
        self._pool.shutdown(cancel_futures=True)

    def _raise_if_cancelled(self, completed_count: int) -> None:
        if self._is_cancelled:
            raise CancelledError

    def submit[*Ts, R](self, function: Callable[[*Ts], R], *arguments: *Ts) -> Future[R]:
        """Start `function(*arguments)`."""
        with hide_progress(self._raise_if_cancelled):
            context = copy_context()
        return self._pool.submit(lambda: context.run(function, *arguments))


def map_concurrently[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield `function(item)` for each of `items` in order, with two calls in progress at a time.

    Unlike in `parallel_map`, each call may use all threads itself, and `items` is consumed lazily.
    """
    iterator = iter(items)
    first_items = deque(islice(iterator, _MAX_CONCURRENT_TASKS))
    if len(first_items) < _MAX_CONCURRENT_TASKS:
        yield from map(function, chain(first_items, iterator))
        return
    with BackgroundTasks() as tasks:
        futures = deque(tasks.submit(function, first_items.popleft()) for _ in tuple(first_items))
        for item in iterator:
            futures.append(tasks.submit(function, item))
            yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()
