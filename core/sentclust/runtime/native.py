"""Kernels that numba compiles once, and that later processes run without importing numba.

Importing numba and loading a cached function takes as long as a whole run on 2,000 reviews. These
kernels are cached as object files, which llvmlite links in a few milliseconds and ctypes calls.

They follow numba's variables `NUMBA_CACHE_DIR` and `NUMBA_BOUNDSCHECK`. With the latter, an index
out of bounds prints an `IndexError` and ends the call.
"""

import ctypes
import inspect
import os
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from enum import EnumType
from functools import cache, update_wrapper
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, cast

import numpy as np

from sentclust.runtime.diagnostics import time_stage
from sentclust.runtime.intrinsics import NativeIntrinsic
from sentclust.runtime.jit import announce_compilation, get_cache_directory

_CACHE_VERSION = 5  # Increment it when `native_compiler` changes the machine code.
_CHECKSUM_BYTES = 16
_DATA_OFFSET = object.__basicsize__
"""In NumPy's C ABI, an array's data pointer follows its object header. `array.ctypes.data` is the
same address, but would take half of the time of a call."""
_read_pointer = ctypes.c_ssize_t.from_address
_lock = threading.RLock()


def native_kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` with numba for each combination of argument types, and cache it on disk.

    The positional arguments are integers, floats, arrays and tuples of those. An array that the
    kernel writes to must be C-contiguous and overlap no other. `function` returns an integer, None
    or, if it is so annotated, a float. It may call plain Python functions, other kernels and each
    `NativeIntrinsic`, and cannot allocate or raise. It releases the GIL and checks no index.
    """
    return cast(Callable[P, R], update_wrapper(_NativeKernel(function), function))


def native_options[F: Callable[..., Any]](
    *, inline: bool = True, fastmath: tuple[str, ...] = ()
) -> Callable[[F], F]:
    """Return a decorator that sets how a function that a native kernel runs is compiled.

    `inline=False` saves compiling a large function at each call. `fastmath` has LLVM's flags.
    """

    def set_options(function: F) -> F:
        vars(function)["native_options"] = inline, fastmath
        return function

    return set_options


class NativeArgument:
    """A tuple of arrays that is converted once, to be passed to kernels many times."""

    def __init__(self, argument: tuple[Any, ...]) -> None:
        self.values: list[Any] = []
        self._arrays: list[Any] = []
        (self.type,) = _flatten_arguments([argument], self.values, self._arrays)


class _NativeKernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._entry_points: dict[Hashable, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        values: list[Any] = []
        arrays: list[Any] = []  # Keeps contiguous copies alive during the call.
        signature = _flatten_arguments(arguments, values, arrays)
        if (entry_point := self._entry_points.get(signature)) is None:
            with _lock:
                if signature not in self._entry_points:
                    self._entry_points[signature] = _load_kernel(self._function, signature, values)
            entry_point = self._entry_points[signature]
        return entry_point(*values)


def _flatten_arguments(
    arguments: Sequence[Any], values: list[Any], arrays: list[Any]
) -> tuple[Any, ...]:
    """Return the type of each of `arguments`, and append their C arguments to `values`.

    An array is passed as its address and its shape, and has the type `(dtype, ndim)`. A tuple is
    passed field by field, and has the type `(class, field types)`.
    """
    types: list[Any] = []
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            arrays.append(array := np.ascontiguousarray(argument))
            values.append(_read_pointer(id(array) + _DATA_OFFSET).value)
            values += array.shape
            types.append((array.dtype, array.ndim))
        elif isinstance(argument, NativeArgument):
            values += argument.values
            types.append(argument.type)
        elif isinstance(argument, tuple):
            types.append((type(argument), _flatten_arguments(argument, values, arrays)))
        else:
            scalar_type = float if isinstance(argument, float | np.floating) else int
            values.append(scalar_type(argument))
            types.append(scalar_type)
    return tuple(types)


def _load_kernel(
    function: Callable[..., Any], signature: tuple[Any, ...], values: list[Any]
) -> Callable[..., Any]:
    """Return the machine code of `function` for `signature`, from the cache or the compiler."""
    returns_float = function.__annotations__.get("return") is float
    c_types = [ctypes.c_double if type(value) is float else ctypes.c_int64 for value in values]
    prototype = ctypes.CFUNCTYPE(ctypes.c_double if returns_float else ctypes.c_int64, *c_types)
    options = (_CACHE_VERSION, os.environ.get("NUMBA_BOUNDSCHECK"), *_describe_target())
    description = (options, signature, returns_float, *_describe_code(function))
    symbol = (
        f"{function.__name__}_{blake2b(repr(description).encode(), digest_size=10).hexdigest()}"
    )
    paths = [directory / "kernels" / f"{symbol}.o" for directory in _list_directories(function)]
    if (object_code := _read_object_code(paths)) is None:
        announce_compilation()
        with time_stage("load"):
            from sentclust.runtime.native_compiler import compile_entry_point, emit_object_code

            compiled = compile_entry_point(function, signature, returns_float)
            object_code = emit_object_code(compiled, symbol, _create_target_machine())
        if object_code is None:
            return prototype(compiled.address)
        _write_object_code(paths, object_code)
    return prototype(_link_object_code(object_code, symbol))


def _list_directories(function: Callable[..., Any]) -> list[Path]:
    """Return the directories that may cache `function`, in order of preference."""
    if directory := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(directory)]
    source = Path(inspect.getfile(function))  # A function from a notebook or prompt has no file.
    return [*[source.with_name("__pycache__")] * source.is_file(), get_cache_directory()]


def _link_object_code(object_code: bytes, symbol: str) -> int:
    """Load `object_code` into this process, and return the address of its function `symbol`."""
    import llvmlite.binding as llvm

    engine = _get_engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
    engine.finalize_object()
    return int(engine.get_function_address(symbol))


def _describe_code(function: Callable[..., Any]) -> Iterator[object]:
    """Yield the bytecode of `function` and of its callees, and the constants that they read."""
    code = function.__code__
    yield from (code.co_code, code.co_consts, code.co_names, vars(function).get("native_options"))
    values = [function.__globals__.get(name) for name in code.co_names]
    for namespace in [value for value in values if isinstance(value, ModuleType | EnumType)]:
        members = map(vars(namespace).get, code.co_names)
        values += [member for member in members if not callable(member)]
    for value in values:
        if isinstance(value, FunctionType | _NativeKernel):
            yield from _describe_code(inspect.unwrap(value))
        elif isinstance(value, NativeIntrinsic):
            yield value, _hash_module(value.module)
        elif isinstance(value, int | float | tuple | np.generic):
            yield value
        elif isinstance(value, type):
            yield getattr(value, "_fields", None)


@cache
def _hash_module(name: str) -> bytes:
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None, f"no source for the module {name}"
    return _compute_checksum(Path(spec.origin).read_bytes())


def _read_object_code(paths: list[Path]) -> bytes | None:
    """Return the first intact file of `paths`. Damaged machine code would crash the process."""
    for path in paths:
        with suppress(OSError):
            content = path.read_bytes()
            object_code = content[_CHECKSUM_BYTES:]
            if content[:_CHECKSUM_BYTES] == _compute_checksum(object_code):
                return object_code
    return None


def _write_object_code(paths: list[Path], object_code: bytes) -> None:
    """Write the first writable file of `paths`. If there is none, the next process compiles too."""
    for path in paths:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_compute_checksum(object_code) + object_code)
            return


def _compute_checksum(object_code: bytes) -> bytes:
    return blake2b(object_code, digest_size=_CHECKSUM_BYTES).digest()


@cache
def _describe_target() -> tuple[str, str, str]:
    """Return the triple, name and features of this CPU."""
    import llvmlite.binding as llvm

    features = ""
    with suppress(RuntimeError):  # LLVM cannot detect the features on every platform.
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _create_target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = _describe_target()
    target = llvm.Target.from_triple(triple)
    # These are numba's relocation models.
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(cpu, features, opt=3, reloc=relocation, jit=True)


@cache
def _get_engine() -> Any:
    """Return the linker of this process, which owns the memory of all loaded kernels."""
    import llvmlite.binding as llvm

    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _create_target_machine())
