"""The work-stealing queue."""

from hypothesis import given
from hypothesis import strategies as st

from sentclust.parallel.scheduler import WorkStealingQueue


@given(st.integers(0, 40), st.lists(st.integers(0, 4), max_size=60))
def test_each_task_is_popped_once_for_any_worker_order(task_count, worker_ids):
    tasks = WorkStealingQueue([(item // 10, item // 3, item) for item in range(task_count)])
    popped = [tasks.pop_task(worker) for worker in [*worker_ids, *[5] * task_count]]
    assert sorted(item for item in popped if item is not None) == list(range(task_count))


def test_idle_worker_steals_at_shortest_common_prefix():
    tasks = WorkStealingQueue([(item >= 7, item // 2, item) for item in range(20)])
    assert [tasks.pop_task(worker) for worker in (0, 1, 0, 1)] == [0, 7, 1, 8]
