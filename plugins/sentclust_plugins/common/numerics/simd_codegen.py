"""The numba types and LLVM code of the intrinsics that `simd.py` describes."""

import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from sentclust_plugins.common.numerics.simd import LANE_COUNT

_FLOAT32, _INT32 = ir.FloatType(), ir.IntType(32)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lane_count: int) -> None:
        self.lane_count = lane_count
        super().__init__(f"float32x{lane_count}")


register_model(_VectorType)(
    lambda manager, vector: models.PrimitiveModel(
        manager, vector, ir.VectorType(_FLOAT32, vector.lane_count)
    )
)


def _emit_address(context: Any, builder: Any, array_type: Any, array: Any, vector: Any) -> Any:
    """Emit the data of `array` as a pointer to vectors of the numba type `vector`."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, context.get_value_type(vector).as_pointer())


def _emit_broadcast(builder: Any, scalar: Any, lane_count: int) -> Any:
    vector = builder.insert_element(ir.VectorType(scalar.type, lane_count)(None), scalar, _INT32(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, lane_count)(None))


def _emit_call(builder: Any, name: str, result_type: Any, vector: Any) -> Any:
    """Emit the LLVM intrinsic `name` on `vector`, which must contain no NaN."""
    function_type = ir.FunctionType(result_type, [vector.type])
    full_name = f"llvm.{name}.v{vector.type.count}f32"
    function = get_or_insert_function(builder.module, function_type, full_name)
    return builder.call(function, [vector], fastmath=("nnan", "nsz"))


def _define_zero(lane_count: int) -> Callable[..., Any]:
    def type_zero(typing_context: Any) -> Any:
        return _VectorType(lane_count)(), lambda *_: ir.VectorType(_FLOAT32, lane_count)(None)

    return intrinsic(type_zero)  # type: ignore[no-any-return]


def _define_arithmetic(instruction: str) -> Callable[..., Any]:
    def type_arithmetic(typing_context: Any, x: Any, y: Any) -> Any:
        def emit_arithmetic(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments)

        return x(x, x), emit_arithmetic

    return intrinsic(type_arithmetic)  # type: ignore[no-any-return]


def _emit_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index = arguments[-2:]
    address = _emit_address(context, builder, signature.args[-2], array, signature.return_type)
    return builder.load(builder.gep(address, [index]), align=4)


def _type_load(typing_context: Any, array: Any, index: Any) -> Any:
    return _VectorType(LANE_COUNT)(array, types.intp), _emit_load


def _type_load_like(typing_context: Any, template: Any, array: Any, index: Any) -> Any:
    return template(template, array, types.intp), _emit_load


def _type_store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit_store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _emit_address(context, builder, array, arguments[0], vector)
        builder.store(arguments[2], builder.gep(address, [arguments[1]]), align=4)

    return types.none(array, types.intp, vector), emit_store


def _type_fill(typing_context: Any, template: Any, scalar: Any) -> Any:
    def emit_fill(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _emit_broadcast(builder, arguments[1], template.lane_count)

    return template(template, types.float32), emit_fill


def _type_multiply_add(typing_context: Any, scalar: Any, x: Any, y: Any) -> Any:
    def emit_multiply_add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        broadcast = _emit_broadcast(builder, arguments[0], x.lane_count)
        product = builder.fmul(broadcast, arguments[1], flags=["contract"])
        return builder.fadd(product, arguments[2], flags=["contract"])

    return x(types.float32, x, x), emit_multiply_add


def _type_abs_sqrt(typing_context: Any, x: Any) -> Any:
    def emit_abs_sqrt(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        magnitudes = _emit_call(builder, "fabs", arguments[0].type, arguments[0])
        return _emit_call(builder, "sqrt", magnitudes.type, magnitudes)

    return x(x), emit_abs_sqrt


def _type_find_max(typing_context: Any, x: Any, stop: Any, excluded: Any) -> Any:
    def emit_find_max(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = x.lane_count
        lanes = ir.VectorType(_INT32, count)(list(range(count)))
        stops, exclusions = (_emit_broadcast(builder, value, count) for value in arguments[1:])
        is_candidate = builder.and_(
            builder.icmp_signed("<", lanes, stops), builder.icmp_signed("!=", lanes, exclusions)
        )
        fallback = _emit_broadcast(builder, _FLOAT32(-math.inf), count)
        candidates = builder.select(is_candidate, arguments[0], fallback)
        maximum = _emit_call(builder, "vector.reduce.fmax", _FLOAT32, candidates)
        is_max = builder.fcmp_ordered("==", candidates, _emit_broadcast(builder, maximum, count))
        mask = builder.zext(builder.bitcast(is_max, ir.IntType(count)), _INT32)
        index = builder.cttz(mask, ir.IntType(1)(0))
        return context.make_tuple(builder, signature.return_type, [maximum, index])

    return types.Tuple((types.float32, types.int32))(x, types.int32, types.int32), emit_find_max


make_zero_vector4, make_zero_vector8, make_zero_vector = map(_define_zero, (4, 8, LANE_COUNT))
add_vectors, multiply_vectors, divide_vectors = map(_define_arithmetic, ("fadd", "fmul", "fdiv"))
load_vector = intrinsic(_type_load)
load_like = intrinsic(_type_load_like)
store_vector = intrinsic(_type_store)
fill_like = intrinsic(_type_fill)
multiply_add = intrinsic(_type_multiply_add)
compute_abs_sqrt = intrinsic(_type_abs_sqrt)
find_max_lane = intrinsic(_type_find_max)
