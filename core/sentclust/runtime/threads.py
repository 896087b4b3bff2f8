"""Thread-level parallelism for code that releases the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache

from sentclust.errors import UsageError

_thread_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def get_thread_count() -> int:
    """Return the number of threads that this run may use. No result may depend on it."""
    return _thread_limit.get() or os.process_cpu_count() or 1


@contextmanager
def limit_threads(thread_count: int | None) -> Iterator[None]:
    """Limit the block to `thread_count` threads. None keeps the current limit."""
    if thread_count is not None and thread_count < 1:
        raise UsageError(f"--jobs {thread_count}: give 1 or more, or omit it to use every core.")
    with _thread_limit.set(thread_count or _thread_limit.get()):
        yield


@cache
def _get_pool(thread_count: int, process_id: int) -> ThreadPoolExecutor:
    # Cached, because starting threads costs as much as a small kernel. A forked child inherits no
    # threads, so `process_id` is part of the cache key.
    return ThreadPoolExecutor(thread_count, "sentclust")


def parallel_map[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Return `[function(item) for item in items]`, computed on the run's threads.

    Nested calls run serially.
    """
    return list(_map_on_threads(function, list(items), None))


def iter_parallel_map[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield the results of `parallel_map` in order, computing only a few of them in advance."""
    return _map_on_threads(function, list(items), 2 * get_thread_count())


def _map_on_threads[T, R](
    function: Callable[[T], R], items: list[T], buffer_size: int | None
) -> Iterator[R]:
    if len(items) < 2 or (thread_count := get_thread_count()) == 1:
        return map(function, items)
    with limit_threads(1):
        context = copy_context()
    pool = _get_pool(thread_count, os.getpid())
    return pool.map(lambda item: context.copy().run(function, item), items, buffersize=buffer_size)
