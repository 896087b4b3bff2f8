"""Compiling a native kernel to an object file, with a `numba.cfunc` as its entry point."""

import inspect
import re
from collections.abc import Callable
from enum import EnumType
from functools import cache
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numba

from sentclust.runtime.intrinsics import NativeIntrinsic

_OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_ENTRY_POINT = "def entry_point({parameters}): return replace_none(function({arguments}))"


def _replace_none(result: int | None) -> int:
    if result is None:
        return 0
    return result


@cache  # The result owns its machine code.
def compile_entry_point(
    function: Callable[..., Any], signature: tuple[Any, ...], returns_float: bool
) -> Any:
    """Return a `numba.cfunc` that rebuilds arguments of `signature` and calls `function`."""
    parameter_types: list[Any] = []
    namespace = {"carray": numba.carray}
    arguments = _format_arguments(signature, parameter_types, namespace)
    parameters = ", ".join(f"p{index}" for index in range(len(parameter_types)))
    exec(_ENTRY_POINT.format(parameters=parameters, arguments=arguments), namespace)
    return_type = numba.float64 if returns_float else numba.int64
    # Python has no intrinsics and no integer overflow, so `NUMBA_DISABLE_JIT` is ignored.
    was_disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        namespace["function"] = _wrap_function(function)
        namespace["replace_none"] = _wrap_function(_replace_none)
        return numba.cfunc(return_type(*parameter_types))(namespace["entry_point"])
    finally:
        numba.config.DISABLE_JIT = was_disabled


def emit_object_code(compiled: Any, symbol: str, target_machine: Any) -> bytes | None:
    """Return an object file that exports the cfunc `compiled` under the name `symbol`.

    Return None if it needs a symbol of numba's runtime, as code that can raise does.
    """
    module = llvm.parse_assembly(_declare_no_aliases(compiled.inspect_llvm()))
    for value in (*module.functions, *module.global_variables):
        if value.name == compiled.native_name:
            value.name = symbol
        elif not value.is_declaration:
            value.linkage = llvm.Linkage.internal
    # With internal linkage, LLVM can prove that the wrapper's exception handling is unreachable.
    tuning = llvm.create_pipeline_tuning_options(2)
    tuning.slp_vectorization = True
    builder = llvm.create_pass_builder(target_machine, tuning)
    builder.getModulePassManager().run(module, builder)
    values = (*module.functions, *module.global_variables)
    if any(value.is_declaration and not value.name.startswith("llvm.") for value in values):
        return None
    return bytes(target_machine.emit_object(module))


def _declare_no_aliases(assembly: str) -> str:
    """Return LLVM `assembly` with `noalias`, C's `restrict`, on the entry point's pointers."""
    return re.sub(
        r"(?m)^define .*entry_point.*",
        lambda header: re.sub(r"\bptr (?!noalias)", "ptr noalias ", header[0]),
        assembly,
    )


@cache
def _wrap_function(function: Callable[..., Any]) -> Any:
    """Return a numba dispatcher for a copy of `function` whose globals numba can compile."""
    namespace = dict(function.__globals__)
    for name in function.__code__.co_names:
        value: Any = namespace.get(name)
        if isinstance(value := inspect.unwrap(value), FunctionType):
            namespace[name] = _wrap_function(value)
        elif isinstance(value, NativeIntrinsic):
            namespace[name] = getattr(import_module(value.module), value.name)
        elif isinstance(value, EnumType):  # numba has no arithmetic on the members of an IntFlag.
            namespace[name] = ModuleType(name)
            members: Any = value.__members__
            vars(namespace[name]).update({key: int(member) for key, member in members.items()})
    copy = FunctionType(function.__code__, namespace)
    inline, fastmath = vars(function).get("native_options", (True, ()))
    return numba.njit(
        copy, forceinline=inline, fastmath=set(fastmath) or False, _nrt=False, **_OPTIONS
    )


def _format_arguments(
    types: tuple[Any, ...], parameter_types: list[Any], namespace: dict[str, Any]
) -> str:
    """Return expressions that rebuild arguments of `types` from the entry point's parameters.

    The C types of those parameters are appended to `parameter_types`, and the classes of named
    tuples are added to `namespace`.
    """

    def add_parameter(parameter_type: Any) -> str:
        parameter_types.append(parameter_type)
        return f"p{len(parameter_types) - 1}"

    expressions = []
    for argument_type in types:
        match argument_type:
            case (type() as tuple_class, field_types):
                namespace[tuple_class.__name__] = tuple_class
                fields = _format_arguments(field_types, parameter_types, namespace)
                constructor = "" if tuple_class is tuple else tuple_class.__name__
                expressions.append(f"{constructor}({fields},)")
            case (dtype, ndim):
                address = add_parameter(numba.types.CPointer(numba.from_dtype(dtype)))
                shape = ", ".join(add_parameter(numba.int64) for _ in range(ndim))
                expressions.append(f"carray({address}, ({shape},))")
            case scalar_type:
                expressions.append(add_parameter(numba.typeof(scalar_type())))
    return ", ".join(expressions)
