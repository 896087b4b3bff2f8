"""Grids and predictions on a real Dask scheduler, with two worker processes on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest

import sentclust
from sentclust.parallel import dask_client
from support.grids import (
    generate_reviews,
    install_plugin,
    is_running,
    read_calls,
    read_results,
    start_command,
    wait_until,
    write_csv,
    write_grid,
)

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def start_dask(*arguments, **options):
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Cluster:
    """A scheduler whose workers have their own directory and their own copy of the plugin."""

    def __init__(self, directory, stack):
        self.directory, self.stack, self.site = directory, stack, directory / "site"
        self.env = install_plugin(self.site)
        file = directory / "scheduler.json"
        self.scheduler = stack.enter_context(
            start_dask("scheduler", "--port", 0, "--scheduler-file", file)
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def add_worker(self, env=None, nanny=False):
        flags = [
            "--nthreads",
            1,
            "--nanny" if nanny else "--no-nanny",
            "--local-directory",
            self.directory,
        ]
        return self.stack.enter_context(
            start_dask("worker", self.address, *flags, cwd=self.directory, env=env or self.env)
        )

    def wait_for_workers(self, count):
        wait_until(lambda: len(self.client.nthreads()) == count)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        cluster.add_worker(), cluster.add_worker()
        cluster.wait_for_workers(2)
        yield cluster


@pytest.fixture
def env(tmp_path):
    return install_plugin(tmp_path / "site")


def test_grid_matches_local_results_after_worker_is_killed(cluster, cli, tmp_path, env):
    axes = 'weight = ["tf", "bm25"]\ncluster = ["direct-i2", "dice:act=wait", "dice:act=fail"]'
    write_grid(tmp_path, axes)
    (cluster.site / "hold").touch()
    command = ["grid", "grid.toml", "--scheduler", cluster.address, "-o", "dask"]
    with start_command(*command, cwd=tmp_path, env=env) as process:
        try:
            wait_until(
                lambda: len({pid for pid, act in read_calls(cluster.site) if act == "wait"}) == 2
            )
            child = next(pid for pid, act in read_calls(cluster.site) if act == "wait")
            psutil.Process(child).parent().kill()
            wait_until(lambda: not is_running(child))
        finally:
            (cluster.site / "hold").unlink()
        stderr = process.communicate(timeout=120)[1]
    assert process.returncode == 0 and "Traceback" not in stderr, stderr
    assert not read_calls(tmp_path / "site")
    cluster.add_worker()
    cli("grid", "grid.toml", "-o", "local", "--jobs", 1, env=env)
    assert read_results(tmp_path / "dask") == read_results(tmp_path / "local")
    assert [bool(row["error"]) for row in read_results(tmp_path / "dask")] == [
        False,
        False,
        True,
    ] * 4
    cluster.wait_for_workers(2)


def test_predict_output_matches_local_output(cluster, cli, tmp_path):
    sentclust.run([text for text, _ in generate_reviews()], preset="plain", topics=2).save(
        tmp_path / "m"
    )
    files = [f"{n}.csv" for n in range(5)]
    for n, name in enumerate(files):
        write_csv(tmp_path / name, [*generate_reviews(n, 10 + n), ("", "pos"), ("unheard", "neg")])
    command = ["predict", "m", *files, "--label", "label"]
    local = cli(*command, "-o", "local.csv")
    remote = cli(*command, "-o", "dask.csv", "--scheduler", cluster.address)
    assert (remote.returncode, remote.stdout) == (0, local.stdout), remote.stderr
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_grid_runs_on_worker_with_nanny(tmp_path, cli, env):
    """The default `dask worker` is a daemonic process, which may not have children by default."""
    write_grid(tmp_path, 'cluster = ["dice"]')
    with ExitStack() as stack:
        cluster = Cluster(tmp_path / "cluster", stack)
        cluster.add_worker(nanny=True)
        cluster.wait_for_workers(1)
        process = cli("grid", "grid.toml", "-o", "out", "--scheduler", cluster.address, env=env)
    assert "2 cells, 0 failed" in process.stdout, process.stderr
    assert len(read_calls(cluster.site)) == 2


def test_rejects_worker_with_different_or_missing_plugin(cluster, cli, tmp_path, env):
    write_grid(tmp_path, 'cluster = ["direct-i2", "dice"]')
    command = ["grid", "grid.toml", "-o", "out", "--scheduler", cluster.address]
    shutil.copytree(tmp_path / "site", edited := tmp_path / "edited")
    with (edited / "dice_plugin.py").open("a") as source:
        source.write("# edited\n")
    process = cli(*command, env=env | {"PYTHONPATH": str(edited)})
    assert process.returncode == 1 and "has the clusterer dice from dice 1.0" in process.stderr

    bare = cluster.add_worker(dict(os.environ))
    cluster.wait_for_workers(3)
    process = cli(*command, env=env)
    bare.kill()
    assert process.returncode == 1 and "lacks the clusterer dice" in process.stderr
    assert not (tmp_path / "out" / "results.csv").exists()
    cluster.wait_for_workers(2)


def test_reports_lost_scheduler_without_traceback(cluster, tmp_path, env):
    """This kills the scheduler, so it must be the last test that uses `cluster`."""
    write_grid(tmp_path, 'cluster = ["dice:act=wait"]')
    (cluster.site / "hold").touch()
    before = len(read_calls(cluster.site))
    command = ["grid", "grid.toml", "--scheduler", cluster.address, "-o", "out"]
    with start_command(*command, cwd=tmp_path, env=env) as process:
        wait_until(lambda: len(read_calls(cluster.site)) > before)
        cluster.client.close()
        cluster.scheduler.kill()
        stderr = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and "Traceback" not in stderr, stderr
    assert stderr.splitlines()[-1].startswith("error: Lost the Dask scheduler")


def test_connect_times_out_without_handshake(monkeypatch):
    """The port of a scheduler's dashboard behaves like this socket."""
    monkeypatch.setattr(dask_client, "CONNECT_TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(sentclust.SentclustError, match="not its dashboard's"):
            dask_client.open_dask_workers(address, {}).__enter__()


def test_rejects_malformed_scheduler_address(cli, tmp_path):
    write_grid(tmp_path, "")
    process = cli("grid", "grid.toml", "-o", "out", "--scheduler", "tcp://127.0.0.1:port")
    assert process.returncode == 2 and "tcp://HOST:PORT" in process.stderr
