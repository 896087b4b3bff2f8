"""Compiled kernels: their disk cache, and interruption."""

import signal
import subprocess
import sys

import pytest

from support.distributions import install

KERNEL = '''
import sys, attrs, numpy as np
from sentclust import Clusterer, Clustering, kernel

@kernel("int64(int64)")
def spin(rounds):
    x = 1
    for _ in range(rounds):
        x = x * 6364136223846793005 + (x >> 7)
    return x

@attrs.frozen
class Spin(Clusterer):
    """Runs a kernel."""
    rounds: int = 1
    def cluster(self, vectors, task):
        print("spinning", file=sys.stderr, flush=True)
        spin(self.rounds)
        return Clustering(np.arange(len(vectors)) % 2)
'''


@pytest.fixture
def kernel_env(tmp_path):
    env = install(tmp_path, "spin", "[sentclust.clusterer]\nspin = spin:Spin", KERNEL)
    env.pop("NUMBA_CACHE_DIR", None)
    return env


def test_kernels_compile_once_and_recover_from_corrupt_cache(cli, tmp_path, kernel_env):
    def run_and_check_compilation():
        done = cli("run", "--cluster", "spin", "--name", "keywords", env=kernel_env)
        assert done.returncode == 0
        return "Compiling" in done.stderr

    assert run_and_check_compilation()
    assert not run_and_check_compilation()
    for pattern in ("*.nbc", "*.nbi"):
        (cached,) = tmp_path.rglob(pattern)
        cached.write_bytes(cached.read_bytes()[:40])
        assert run_and_check_compilation()
    (cached,) = tmp_path.rglob("*.nbc")
    content = cached.read_bytes()
    cached.write_bytes(content[:700] + bytes(512) + content[1212:])  # Within the machine code.
    assert run_and_check_compilation()
    assert not run_and_check_compilation()


def test_kernel_recompiles_when_imported_kernel_changes(tmp_path):
    source = "from sentclust import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
    (tmp_path / "outer.py").write_text(source.format("from inner import part", "whole", "part()"))
    for value in (1, 22):
        (tmp_path / "inner.py").write_text(source.format("", "part", value))
        command = [sys.executable, "-c", "import outer; print(outer.whole())"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == value


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigint_stops_kernel_and_preserves_old_output(tmp_path, sample_file, kernel_env):
    (tmp_path / "out.csv").write_text("old")
    command = [sys.executable, "-m", "sentclust", "run", sample_file, "-o", "out.csv"]
    command += ["--cluster", f"spin:rounds={10**11}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=tmp_path, env=kernel_env) as run:
        assert any(b"spinning" in line for line in run.stderr)
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.5)
        run.send_signal(signal.SIGINT)
        assert run.stderr.read() == b""
    assert run.returncode == -signal.SIGINT
    assert (tmp_path / "out.csv").read_text() == "old"
