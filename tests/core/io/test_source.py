"""Encodings and read options."""

import gzip

import pytest

from sentclust import SentclustError, UsageError
from sentclust.io.options import ReadOptions
from support.files import HEADER, TEXTS, build_rows, format_csv


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", None])
@pytest.mark.parametrize("code_page", TEXTS)
def test_detects_encoding(read_csv, read_file, encoding, code_page):
    data = format_csv([HEADER, *build_rows(TEXTS[code_page])]).encode(encoding or code_page)
    for corpus in read_csv(data), read_file("a.csv.gz", gzip.compress(data)):
        assert corpus.documents.to_list() == TEXTS[code_page]
        assert corpus.source["encoding"] == (encoding or code_page)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1256"])
def test_detects_arabic_after_long_ascii_prefix(read_csv, encoding):
    texts = ["plain English text here"] * 20_000 + TEXTS["cp1256"]
    assert (
        read_csv(format_csv([["text"], *zip(texts)]).encode(encoding)).documents.to_list() == texts
    )


@pytest.mark.parametrize("rows", [1, 40])
def test_detects_code_page_from_few_arabic_words(read_csv, rows):
    row = ("The kettle is quick to boil, and the handle stays cool enough to hold.", "الرياض")
    content = format_csv([["text", "city"], *[row] * rows]).encode("cp1256")
    assert read_csv(content).table.rows() == [row] * rows


ENGLISH = "id,text\n1,I don’t love it\n2,a naïve café\n3,“fine” for the price of it\n"


@pytest.mark.parametrize(
    "invalid_bytes", [b"caf\xe9", b"it\x92s", b"wait\x85\x94", b"\xa35 na\xefve"]
)
@pytest.mark.parametrize("position", ["id,text\n", "love it", "price of it\n"])
def test_rejects_windows_bytes_in_utf8(read_csv, invalid_bytes, position):
    head, tail = ENGLISH.encode().split(position.encode())
    inserted = b"9,%b\n" % invalid_bytes if position.endswith("\n") else b" " + invalid_bytes
    with pytest.raises(SentclustError, match="--encoding"):
        read_csv(head + position.encode() + inserted + tail)


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.jsonl"])
def test_shows_invalid_byte_beyond_first_lines(read_file, name):
    line = b'{"text": "%b"}\n' if name == "a.jsonl" else b"%b\n"
    content = line % b"text" + line % "a naïve café".encode() * 50_000 + line % b"caf\xe9"
    with pytest.raises(SentclustError, match=r"not valid utf-8 near .*caf\\xe9"):
        read_file(name, content)


def test_encoding_errors_name_the_option(read_csv):
    arabic = format_csv([HEADER, *build_rows(TEXTS["cp1256"])])
    with pytest.raises(SentclustError, match="--encoding"):
        read_csv(arabic.encode() + b"9,caf\xe9,pos\n")
    with pytest.raises(SentclustError, match=r"not valid utf-8.*--encoding"):
        read_csv(arabic.encode("cp1256"), encoding="utf-8")
    assert read_csv("text\nпривет\n".encode("koi8-r"), encoding="koi8-r").documents[0] == "привет"
    assert read_csv("\ufefftext\nok\n", encoding="utf-8").table.columns == ["text"]


@pytest.mark.parametrize(
    "options",
    [{"encoding": "nope"}, {"encoding": "hex"}, {"delimiter": ";;"}, {"skip_rows": -1}],
)
def test_rejects_invalid_options(options):
    with pytest.raises(UsageError, match=next(iter(options)).replace("_", "-")):
        ReadOptions(**options)
