"""Helpers for grid tests: a small corpus, a clusterer with injectable faults, subprocesses."""

import csv
import os
import random
import subprocess
import sys
import time

import psutil

PLUGIN_SOURCE = '''
import os, signal, time
from pathlib import Path

import attrs
import numpy as np

from sentclust import Clusterer, Clustering, note, param


@attrs.frozen
class Dice(Clusterer):
    """Splits a random projection at its median, after performing `act`."""

    act: str = param("", "fail, crash, exit, print or wait")

    def cluster(self, vectors, task):
        site = Path(__file__).parent
        with (site / "calls").open("a") as calls:
            calls.write(f"{os.getpid()} {self.act}\\n")
        if self.act == "fail":
            raise ValueError("=1+1 <script>\\x1b[31m\\n\\ud83d")
        if self.act == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.act == "exit":
            raise SystemExit(3)
        if self.act == "print":
            print("printed by the plugin")
            note("noted by the plugin")
        while self.act == "wait" and (site / "hold").exists():
            time.sleep(0.02)
        direction = np.random.default_rng(task.seed).random((vectors.width, 1)) - 0.5
        projection = vectors.dot(direction)[:, 0]
        return Clustering((projection > np.median(projection)).astype(int))
'''

CLASS_WORDS = {
    "pos": "good great lovely excellent happy perfect sturdy works working recommended",
    "neg": "bad awful broken terrible poor useless flimsy fails failing returned",
}
SHARED_WORDS = "the phone battery screen box price it was this a cable charger delivery and"


def generate_reviews(seed=0, row_count=60):
    """Return (text, label) rows, of which two thirds are positive."""
    generator, rows = random.Random(seed), []
    for index in range(row_count):
        label = "neg" if index % 3 == 0 else "pos"
        words = generator.choices(CLASS_WORDS[label].split(), k=2)
        words += generator.choices(SHARED_WORDS.split(), k=6)
        words += generator.choices(" ".join(CLASS_WORDS.values()).split(), k=2)
        rows.append((" ".join(words), label))
    return rows


def write_csv(path, rows, header=("text", "label"), encoding="utf-8", **options):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **options).writerows([header, *rows] if header else rows)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_results(directory):
    """Return the rows of results.csv in `directory`, without `seconds`."""
    rows = read_csv(directory / "results.csv")
    return [{key: value for key, value in row.items() if key != "seconds"} for row in rows]


def write_grid(directory, axes, top='evaluate = ["accuracy", "ari"]'):
    """Write the data sets `one` and `two`, and a config with the TOML `top` and `axes`."""
    entries = []
    for seed, name in enumerate(("one", "two")):
        write_csv(directory / f"{name}.csv", generate_reviews(seed))
        entries.append(f'{name} = {{ path = "{name}.csv", label = "label" }}')
    path = directory / "grid.toml"
    path.write_text("\n".join([top, "[datasets]", *entries, "[axes]", axes, ""]), "utf-8")
    return path


def install_plugin(site):
    """Install the clusterer `dice` in the directory `site`. Return an environment that finds it."""
    metadata = site / "dice-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: dice\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[sentclust.clusterer]\ndice = dice_plugin:Dice\n")
    (site / "dice_plugin.py").write_text(PLUGIN_SOURCE)
    (site / "calls").touch()
    return os.environ | {"PYTHONPATH": str(site)}


def read_calls(site):
    """Return (process id, act) for each call of the `dice` in `site`."""
    lines = (site / "calls").read_text().splitlines()
    return [(int(pid), act) for pid, _, act in (line.partition(" ") for line in lines)]


def start_command(*arguments, **options):
    """Start `sentclust` with `arguments`, and capture its output."""
    command = [sys.executable, "-m", "sentclust", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"the condition was still false after {timeout} s"
        time.sleep(0.03)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
