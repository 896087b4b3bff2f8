"""An output file is either complete or unchanged."""

import os
import signal
import subprocess
import sys

import pytest

from sentclust import UsageError
from sentclust.io.atomic import check_output_path, write_atomically


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_sigint_removes_temporary_file(tmp_path):
    script = (
        "import signal\n"
        "from sentclust.io.atomic import write_atomically\n"
        "signal.signal(signal.SIGINT, signal.SIG_DFL)\n"
        "with write_atomically('done'): pass\n"
        "assert signal.getsignal(signal.SIGINT) == signal.SIG_DFL\n"
        "with write_atomically('stopped'): signal.raise_signal(signal.SIGINT)\n"
    )
    process = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert process.returncode == -signal.SIGINT
    assert [path.name for path in tmp_path.iterdir()] == ["done"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_preserves_symlink_and_mode(tmp_path):
    real, link, new = tmp_path / "real", tmp_path / "link", tmp_path / "new"
    real.touch()
    default_mode = real.stat().st_mode
    real.chmod(0o600)
    link.symlink_to(real)
    for path in link, new:
        with write_atomically(path) as temporary:
            temporary.write_text("text")
    assert link.is_symlink() and real.read_text() == "text"
    assert (real.stat().st_mode & 0o777, new.stat().st_mode) == (0o600, default_mode)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("in.mat", "is an input"),
        ("docs/../in.mat", "is an input"),
        ("soft.csv", "is an input"),
        ("hard.csv", "is an input"),
        ("in.mat.rclass", "is an input"),
        ("docs/new.txt", "read as a document"),
        ("docs", "is a directory"),
        ("missing/a.csv", "does not exist"),
        pytest.param("a" * 300 + ".csv", "cannot be written", id="long"),
    ],
)
def test_rejects_invalid_output_paths(tmp_path, monkeypatch, target, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "in.mat").touch()
    (tmp_path / "in.mat.rclass").touch()
    (tmp_path / "soft.csv").symlink_to("in.mat")
    (tmp_path / "hard.csv").hardlink_to("in.mat")
    check_output_path("docs/out.csv", ["in.mat", "docs", "-"])
    with pytest.raises(UsageError, match=message):
        check_output_path(target, ["in.mat", "docs"])


def test_removes_temporary_files_of_killed_process_only(tmp_path):
    script = (
        "import os\n"
        "from sentclust.io.atomic import write_atomically\n"
        "with write_atomically('killed'): os._exit(9)\n"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    assert len(list(tmp_path.glob(".sentclust-*"))) == 1
    with write_atomically(tmp_path / "outer"), write_atomically(tmp_path / "inner"):
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == ["inner", "outer"]
