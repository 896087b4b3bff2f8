"""Fixtures for every test."""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import sentclust
from support.paths import ROOT, SAMPLES

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def reviews():
    """The 60 bundled reviews, in both languages."""
    return sentclust.read(SAMPLES / "reviews.csv").documents.to_list()


@pytest.fixture
def sample_file(tmp_path):
    """A copy of the bundled reviews, with the columns text and label."""
    return Path(shutil.copy(SAMPLES / "reviews.csv", tmp_path))


@pytest.fixture(scope="session")
def shared():
    """The directory of public corpora beside the checkout. Tests that need it skip without it."""
    directory = ROOT.parent / "shared"
    if not (directory / "data").is_dir():
        pytest.skip("the public corpora are not here")
    return directory


@pytest.fixture(scope="session")
def dataset(shared):
    """`dataset(name)` gives (texts, labels); `dataset(name, pos=9, neg=9)` the first of each."""

    def load(name, **quota):
        with gzip.open(shared / "data" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        if quota:
            rows = [r for c, n in quota.items() for r in [r for r in rows if r["label"] == c][:n]]
        return [row["text"] for row in rows], [row["label"] for row in rows]

    return load


@pytest.fixture
def cli(tmp_path):
    """`cli("run", ...)` runs the command in a new process, in the test's own directory."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "sentclust", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", cwd=tmp_path, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
