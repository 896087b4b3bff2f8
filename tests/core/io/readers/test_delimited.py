"""Delimited files and their headers."""

import csv
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import SentclustError
from sentclust.io import limits
from sentclust.io.inputs import read_batches
from sentclust.io.options import ReadOptions
from sentclust.io.readers import delimited
from support.files import HEADER, TEXTS, build_rows, format_csv

FORMS = {
    "clean": lambda rows: format_csv([HEADER, *rows]),
    "semicolons": lambda rows: format_csv([HEADER, *rows], delimiter=";"),
    "tabs": lambda rows: format_csv([HEADER, *rows], delimiter="\t"),
    "bars": lambda rows: format_csv([HEADER, *rows], delimiter="|"),
    "all quoted": lambda rows: format_csv([HEADER, *rows], quoting=csv.QUOTE_ALL),
    "CR": lambda rows: format_csv([HEADER, *rows], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "CR CR LF": lambda rows: format_csv([HEADER, *rows], lineterminator="\r\r\n"),
    "no last line end": lambda rows: format_csv([HEADER, *rows]).rstrip(),
    "blank rows": lambda rows: format_csv(
        [[], HEADER, [], *rows[:2], ["", "", ""], *rows[2:], [" "]]
    ),
    "title": lambda rows: format_csv([["Reviews"], HEADER, *rows]),
    "padded title": lambda rows: format_csv([["Our reviews", "", ""], ["", "", ""], HEADER, *rows]),
    "title with commas": lambda rows: "Export, May 2, 2024\n\n" + format_csv([HEADER, *rows]),
    "sep line": lambda rows: "sep=;\r\n" + format_csv([HEADER, *rows], delimiter=";"),
    "trailing delimiters": lambda rows: format_csv([[*row, ""] for row in [HEADER, *rows]]),
    "trailing in rows only": lambda rows: format_csv([HEADER, *([*row, ""] for row in rows)]),
    "empty first column": lambda rows: format_csv([["", *row] for row in [HEADER, *rows]]),
    "padded names": lambda rows: format_csv([[f" {name} " for name in HEADER], *rows]),
    "joined files": lambda rows: format_csv([HEADER, *rows[:2], HEADER, *rows[2:]]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("language", TEXTS)
def test_each_form_yields_same_table(read_file, form, language):
    rows = build_rows(TEXTS[language])
    corpus = read_file("A.CSV", FORMS[form](rows))
    assert corpus.table.columns == HEADER
    assert corpus.table.rows() == [tuple(row) for row in rows]
    assert corpus.documents.to_list() == TEXTS[language]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nGood, but slow\nBad, ugly, dear\n", ["Good, but slow", "Bad, ugly, dear"]),
        ('text\n"Good, but slow"\n"Wow" he said\n', ["Good, but slow", '"Wow" he said']),
        ('text\ngood\n\nbad\n""\n\n\n', ["good", "", "bad", ""]),
        ("Our reviews\ntext\ngood\ncomment\n", ["good", "comment"]),
        ("Reviews\nreview\ngood\n", ["good"]),
        ("Reviews\nRef,Verbatim\n1,so good\n2,so bad\n", ["so good", "so bad"]),
        ("Reviews\n\nVerbatim;Grade\nso good;a\nso bad;b\n", ["so good", "so bad"]),
        ("Export\n\nsummary\nso good\nso bad\n", ["so good", "so bad"]),
        ("Reviews\ngood,cheap\nso bad\nso slow\n", ["good,cheap", "so bad", "so slow"]),
        ("id,text\n1,\n2,good\n", ["", "good"]),
        ("text,positive\ngood,positive\nbad,no\n", ["good", "bad"]),
        ("Age,Please tell us about your stay\n31,so good\n52,so bad\n", ["so good", "so bad"]),
        ('id, text\n1, "good, cheap"\n', ["good, cheap"]),
        ('id\ttext\n1\t"So good\n2\tIt is 5"\n3\tok\n', ['"So good', 'It is 5"', "ok"]),
        ('id,text\n1,a 5" screen\n2,a 7" screen\n', ['a 5" screen', 'a 7" screen']),
        ("id;price;text\n1;1,5;good, cheap\n2;2,5;bad, dear\n", ["good, cheap", "bad, dear"]),
        ("id,text\n1,good phone\0\n2," + "bad " * 50, ["good phone\0", "bad " * 50]),
        ("0,1\nso very good,a\nso very bad,b\n", ["so very good", "so very bad"]),
        ("id,What did you think of our service today?\n1,it was good\n", ["it was good"]),
    ],
)
def test_reads_irregular_files(read_csv, content, texts):
    assert read_csv(content).documents.to_list() == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Great phone, and the battery lasts two days.\nIt broke, sadly.\n", "--no-header"),
        ("good\nbad\nfine\n", "--no-header"),
        ("good,pos\nbad,neg\nfine,pos\n", "--no-header"),
        ("1,good\n2,bad\n", "--no-header"),
        ("so good,review\nso bad,review\n", "--no-header"),
        ("id,text\n1,good\n2,bad, sadly\n", "line 3 has 3 cells"),
        ('id,text\n1,"good\n2,bad\n', "line 2: a quote"),
        ('id,text\n1,"good\n2,"bad"\n', "line 2: a quote"),
        ('"id,text"\n"1,good"\n', "one column"),
        ("id,text\n", "no documents"),
        ("", "no documents"),
        ("id,score\n1,2\n", "no column holds text"),
    ],
)
def test_rejects_ambiguous_files(read_csv, content, message):
    with pytest.raises(SentclustError, match=message):
        read_csv(content)


def test_options_resolve_ambiguity(read_csv):
    lines = ["Great phone, and it lasts.", "It broke, sadly."]
    assert read_csv("\n".join(lines), header=False).documents.to_list() == lines
    corpus = read_csv("1,so good,a\n2,so bad,b\n", header=False, label="3")
    assert corpus.table.columns == ["column_1", "column_2", "column_3"]
    assert (corpus.documents.to_list(), corpus.labels.to_list()) == (["so good", "so bad"], [*"ab"])
    assert read_csv("1,2\nid:text\n1:ok\n", skip_rows=1, delimiter=":").table.rows() == [
        ("1", "ok")
    ]
    assert read_csv("good\nbad\n", text=("good",)).documents.to_list() == ["bad"]
    with pytest.raises(SentclustError, match="--delimiter ';'"):
        read_csv("id;text\n1;ok\n", delimiter="tab")


@pytest.mark.parametrize("top", ["Reviews\n", "Export\n", "Export\n\n", "التعليقات\n"])
def test_skips_title_above_single_column(read_csv, top):
    texts = [f"the {thing} worked very well for a year" for thing in ("phone", "case", "plug")]
    content = f"{top}Verbatim\n" + "\n".join(texts)
    assert read_csv(content).documents.to_list() == texts
    assert read_csv(content.replace("Verbatim", "VoC"), text=("voc",)).documents.to_list() == texts


def test_warns_of_titles_and_short_rows(read_csv):
    assert "'May export'" in read_csv("May export\nid,text\n1,ok\n").warnings[0]
    assert "line 3" in read_csv("id,text,label\n1,ok,a\n2,two\nlines,b\n").warnings[0]


def test_deduplicates_column_names(read_csv):
    corpus = read_csv(",text,note,note,note_2,*,^t.*$\n0,ok,a,b,c,d,e\n")
    assert corpus.table.columns == ["column_1", "text", "note", "note_3", "note_2", "*", "^t.*$"]


def test_reads_megabyte_cell(read_csv):
    text = "a line, with a comma\n" * 60_000
    assert read_csv(format_csv([HEADER, *build_rows([text, "ok"])])).documents.to_list() == [
        text,
        "ok",
    ]


CELLS = st.text(st.sampled_from("ab م,;\t|\"\n\r\\'😀"), max_size=8)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;|"), st.integers(1, 60))
def test_rows_do_not_depend_on_batch_size(read_csv, cells, delimiter, size):
    rows = [(str(n), a, b) for n, (a, b) in enumerate(cells)]
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(limits, "BATCH_BYTES", 2 * size)
        monkeypatch.setattr(limits, "MB", 20)
        corpus = read_csv(
            format_csv([HEADER, *rows], delimiter=delimiter), text=("text",), encoding="utf-8"
        )
    assert corpus.table.fill_null("").rows() == rows


def test_reports_line_number_across_batches(read_csv, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 200)
    with pytest.raises(SentclustError, match="line 203 has 3 cells"):
        read_csv("My export\nid,text\n" + '1,"two\nlines"\n' * 100 + "2,bad, sadly\n")


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_rejects_too_many_columns(read_csv, quoting):
    with pytest.raises(SentclustError, match="limit of 16,384 columns"):
        read_csv(format_csv([["text"] * (limits.MAX_COLUMNS + 1), ["ok"]], quoting=quoting))


def test_keeps_late_value_in_untitled_column(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 200)
    monkeypatch.setattr(limits, "CACHE_BYTES", 100)
    (tmp_path / "a.csv").write_text("text,\n" + "good,\n" * 100 + "bad,late\n")
    batches = list(read_batches([tmp_path / "a.csv"], ReadOptions()))
    assert len(batches) > 2
    assert all(batch.table.columns == ["text", "column_2"] for batch in batches)
    assert batches[-1].table.row(-1) == ("bad", "late")


FRAGMENTS = ["a", "م", ",", "\t", '"', '""', "\n", "\r\n", "\r", " ", "\ufeff", "x^", "#", "\x1f"]
ROWS = st.lists(
    st.lists(st.sampled_from(FRAGMENTS), max_size=3).map("".join), min_size=3, max_size=3
)


@given(st.lists(ROWS), st.sampled_from([1, 3]), st.sampled_from(",\t"), st.booleans())
def test_polars_and_csv_module_agree(read_csv, rows, width, delimiter, is_quoted):
    lines = [HEADER[1:2] if width == 1 else HEADER, *(row[:width] for row in rows)]
    content = (
        format_csv(lines, delimiter=delimiter)
        if is_quoted
        else "\n".join(map(delimiter.join, lines))
    )

    def read_outcome():
        try:
            corpus = read_csv(content, text=("text",), delimiter=delimiter)
        except SentclustError as error:
            return str(error)
        return corpus.table.rows(), corpus.warnings

    outcome = read_outcome()
    with patch.object(delimited, "_find_regular_end", return_value=0):
        assert outcome == read_outcome()


@pytest.mark.parametrize("terminator", ["\n", "\r\n"])
def test_regular_rows_bypass_csv_module(read_csv, terminator):
    rows = build_rows(['a "quoted" word', "two\nlines, and a comma", ""])
    with patch.object(delimited, "_parse_lines", side_effect=AssertionError):
        corpus = read_csv(format_csv([HEADER, *rows], lineterminator=terminator).rstrip())
    assert corpus.table.fill_null("").rows() == list(map(tuple, rows))
