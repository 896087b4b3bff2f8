"""SIMD vectors of 4, 8 or 16 float32 lanes, for native kernels.

LLVM keeps a loop's accumulators in registers only if they form one vector value, a type that
numba lacks. LLVM lowers each type to the widest registers that the processor has.

    make_zero_vector()                    16 zeros; also make_zero_vector4 and make_zero_vector8
    load_vector(array, index)             elements [16 * index, 16 * index + 16) of `array`
    load_like(template, array, index)     the same, with as many lanes as the vector `template`
    store_vector(array, index, vector)    write `vector` to the elements that it would load from
    fill_like(template, scalar)           `scalar` in every lane
    multiply_add(scalar, x, y)            scalar * x + y
    add_vectors(x, y)                     also multiply_vectors and divide_vectors
    compute_abs_sqrt(x)                   sqrt(abs(x))
    find_max_lane(x, stop, excluded)      the first maximum and its index, over the lanes below
                                          `stop` other than `excluded`; -inf if there is none

`array` must be a C-contiguous float32 array. `index` is not bounds-checked.
"""

from sentclust import NativeIntrinsic

LANE_COUNT = 16
"""The lanes of the widest vector, which fills one cache line."""

_CODEGEN_MODULE = f"{__name__}_codegen"

make_zero_vector = NativeIntrinsic(_CODEGEN_MODULE, "make_zero_vector")
make_zero_vector4 = NativeIntrinsic(_CODEGEN_MODULE, "make_zero_vector4")
make_zero_vector8 = NativeIntrinsic(_CODEGEN_MODULE, "make_zero_vector8")
load_vector = NativeIntrinsic(_CODEGEN_MODULE, "load_vector")
load_like = NativeIntrinsic(_CODEGEN_MODULE, "load_like")
store_vector = NativeIntrinsic(_CODEGEN_MODULE, "store_vector")
fill_like = NativeIntrinsic(_CODEGEN_MODULE, "fill_like")
multiply_add = NativeIntrinsic(_CODEGEN_MODULE, "multiply_add")
add_vectors = NativeIntrinsic(_CODEGEN_MODULE, "add_vectors")
multiply_vectors = NativeIntrinsic(_CODEGEN_MODULE, "multiply_vectors")
divide_vectors = NativeIntrinsic(_CODEGEN_MODULE, "divide_vectors")
compute_abs_sqrt = NativeIntrinsic(_CODEGEN_MODULE, "compute_abs_sqrt")
find_max_lane = NativeIntrinsic(_CODEGEN_MODULE, "find_max_lane")
