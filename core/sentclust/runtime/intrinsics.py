"""References to numba intrinsics that can be made without importing numba."""

from typing import Any, NamedTuple


class NativeIntrinsic(NamedTuple):
    """The numba intrinsic `name` in `module`, which is imported only when a caller is compiled."""

    module: str
    name: str

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.name} can be called only from a native kernel")
