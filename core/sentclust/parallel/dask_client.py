"""Workers on a Dask cluster. All data passes through the client, so they need no shared disk."""

import logging
import secrets
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any, cast
from weakref import WeakKeyDictionary

import attrs

from sentclust.errors import SentclustError, UsageError
from sentclust.parallel.dask_worker import (
    IncompatibleWorkerError,
    RemoteCall,
    execute_remote_call,
    verify_plugins,
)
from sentclust.parallel.processes import Crash, SerializedPayload
from sentclust.plugin.fingerprints import Fingerprints
from sentclust.runtime.diagnostics import note

CONNECT_TIMEOUT_SECONDS = 10
FIRST_WORKER_TIMEOUT_SECONDS = 60


@contextmanager
def open_dask_workers(
    address: str, fingerprints: Fingerprints
) -> Iterator[Callable[[], list[DaskSlot]]]:
    """Provide a slot per thread of the cluster at `address`, if it matches `fingerprints`."""
    if find_spec("distributed") is None:
        raise SentclustError(
            "--scheduler needs the extra 'dask'. In the sentclust directory, run: "
            'pip install ".[dask]"'
        )
    import distributed  # noqa: F401  # The import sets the log levels, so it must come first.

    with ExitStack() as stack:
        # Dask logs a traceback for errors that it then recovers from or raises.
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")
        cluster = _Cluster(stack.enter_context(_connect_client(address)), address, fingerprints)
        cluster.verify_workers()
        yield cluster.poll_slots


def _connect_client(address: str) -> Any:
    """Connect to `address` in a thread, because Dask's timeout does not cover the handshake."""
    from distributed import Client

    future: Future[Any] = Future()

    def create_client() -> None:
        try:
            client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
            future.set_result(client)
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=create_client, daemon=True).start()
    try:
        return future.result(CONNECT_TIMEOUT_SECONDS + 2)
    except ValueError, AssertionError:
        raise UsageError(f"--scheduler {address!r}: write it as tcp://HOST:PORT.") from None
    except (OSError, RuntimeError, TypeError) as error:
        raise SentclustError(
            f"No Dask scheduler responds at {address} ({str(error) or 'timed out'}). Give the "
            "address that `dask scheduler` prints after 'Scheduler at', not its dashboard's."
        ) from None


class _Cluster:
    """Tracks the Dask workers, which may join or leave at any time."""

    def __init__(self, client: Any, address: str, fingerprints: Fingerprints) -> None:
        self._client, self._address, self._fingerprints = client, address, fingerprints
        self._session_id = secrets.token_hex(8)
        self._slots_by_worker: dict[str, list[DaskSlot]] = {}
        self._payload_futures: WeakKeyDictionary[SerializedPayload, Any] = WeakKeyDictionary()
        self._lock = threading.Lock()

    @contextmanager
    def _translate_disconnection(self) -> Iterator[None]:
        try:
            yield
        except SentclustError:
            raise
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise SentclustError(
                f"Lost the Dask scheduler at {self._address}. Restart it and run this again."
            ) from error

    def verify_workers(self) -> None:
        """Raise unless there is a worker, and every worker has the required plugins."""
        with self._translate_disconnection():
            self._wait_for_first_worker()
            # A worker without sentclust could not deserialize `verify_plugins`.
            for worker, spec in self._client.run(find_spec, "sentclust", on_error="ignore").items():
                if spec is None:
                    raise SentclustError(f"The Dask worker {worker} lacks sentclust. Install it.")
            errors = self._client.run(
                verify_plugins, f"{self._session_id}-0", self._fingerprints, on_error="return"
            )
        for worker, error in errors.items():
            if isinstance(error, IncompatibleWorkerError):
                raise SentclustError(f"The Dask worker {worker} {error}")
            if isinstance(error, Exception) and not isinstance(error, OSError):
                raise SentclustError(
                    f"The Dask worker {worker} cannot run sentclust ({error}). Install the "
                    "client's release on it."
                )

    def _wait_for_first_worker(self) -> None:
        if self._client.nthreads():
            return
        note(f"Waiting for a worker to join {self._address}.")
        try:
            self._client.wait_for_workers(1, FIRST_WORKER_TIMEOUT_SECONDS)
        except TimeoutError:
            raise SentclustError(
                f"{self._address} has no workers. Start one: dask worker {self._address}"
            ) from None

    def poll_slots(self) -> list[DaskSlot]:
        """Return the slots of the workers that have joined, and close those of departed ones."""
        with self._translate_disconnection():
            thread_counts = self._client.nthreads()
        for worker in self._slots_by_worker.keys() - thread_counts.keys():
            note(f"The Dask worker {worker} has left. Its work is rescheduled.")
            for slot in self._slots_by_worker.pop(worker):
                slot.is_closed = True
        new_slots = {
            worker: [DaskSlot(self, worker, index) for index in range(thread_count)]
            for worker, thread_count in thread_counts.items()
            if worker not in self._slots_by_worker
        }
        self._slots_by_worker |= new_slots
        return [slot for slots in new_slots.values() for slot in slots]

    def submit_call[A, R](
        self,
        slot: DaskSlot,
        function: Callable[[Any, A], R],
        payload: SerializedPayload,
        argument: A,
    ) -> Callable[[], R | Crash]:
        """Start `function(value of payload, argument)` on `slot`. Return its blocking getter."""
        # One opaque object, so that Dask does not search `argument` for task references.
        slot_id = f"{self._session_id}-{slot.thread_index}"
        call = RemoteCall(slot_id, self._fingerprints, function, argument)
        with self._translate_disconnection():
            future = self._client.submit(
                execute_remote_call,
                call,
                self._upload_payload(payload),
                key=f"sentclust-{secrets.token_hex(8)}",
                workers=[slot.worker_address],
                allow_other_workers=True,
            )
        return lambda: cast("R | Crash", self._wait_for_result(future))

    def _upload_payload(self, payload: SerializedPayload) -> Any:
        """Return `payload` as a task's future. Scattered data would be lost with its worker."""
        with self._lock:
            if payload not in self._payload_futures:
                self._payload_futures[payload] = self._client.submit(
                    SerializedPayload, payload.content, payload.key, key=f"payload-{payload.key}"
                )
            return self._payload_futures[payload]

    def _wait_for_result(self, future: Any) -> Any:
        from distributed import KilledWorker

        with self._translate_disconnection():
            try:
                return future.result()
            except KilledWorker:
                return Crash("Several Dask workers died while running it. Give them more memory.")
            except IncompatibleWorkerError as error:
                raise SentclustError(f"A Dask worker that joined late {error}") from None


@attrs.define
class DaskSlot:
    """One thread of one Dask worker. Its calls run there while it is alive, to share their work."""

    cluster: _Cluster
    worker_address: str
    thread_index: int
    is_closed: bool = False

    def call_function[A, R](
        self, function: Callable[[Any, A], R], payload: SerializedPayload, argument: A
    ) -> R | Crash:
        return self.cluster.submit_call(self, function, payload, argument)()
