"""The readers and writers beside pandas, which is told the format and checks nothing."""

import json
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl
from corpora import generate_reviews
from sklearn.datasets import load_files
from timing import Row, compare_calls
from workspace import SMALL_ROW_COUNT, Workspace

import sentclust

REPEAT_COUNTS = {SMALL_ROW_COUNT: 3, 20_000: 1}
MAX_DIRECTORY_FILES = 5_000


def _write_nested_json(reviews: pl.DataFrame, path: Path) -> None:
    records = reviews.select("id", review=pl.struct(pl.exclude("id"))).to_dicts()
    path.write_text(json.dumps({"data": {"items": records}}), "utf-8")


def _read_nested_json(path: Path) -> object:
    return pd.json_normalize(json.loads(path.read_bytes())["data"]["items"])


def _write_zip(reviews: pl.DataFrame, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("reviews.csv", reviews.write_csv())


FORMATS: dict[str, tuple[Callable[[pl.DataFrame, Path], object], Callable[[Path], object]]] = {
    "reviews.csv": (pl.DataFrame.write_csv, pd.read_csv),
    "reviews.jsonl": (pl.DataFrame.write_ndjson, partial(pd.read_json, lines=True)),
    "nested.json": (_write_nested_json, _read_nested_json),
    "reviews.zip": (_write_zip, pd.read_csv),
    "reviews.xlsx": (pl.DataFrame.write_excel, partial(pd.read_excel, engine="openpyxl")),
}
"""By file name: the function that writes the input, and the peer's reader."""


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    for row_count, repeat_count in REPEAT_COUNTS.items():
        reviews = generate_reviews(workspace.data, row_count)
        directory = workspace.directory / f"files-{row_count}"
        directory.mkdir()
        for name, (write_input, read_with_peer) in FORMATS.items():
            write_input(reviews, path := directory / name)
            read, peer_read = partial(sentclust.read, path), partial(read_with_peer, path)
            title = f"{len(reviews):,} reviews"
            yield compare_calls(f"read `{name}`", title, read, "pandas", peer_read, repeat_count)
        texts = reviews["text"].head(MAX_DIRECTORY_FILES)
        yield _compare_directory_reading(texts, directory / "texts", repeat_count)
        yield from _compare_writing(sentclust.run(reviews), directory, repeat_count)


def _compare_directory_reading(texts: pl.Series, directory: Path, repeat_count: int) -> Row:
    (directory / "all").mkdir(parents=True)
    for index, text in enumerate(texts):
        (directory / "all" / f"{index}.txt").write_text(text, "utf-8")
    read = partial(sentclust.read, directory)
    peer_read = partial(load_files, directory, encoding="utf-8")
    title = f"{len(texts):,} files"
    return compare_calls("read a directory", title, read, "load_files", peer_read, repeat_count)


def _compare_writing(result: sentclust.Result, directory: Path, repeat_count: int) -> Iterator[Row]:
    frame = pd.DataFrame(result.table.to_dict(as_series=False))
    peers = {"out.csv": frame.to_csv, "out.xlsx": partial(frame.to_excel, engine="openpyxl")}
    for name, write_with_peer in peers.items():
        write = partial(result.write, directory / name)
        peer_write = partial(write_with_peer, directory / f"peer-{name}", index=False)
        title = f"{len(frame):,} reviews"
        yield compare_calls(f"write `{name}`", title, write, "pandas", peer_write, repeat_count)
