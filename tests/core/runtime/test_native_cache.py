"""The disk cache of native kernels, and numba's environment variables."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
import numpy as np
from sentclust import native_kernel

FACTOR = {factor}

def scale_value(value):
    return {expression}

@native_kernel
def read_value(values, index):
    return scale_value(values[index])

print(read_value(np.arange(1, 4), {index}), "numba" in sys.modules)
"""


@pytest.fixture
def run_script(tmp_path):
    """`run_script(...)` gives the kernel's result, whether numba was imported, and stderr."""

    def run(factor=10, expression="value * FACTOR", index=2, **variables):
        path = tmp_path / "script.py"
        path.write_text(SCRIPT.format(factor=factor, expression=expression, index=index))
        environment = {key: os.environ[key] for key in os.environ if not key.startswith("NUMBA_")}
        environment |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), **variables}
        process = subprocess.run(
            [sys.executable, path], capture_output=True, text=True, env=environment, check=True
        )
        result, is_imported = process.stdout.split()
        return int(result), is_imported == "True", process.stderr

    return run


def test_compiles_once_and_again_after_damage_or_change(run_script, tmp_path):
    assert run_script()[:2] == (30, True)
    assert run_script() == (30, False, "")
    (path,) = tmp_path.rglob("*.o")
    content = path.read_bytes()
    path.write_bytes(content[:80] + bytes(32) + content[112:])
    assert run_script()[:2] == (30, True)
    assert run_script(factor=11)[:2] == (33, True)
    assert run_script(expression="value + FACTOR")[:2] == (13, True)


@pytest.mark.skipif(sys.platform != "linux", reason="sets the cache directory as on Linux")
def test_uses_user_cache_if_package_directory_is_unwritable(run_script, tmp_path):
    (tmp_path / "__pycache__").touch()  # Permissions would not stop root.
    assert run_script()[:2] == (30, True)
    assert len(list((tmp_path / "cache").rglob("*.o"))) == 1
    assert run_script()[:2] == (30, False)


def test_compiles_into_numba_cache_directory_despite_disabled_jit(run_script, tmp_path):
    directory = tmp_path / "numba"
    assert run_script(NUMBA_DISABLE_JIT="1", NUMBA_CACHE_DIR=str(directory))[:2] == (30, True)
    assert [path.parent.parent for path in tmp_path.rglob("*.o")] == [directory]


def test_kernel_that_needs_numba_runtime_runs_uncached(run_script, tmp_path):
    assert run_script(NUMBA_BOUNDSCHECK="1")[:2] == (30, True)
    assert list(tmp_path.rglob("*.o")) == []
    assert "IndexError" in run_script(index=3, NUMBA_BOUNDSCHECK="1")[2]


def test_built_in_kernels_are_all_cached():
    script = """
import sys, sentclust
from importlib.resources import files
path = files("sentclust") / "samples" / "reviews.csv"
sentclust.run(path, aspects="auto", topics=2)
sys.exit("numba" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], capture_output=True)
    subprocess.run([sys.executable, "-c", script], check=True)
