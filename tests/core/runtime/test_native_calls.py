"""The arguments, results and callees of native kernels."""

import numpy as np
import pytest

from sentclust import NativeArgument, NativeIntrinsic, native_kernel, native_options
from sentclust_plugins.common.numerics.simd import load_vector, multiply_add, store_vector


@native_kernel
@native_options(inline=False, fastmath=("reassoc",))
def sum_values(values) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@native_kernel
def triple_and_sum(arrays, offsets) -> float:
    source, target = arrays
    vector = load_vector(source, 0)
    store_vector(target, 0, multiply_add(2, vector, vector))
    return sum_values(target) + offsets[0] + offsets[1]


@pytest.mark.parametrize("convert", [tuple, NativeArgument])
def test_kernel_takes_tuples_and_calls_kernels_and_intrinsics(convert):
    source, target = np.arange(20, dtype=np.float32)[4:], np.empty(16, np.float32)
    assert triple_and_sum(convert((source, target)), (0.25, 0.5)) == 3 * sum(range(4, 20)) + 0.75
    assert target.tolist() == list(range(12, 60, 3))


def test_intrinsic_cannot_be_called_from_python():
    with pytest.raises(TypeError, match="load_vector can be called only from a native kernel"):
        NativeIntrinsic("module", "load_vector")()
