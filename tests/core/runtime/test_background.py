"""Background tasks."""

import threading
import time
from concurrent.futures import CancelledError

import pytest

from sentclust.runtime.background import BackgroundTasks, map_concurrently
from sentclust.runtime.diagnostics import progress


def test_running_task_stops_at_next_progress_report():
    has_started = threading.Event()

    def report_progress(step_count):
        with progress("task") as advance:
            for _ in range(step_count):
                has_started.set()
                time.sleep(0.01)
                advance(1)

    with BackgroundTasks() as tasks:
        future = tasks.submit(report_progress, 1000)
        has_started.wait()
    assert isinstance(future.exception(), CancelledError)


def test_yields_in_order_with_bounded_lookahead():
    items, barrier = iter(range(10)), threading.Barrier(2, timeout=60)

    def double_item(item):
        if item < 2:
            barrier.wait()  # Passes only if two calls are in progress.
        return 2 * item

    results = map_concurrently(double_item, items)
    assert next(results) == 0
    assert next(items) == 3
    assert list(results) == [2, 4, 8, 10, 12, 14, 16, 18]


def test_raises_task_error_in_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_concurrently(lambda item: 1 / item, [1, 0, 2]))
