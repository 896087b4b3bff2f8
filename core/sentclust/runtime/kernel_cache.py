"""numba's disk cache, with checksums and a compilation notice.

With plain `cache=True`, a cache file with damaged machine code crashes the process (SIGSEGV in
numba 0.68). numba has no public hook for a check. If its private names change, kernels are compiled
without a cache.
"""

import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from numba.core.caching import FunctionCache
from numba.core.serialize import dumps


class _ChecksummedStore:
    """Wraps numba's `store`, which would load damaged or outdated machine code of `function`."""

    def __init__(self, store: Any, function: Any) -> None:
        self._store, self.flush = store, store.flush
        # numba watches only a kernel's own file, and not those of the kernels that it imports.
        dependency_paths = {
            inspect.getfile(value.__wrapped__)
            for value in function.__globals__.values()
            if type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__")
        }
        dependency_paths.discard(inspect.getfile(function))
        self._fingerprint = tuple(
            sorted(crc32(Path(path).read_bytes()) for path in dependency_paths)
        )

    def save(self, key: Any, data: Any) -> None:
        payload = dumps(data)
        self._store.save(key, (crc32(payload), self._fingerprint, payload))

    def load(self, key: Any) -> Any:
        checksum, fingerprint, payload = self._store.load(key) or (None, None, b"")
        is_valid = checksum == crc32(payload) and fingerprint == self._fingerprint
        return pickle.loads(payload) if is_valid else None


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any, on_miss: Callable[[], None]) -> None:
        super().__init__(function)
        self._on_miss = on_miss
        self._cache_file: Any = _ChecksummedStore(self._cache_file, function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            loaded = super().load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            loaded = None
            with suppress(OSError):
                self.flush()
        if loaded is None:
            self._on_miss()
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # A full disk or a damaged index only costs a compilation.
            super().save_overload(sig, data)


def attach_cache(dispatcher: Any, on_miss: Callable[[], None]) -> None:
    """Cache `dispatcher` beside its source or, if that is read-only, in numba's user cache.

    `on_miss` is called before each compilation.
    """
    # If neither is writable, or numba has changed, the kernel is compiled on every run.
    with suppress(RuntimeError, OSError, AttributeError):
        dispatcher._cache = _KernelCache(dispatcher.py_func, on_miss)
