"""Calling functions in loky worker processes, so that a crash fails only one call.

`multiprocessing` is unsuitable: `fork` deadlocks once polars has run, and `spawn` executes the
user's script again. Each worker has its own executor, because a crash breaks a whole executor
and because consecutive calls must reach the same process to share their work.
"""

import multiprocessing.resource_tracker
import os
import re
import secrets
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, contextmanager, suppress
from contextvars import copy_context
from functools import cache
from multiprocessing.connection import Connection, Pipe
from typing import Any, Protocol, Self

import attrs
import cloudpickle
import loky
from loky.backend import get_context, resource_tracker

from sentclust.errors import SentclustError
from sentclust.parallel.worker import execute_call, initialize_worker
from sentclust.runtime.diagnostics import note

MAX_ATTEMPTS = 2
"""A first crash may have an external cause, such as another worker exhausting the memory."""

_THREAD_VARIABLES = (
    "POLARS_MAX_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
)
_WORKER_ENVIRONMENT = {
    # Otherwise a file such as random.py in the working directory shadows the standard library.
    "PYTHONSAFEPATH": "1",
    # Otherwise loky takes 300 MB of cached vectors for a leak, and restarts the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
}
_TRACKER_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",
    # Otherwise Ctrl-C is followed by a warning about the semaphores that the tracker removes.
    "PYTHONWARNINGS": "ignore",
}

_note_once = cache(note)  # Every worker sends the same notes.
_spawn_lock = threading.Lock()


@attrs.frozen(eq=False)
class SerializedPayload:
    """An object that many calls need. A worker deserializes it once, and caches it by `key`."""

    content: bytes = attrs.field(repr=False)
    key: str = attrs.Factory(lambda: secrets.token_hex(8))

    @classmethod
    def from_value(cls, value: object) -> Self:
        """Serialize `value`. A class defined in a script or notebook is serialized by value."""
        return cls(cloudpickle.dumps(value))


@attrs.frozen
class Crash:
    """The result of a call whose process died in every attempt."""

    reason: str


class Worker(Protocol):
    """A local or remote core that executes one call at a time."""

    is_closed: bool

    def call_function[A, R](
        self, function: Callable[[Any, A], R], payload: SerializedPayload, argument: A
    ) -> R | Crash:
        """Return `function(value of payload, argument)`."""


type WorkerSource = Callable[[], Sequence[Worker]]
"""Returns the workers that have become available since its previous call."""


class LocalWorker:
    """A `Worker` on this machine. Its process starts on the first call, and again after a crash."""

    def __init__(self, thread_count: int = 1) -> None:
        self.is_closed = False
        self._thread_count = thread_count
        self._executor: Any = None
        self._child_connection: Connection | None = None
        self._cached_payload_key: str | None = None
        self._lock = threading.Lock()

    def call_function[A, R](
        self, function: Callable[[Any, A], R], payload: SerializedPayload, argument: A
    ) -> R | Crash:
        for _ in range(MAX_ATTEMPTS):
            is_cached = self._cached_payload_key == payload.key
            self._cached_payload_key = None
            try:
                future = self._submit_call(
                    function, None if is_cached else payload.content, argument
                )
                result: R = future.result()
            except BrokenExecutor as error:
                # loky reports the exit code only in its message, as "{SIGKILL(-9)}".
                exit_code = re.search(r"\{(.+)\}", str(error))
                self._stop_process()
            else:
                self._cached_payload_key = payload.key
                return result
        cause = f" with {exit_code[1]}" if exit_code else ""
        return Crash(
            f"The worker process died twice{cause}. If memory ran out, use fewer --jobs; "
            "otherwise report it to the method's author."
        )

    def close(self) -> None:
        """Kill the process, even during a call."""
        self.is_closed = True
        self._stop_process()

    def _submit_call(self, *arguments: Any) -> Future[Any]:
        with self._lock:
            if self.is_closed:
                raise SentclustError("The worker process is closed.")
            if self._executor is None:
                self._start_process()
            future: Future[Any] = self._executor.submit(execute_call, *arguments)
            return future

    def _start_process(self) -> None:
        connection, self._child_connection = Pipe()
        thread_limits = dict.fromkeys(_THREAD_VARIABLES, str(self._thread_count))
        with _spawn_lock, _block_sigint():
            _start_resource_trackers()
            self._executor = loky.ProcessPoolExecutor(
                max_workers=1,
                context=get_context("loky"),
                initializer=initialize_worker,
                initargs=(self._child_connection, self._thread_count),
                env=_WORKER_ENVIRONMENT | thread_limits,
            )
            self._executor.submit(int)  # loky spawns the process on the first submission.
        arguments = (_forward_notes, connection)
        threading.Thread(target=copy_context().run, args=arguments, daemon=True).start()

    def _stop_process(self) -> None:
        with self._lock:
            if self._executor is not None and self._child_connection is not None:
                self._executor.shutdown(kill_workers=True)
                self._child_connection.close()
                self._executor = None


def _forward_notes(connection: Connection) -> None:
    """Show each note from `connection` until its worker stops."""
    with closing(connection), suppress(EOFError, OSError):
        while True:
            _note_once(connection.recv())


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Block SIGINT in this thread. A child inherits the mask, which covers its startup on POSIX."""
    if os.name != "posix":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


@cache
def _start_resource_trackers() -> None:
    """Start loky's helper processes with `_TRACKER_ENVIRONMENT`, which its `env` does not reach."""
    previous_values = {name: os.environ.get(name) for name in _TRACKER_ENVIRONMENT}
    os.environ.update(_TRACKER_ENVIRONMENT)
    try:
        resource_tracker.ensure_running()
        if os.name == "posix":
            multiprocessing.resource_tracker.ensure_running()
    finally:
        for name, value in previous_values.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


@contextmanager
def open_local_workers(core_count: int, call_count: int) -> Iterator[WorkerSource]:
    """Provide a worker per core. If `call_count < core_count`, each gets several threads."""
    worker_count = max(1, min(core_count, call_count))
    workers = [LocalWorker(core_count // worker_count) for _ in range(worker_count)]
    batches = iter([workers])
    try:
        yield lambda: next(batches, [])
    finally:
        for worker in workers:
            worker.close()
