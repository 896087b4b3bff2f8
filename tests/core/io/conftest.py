"""Fixtures that read given content as a file."""

from functools import partial

import pytest

from sentclust.io.inputs import read_corpus
from sentclust.io.options import ReadOptions


@pytest.fixture(scope="module")
def read_file(tmp_path_factory):
    """`read_file(name, content, **options)` writes a file and returns its corpus."""
    directory = tmp_path_factory.mktemp("inputs")

    def write_and_read(name, content, **options):
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus([directory / name], ReadOptions(**options))

    return write_and_read


@pytest.fixture(scope="module")
def read_csv(read_file):
    return partial(read_file, "a.csv")
