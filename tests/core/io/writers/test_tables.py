"""Tables round-trip through each output format."""

import csv
import datetime
import gzip
import json
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import SentclustError, UsageError
from sentclust.io.inputs import read_corpus
from sentclust.io.options import ReadOptions
from sentclust.io.writers.tables import check_output_format, write_tables

FORMATS = ["csv", "TSV", "csv.gz", "jsonl", "json", "json.gz", "xlsx", "parquet"]


TABLE = pl.DataFrame(
    {
        "id": ["007", "NA", "-1.5", "4"],
        "text": ['a "b", c\nd\te', "جيد جدا 😀", "<r>&</r>", None],
        "^.*x$": ["_x000D_", " a\x1b[0m ", "https://example.org", "a\r\nb"],
    }
)


def read_table(path):
    return read_corpus([path], ReadOptions()).table


@pytest.mark.parametrize("extension", FORMATS)
def test_batches_round_trip(tmp_path, extension):
    path = tmp_path / f"out[1].{extension}"
    write_tables(path, (TABLE[:1], TABLE[:0], TABLE[1:]))
    assert read_table(path).equals(TABLE)
    assert list(tmp_path.iterdir()) == [path]


@given(st.lists(st.text(), min_size=1), st.sampled_from(["jsonl", "json", "parquet"]))
def test_exact_formats_preserve_any_text(tmp_path_factory, texts, extension):
    path = tmp_path_factory.getbasetemp() / f"exact.{extension}"
    write_tables(path, [pl.DataFrame({"text": texts})])
    assert read_corpus([path], ReadOptions(text=("text",))).table["text"].to_list() == texts


def test_json_values_round_trip(tmp_path):
    lines = (
        '{"text": "=a", "id": 123456789012345678901234567890, "m": 4, '
        '"n": {"a": [1, "é"], "b": 0}}\n'
        '{"text": "جيد", "id": 1, "m": "4", "n": {"a": null, "b": 1}}\n'
        '{"text": null, "id": null, "m": 4.5, "n": []}\n'
    )
    (tmp_path / "in.jsonl").write_text(lines, encoding="utf-8")
    corpus = read_corpus([tmp_path / "in.jsonl"], ReadOptions())
    for name in "out.jsonl", "out.csv":
        write_tables(tmp_path / name, [corpus.table], layout=corpus.layout)
    written = (tmp_path / "out.jsonl").read_text(encoding="utf-8")
    assert written.replace(" ", "") == lines.replace(" ", "")
    assert read_table(tmp_path / "out.csv").rows()[:2] == [
        ("'=a", "123456789012345678901234567890", "4", '[1, "é"]', "0", None),
        ("جيد", "1", "4", None, "1", None),
    ]


def test_non_finite_numbers_become_null(tmp_path):
    values = ["1e400", '"Infinity"', "[NaN, -1e400]"]
    (tmp_path / "in.jsonl").write_text("".join(f'{{"text": "ok", "m": {v}}}\n' for v in values))
    write_tables(tmp_path / "out.json", [read_table(tmp_path / "in.jsonl")])
    written = json.loads((tmp_path / "out.json").read_text())
    assert [record["m"] for record in written] == [None, "Infinity", [None, None]]


@pytest.mark.parametrize("extension", FORMATS)
def test_writes_every_parquet_type(tmp_path, extension):
    moment = datetime.datetime(2024, 1, 2, 3, 4)
    table = pl.DataFrame(
        {
            "text": pl.Series(["good", None], dtype=pl.Categorical),
            "big": pl.Series([2**64 - 1, None], dtype=pl.UInt64),
            "price": [Decimal("1.10"), None],
            "float": [float("nan"), float("inf")],
            "day": [moment.date(), None],
            "moment": [moment, None],
            "zoned": [moment.replace(tzinfo=datetime.UTC), None],
            "time": [moment.time(), None],
            "span": [datetime.timedelta(days=1), None],
            "bytes": [b"\xffa", None],
            "list": [[1, 2], None],
            "struct": [{"json": "a"}, None],
            "nothing": [None, None],
        }
    )
    table.write_parquet(tmp_path / "in.parquet")
    write_tables(tmp_path / f"out.{extension}", [read_table(tmp_path / "in.parquet")])
    written = read_table(tmp_path / f"out.{extension}")
    assert [name.removesuffix(".json") for name in written.columns] == table.columns
    assert str(2**64 - 1) in str(written["big"][0])
    assert str(written["day"][0]) == "2024-01-02"
    if extension == "parquet":
        assert written.schema == table.schema and written.equals(table)


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_escapes_formulas_in_delimited_output(tmp_path, name, delimiter):
    formulas, safe = ["=1+1", "+a", "-1+2", "@me", "\t=1", " =1"], ["-1", "+2.5", "-1e-3", "a=b"]
    write_tables(tmp_path / name, [table := pl.DataFrame({"=name": formulas + safe, "n": -1})])
    assert table["=name"].to_list() == formulas + safe
    assert (tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        cells, numbers = zip(*csv.reader(file, delimiter=delimiter), strict=True)
    assert list(cells) == [f"'{text}" for text in ["=name", *formulas]] + safe
    assert set(numbers[1:]) == {"-1"}


@pytest.mark.parametrize("name", ["a.clustering", "a.mat.clustering.2"])
def test_writes_cluto_solution(tmp_path, name):
    write_tables(tmp_path / name, [pl.DataFrame({"cluster": "old", "cluster_2": [1, None, 0]})])
    assert (tmp_path / name).read_text() == "1\n-1\n0\n"


def test_output_is_standard_gzip_and_json(tmp_path):
    write_tables(tmp_path / "a.json.gz", [TABLE, TABLE])
    assert (
        json.loads(gzip.decompress((tmp_path / "a.json.gz").read_bytes())) == TABLE.to_dicts() * 2
    )


@pytest.mark.parametrize("name", ["a", "a.txt", "a.xlsx.gz", "a.csv.2"])
def test_rejects_unknown_extensions(name):
    with pytest.raises(UsageError, match=r"\.csv"):
        check_output_format(name)


@pytest.mark.parametrize("extension", FORMATS)
def test_failed_write_preserves_existing_file(tmp_path, extension):
    def tables():
        yield TABLE
        raise OSError(28, "No space left on device")

    path = tmp_path / f"a.{extension}"
    path.write_text("earlier")
    with pytest.raises(SentclustError, match="No space left"):
        write_tables(path, tables())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")
