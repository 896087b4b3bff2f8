"""Compiled kernels: numba functions that compile once and are cached on disk."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, overload

from sentclust.runtime.diagnostics import note

type Function = Callable[..., Any]


def get_cache_directory() -> Path:
    """Return the user's cache directory for sentclust. It may not exist, and is safe to delete."""
    import platformdirs

    return platformdirs.user_cache_path("sentclust")


@cache
def announce_compilation() -> None:
    """Tell the user, once per process, why this run is slow."""
    note("Compiling the kernels. This takes a few seconds, once: they are cached for later runs.")


@overload
def kernel[F: Function](signature: str | None = None, /, **options: Any) -> Callable[[F], F]: ...
@overload
def kernel[F: Function](signature: F, /) -> F: ...
def kernel(signature: Any = None, /, **options: Any) -> Any:
    """Compile like `numba.njit(nogil=True, cache=True, **options)`, surviving a damaged cache.

    With a `signature` the kernel is loaded or compiled at once, otherwise on its first call.
    This imports numba, so keep kernels in a module that the method imports when it runs.
    """
    if isinstance(signature, FunctionType):
        return kernel(**options)(signature)
    import numba

    from sentclust.runtime.kernel_cache import attach_cache

    default_options = {"nogil": True, "error_model": "numpy"}

    def compile_kernel(function: Function) -> Any:
        dispatcher = numba.njit(**(default_options | options))(function)
        if not numba.config.DISABLE_JIT:
            attach_cache(dispatcher, announce_compilation)
            if signature is not None:
                dispatcher.compile(signature)
                dispatcher.disable_compile()
        return dispatcher

    return compile_kernel
