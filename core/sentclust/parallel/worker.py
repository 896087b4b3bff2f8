"""The code that runs inside a worker process."""

import gc
import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import attrs

from sentclust.errors import SentclustError
from sentclust.runtime.diagnostics import Display, use_display
from sentclust.runtime.threads import limit_threads

_GC_THRESHOLD = 100_000
"""Allocations between collections. Imports allocate many objects and produce little garbage."""


@attrs.define
class _WorkerState(Display):
    """The state of this process. As a `Display`, it forwards notes to the parent."""

    connection: Connection = attrs.field(init=False)
    thread_count: int = 1
    payload: Any = None
    send_lock: threading.Lock = attrs.Factory(threading.Lock)

    def show_note(self, message: str) -> None:
        with self.send_lock, suppress(OSError):
            self.connection.send(message)


_state = _WorkerState()


def initialize_worker(connection: Connection, thread_count: int) -> None:
    """Set up this process to use `thread_count` threads. `connection` leads to its parent."""
    _state.connection, _state.thread_count = connection, thread_count
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    os.dup2(2, 1)  # What a plugin prints must not mix with the command's output.
    gc.set_threshold(_GC_THRESHOLD)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    # A loky worker outlives a killed parent. The connection closes however the parent ends.
    with suppress(EOFError, OSError):
        _state.connection.recv_bytes()
    os._exit(0)


def execute_call[A, R](
    function: Callable[[Any, A], R], serialized_payload: bytes | None, argument: A
) -> R:
    """Return `function(payload, argument)`. `serialized_payload=None` reuses the last payload."""
    try:
        with use_display(_state), limit_threads(_state.thread_count):
            if serialized_payload is not None:
                _state.payload = None  # Free the old payload before loading the new one.
                _state.payload = pickle.loads(serialized_payload)
            return function(_state.payload, argument)
    except (Exception, SystemExit) as error:
        # A plugin's own exception class may not be picklable.
        raise SentclustError(str(error) or type(error).__name__) from None
