"""Process settings that shorten the commands that compute."""

import ctypes
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

import numpy as np

_UNUSED_NUMPY_MODULES = ("f2py", "polynomial", "testing")
"""scipy.sparse runs `from numpy import *`, which loads these and doubles its import time."""


_MALLOC_OPTIONS = {-1: 1 << 28, -3: 1 << 25, -8: 1}
"""glibc's M_TRIM_THRESHOLD and M_MMAP_THRESHOLD in bytes, and M_ARENA_MAX."""


def retain_freed_memory() -> None:
    """Make glibc reuse the memory of temporary arrays, instead of faulting in new pages."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in _MALLOC_OPTIONS.items():
            mallopt(option, value)


def defer_unused_imports() -> None:
    """Make each of `_UNUSED_NUMPY_MODULES` load on its first attribute access."""
    for name in _UNUSED_NUMPY_MODULES:
        full_name = f"numpy.{name}"
        if full_name not in sys.modules and (spec := find_spec(full_name)) and spec.loader:
            spec.loader = loader = LazyLoader(spec.loader)
            sys.modules[full_name] = module = module_from_spec(spec)
            loader.exec_module(module)
            setattr(np, name, module)
