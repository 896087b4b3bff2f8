"""PyTorch's thread count, which is global to the process."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def limit_torch_threads(thread_count: int) -> Iterator[None]:
    """Use `thread_count` threads inside the block, then restore the previous count."""
    import torch

    previous_count = torch.get_num_threads()
    torch.set_num_threads(thread_count)
    try:
        yield
    finally:
        torch.set_num_threads(previous_count)
