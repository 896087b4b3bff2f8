"""The code that runs on a Dask worker. It forwards each call to a child process.

A method that crashes then kills no Dask worker, and one that holds the GIL delays no heartbeat.
"""

import asyncio
import multiprocessing
import threading
from collections.abc import Callable
from typing import Any

import attrs

from sentclust.errors import SentclustError
from sentclust.parallel.processes import Crash, LocalWorker, SerializedPayload
from sentclust.plugin.fingerprints import Fingerprints, find_mismatch

IDLE_TIMEOUT_SECONDS = 10
"""An idle child process exits after this time, because a killed client cannot close it."""

_idle_workers: dict[str, tuple[LocalWorker, threading.Timer]] = {}
_lock = threading.Lock()


class IncompatibleWorkerError(SentclustError):
    """A Dask worker's plugins differ from the client's. The message follows the worker's name."""


@attrs.frozen(eq=False)
class RemoteCall:
    """One call of `function`, from the client slot `slot_id`."""

    slot_id: str
    fingerprints: Fingerprints
    function: Callable[[Any, Any], Any]
    argument: Any


def execute_remote_call(call: RemoteCall, payload: SerializedPayload) -> Any:
    """Execute `call` in the process that last served its slot, which has `payload` cached."""
    with _lock:
        worker, timer = _idle_workers.pop(call.slot_id, (None, None))
    if timer is not None:
        timer.cancel()
    worker = worker or _start_worker(call.fingerprints)
    try:
        return worker.call_function(call.function, payload, call.argument)
    finally:
        _mark_idle(call.slot_id, worker)


async def verify_plugins(slot_id: str, fingerprints: Fingerprints) -> None:
    """Raise unless this installation matches `fingerprints`. Keep the process for `slot_id`."""
    _mark_idle(slot_id, await asyncio.to_thread(_start_worker, fingerprints))


def _start_worker(fingerprints: Fingerprints) -> LocalWorker:
    # Dask's nanny makes this process daemonic, and multiprocessing then forbids children so that
    # none is orphaned. A `LocalWorker` exits with its parent.
    multiprocessing.current_process().daemon = False
    worker = LocalWorker()
    mismatch = worker.call_function(find_mismatch, SerializedPayload.from_value(None), fingerprints)
    if mismatch is None:
        return worker
    worker.close()
    if isinstance(mismatch, Crash):
        raise IncompatibleWorkerError(f"cannot load the plugins. {mismatch.reason}")
    raise IncompatibleWorkerError(mismatch)


def _mark_idle(slot_id: str, worker: LocalWorker) -> None:
    """Keep `worker` for the next call from `slot_id`, until the idle timeout."""

    def close_if_idle() -> None:
        with _lock:
            if _idle_workers.get(slot_id) != (worker, timer):
                return
            del _idle_workers[slot_id]
        worker.close()

    timer = threading.Timer(IDLE_TIMEOUT_SECONDS, close_if_idle)
    timer.daemon = True
    with _lock:
        replaced_worker, _ = _idle_workers.get(slot_id, (None, None))
        _idle_workers[slot_id] = (worker, timer)
    timer.start()
    if replaced_worker is not None:
        replaced_worker.close()
