"""Parquet files."""

import os
from contextlib import suppress

import polars as pl

from sentclust import SentclustError
from support.files import encode_parquet


def test_damage_prints_nothing(read_file, capfd):
    data = encode_parquet(pl.DataFrame({"text": ["so good", "so bad"], "n": [1, 2]}))
    # Zeroing some bytes of the metadata makes polars panic.
    for index in range(5, len(data), 3):
        with suppress(SentclustError):
            read_file("a.parquet", data[:index] + b"\0" + data[index + 1 :])
    os.write(2, b"restored")
    assert capfd.readouterr().err == "restored"
