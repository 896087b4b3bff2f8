"""The imports of the command line: Ctrl-C during them, and those that are deferred."""

import subprocess
import sys

import pytest

SCRIPT = """
import runpy, signal, sys

def interrupt_import(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)

sys.addaudithook(interrupt_import)
sys.argv = ["sentclust", "run"]
runpy.run_module("sentclust", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["attrs", "numpy", "polars"])
def test_sigint_during_import_exits_silently(module):
    command = [sys.executable, "-c", SCRIPT.format(module=module)]
    process = subprocess.run(command, capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (130, "")


def test_deferred_numpy_modules_load_on_first_use():
    script = """
import sys
from sentclust.cli.startup import defer_unused_imports
defer_unused_imports()
import scipy.sparse
assert "numpy.f2py.rules" not in sys.modules
from numpy.polynomial import Polynomial
from numpy.testing import assert_equal
assert_equal(Polynomial([1, 2])(3), 7)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
