"""Format detection, stacking, batching and size limits."""

import gzip
import io
import json
import sys
import tarfile
from unittest.mock import Mock

import polars as pl
import pytest

from sentclust import SentclustError
from sentclust.io import limits
from sentclust.io.formats import READERS
from sentclust.io.inputs import read_batches, read_corpus
from sentclust.io.options import ReadOptions
from sentclust.io.source import Source
from sentclust.io.values import cast_to_json
from support.files import encode_parquet, encode_workbook, encode_zip


@pytest.mark.parametrize(
    ("name", "rows", "column"),
    [
        ("car_reviews_semicolon.csv", 5, "Review"),
        ("ajgt_tweets_ar.xlsx", 1800, "Feed"),
        ("attractions_ar_unnamed_index.csv", 2154, "text"),
        ("imdb_folders", 50, "text"),
        ("news_ar_utf16.txt", 2, "text"),
    ],
)
def test_reads_public_files_without_options(shared, name, rows, column):
    corpus = read_corpus([shared / "data" / "wild" / name], ReadOptions())
    assert (len(corpus), corpus.source["text"], corpus.warnings) == (rows, column, ())


@pytest.mark.parametrize(
    "data",
    [
        b"so good\nso bad\n",
        b"text\nso good\nso bad\n",
        b"id;opinion\n1;so good\n2;so bad\n",
        gzip.compress(b'{"text": "so good"}\n{"text": "so bad"}\n', mtime=0),
        pytest.param(encode_parquet(pl.DataFrame({"text": ["so good", "so bad"]})), id="parquet"),
    ],
)
def test_detects_format_of_standard_input(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    (corpus,) = read_batches(["-"], ReadOptions())
    assert corpus.documents.to_list() == ["so good", "so bad"]


def test_stacks_inputs_with_different_columns(tmp_path):
    (tmp_path / "a.csv").write_text("id,Review,label\n007,good,Pos\n008,fine,Pos\n")
    (tmp_path / "b.jsonl").write_text('{"id": 9, "text": "bad", "label": "pos"}')
    corpus = read_corpus([tmp_path / "a.csv", tmp_path / "b.jsonl"], ReadOptions(label="label"))
    assert corpus.documents.to_list() == ["good", "fine", "bad"]
    assert corpus.labels.to_list() == ["Pos"] * 3
    assert corpus.paths == (tmp_path / "a.csv", tmp_path / "b.jsonl")
    assert cast_to_json(corpus.table["id"]).to_list() == ['"007"', '"008"', "9"]
    assert (corpus.source["text"], corpus.source["format"]) == ("Review, text", "csv, jsonl")


@pytest.mark.parametrize("kind", ["csv", "ndjson", "parquet"])
def test_finds_text_column_that_starts_empty(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(limits, "BATCH_BYTES", 200)
    monkeypatch.setattr(limits, "CACHE_BYTES", 200)
    texts, path = [None] * 100 + ["so good"], tmp_path / f"a.{kind}"
    getattr(pl.DataFrame({"item": "a blue kettle", "comment": texts}), f"write_{kind}")(path)
    for batches in [read_corpus([path], ReadOptions())], read_batches([path], ReadOptions()):
        assert [text or None for batch in batches for text in batch.documents] == texts


def test_rejects_missing_input(tmp_path):
    with pytest.raises(SentclustError, match="no such file"):
        read_corpus([tmp_path / "a.csv"], ReadOptions())
    with pytest.raises(SentclustError, match=r"no \.txt files"):
        read_corpus([tmp_path], ReadOptions())


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("MAX_DOCUMENT_BYTES", "a.csv", "text\nok\n" + "a" * 101),
        ("MAX_LINE_BYTES", "a.txt", "a" * 200_000),
        ("MAX_JSON_DOCUMENT_BYTES", "a.json", json.dumps({"text": ["a" * 101]})),
        ("MAX_ROWS", "a.txt", "a\n" * 101),
        ("MAX_ROWS", "a.jsonl.gz", gzip.compress(b'"a"' + b"\n" * 101)),
        ("MAX_ROWS", "a.parquet", encode_parquet(pl.DataFrame({"text": ["a"] * 101}))),
        ("MAX_ROW_BYTES", "a.parquet", encode_parquet(pl.DataFrame({"text": ["a" * 101]}))),
        ("MAX_ROW_BYTES", "a.txt", "a" * 101),
    ],
    ids=range(8),
)
def test_rejects_input_over_limit(read_file, monkeypatch, limit, name, content):
    assert len(read_file(name, content))
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(SentclustError, match="limit"):
        read_file(name, content)


def test_column_limit_applies_to_parquet(read_file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 2)
    with pytest.raises(SentclustError, match="limit of 2 columns"):
        read_file("a.parquet", encode_parquet(pl.DataFrame({"text": ["ok"], "a": [1], "b": [2]})))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_checks_line_limit_before_first_batch(tmp_path, monkeypatch, end):
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    monkeypatch.setattr(limits, "BATCH_BYTES", 200)
    (tmp_path / "a.csv").write_text("id,text\n" + "1,good\n" * 1000, newline=end)
    with pytest.raises(SentclustError, match="limit of 1,000 lines"):
        next(read_batches([tmp_path / "a.csv"], ReadOptions()))


def test_checks_line_limit_early_in_gzip_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    monkeypatch.setattr(limits, "BATCH_BYTES", 200)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"good\n" * 1001))
    blocks = []
    source = Source("a.gz", tmp_path / "a.gz", ReadOptions(encoding="utf-8"))
    with pytest.raises(SentclustError, match="limit of 1,000 lines"):
        blocks.extend(source.read_blocks())
    assert 0 < b"".join(blocks).count(b"\n") <= 100


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", gzip.compress(b"text\n" + b"good\n" * 99)[:-9], "gzip data is damaged"),
        ("a.xlsx", encode_workbook(Data=[["text"]])[:-30], "damaged"),
        ("a.parquet", encode_parquet(pl.DataFrame({"text": ["ok"]}))[:-9], "damaged"),
        ("a.csv", b"%PDF-1.4", "PDF"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text, but image/png"),
        ("a.tar.gz", gzip.compress(tarfile.TarInfo("a.csv").tobuf()), "x-tar. Extract it"),
        ("a.7z", b"7z\xbc\xaf'\x1c" + bytes(40), "7z.* Extract it"),
        (
            "a.docx",
            encode_zip({"[Content_Types].xml": "", "word/document.xml": ""}),
            "word-processor",
        ),
        ("a.zip", encode_zip({"photo.png": ""}), "no readable file.*photo.png"),
        ("a.xls", b"<html><table><tr><td>text", "HTML or XML"),
        ("a.json", b"id,text\n1,good\n", "not JSON"),
        ("a.json", b"{'text': 'good', 'reply': None}\n" * 4, "not JSON, but printed Python"),
    ],
    ids=range(12),
)
def test_names_actual_kind_of_unreadable_file(read_file, name, content, message):
    with pytest.raises(SentclustError, match=message):
        read_file(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xls", "id\ttext\n1\tgood\n"),
        ("a.csv", '{"text": "good"}'),
        ("a.csv", encode_workbook(Data=[["text"], ["good"]])),
    ],
    ids=range(3),
)
def test_content_overrides_extension(read_file, name, content):
    assert read_file(name, content).documents.to_list() == ["good"]


def test_limits_unpacked_size(read_file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    texts = ["word " * 1000] * 100
    for name, content in [
        ("a.txt.gz", gzip.compress("\n".join(texts).encode())),
        ("a.zip", encode_zip({"a.txt": "\n".join(texts)})),
        ("a.xlsx", encode_zip({"xl/workbook.xml": " " * 200_000})),
        ("a.parquet", encode_parquet(pl.DataFrame({"text": texts}))),
    ]:
        with pytest.raises(SentclustError, match="limit of 100,000 unpacked bytes"):
            read_file(name, content)


def test_parses_table_larger_than_cache_once(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 200)
    monkeypatch.setattr(limits, "CACHE_BYTES", 1000)
    monkeypatch.setitem(READERS, "csv", reader := Mock(wraps=READERS["csv"]))
    texts = [f"review number {number}" for number in range(300)]
    (tmp_path / "a.csv").write_text("\n".join(["text", *texts]))
    batches = read_batches([tmp_path / "a.csv"], ReadOptions())
    assert [text for batch in batches for text in batch.documents] == texts
    assert reader.call_count == 1
