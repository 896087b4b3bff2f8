"""Reading workbooks."""

import datetime
import io

import openpyxl
import pytest

import sentclust
from sentclust import SentclustError
from support.files import ARABIC_REVIEWS, HEADER, TEXTS, build_rows, encode_workbook, encode_zip
from support.paths import FIXTURES


@pytest.mark.parametrize("position", ["XFD1048576", "ZZ200000"])
def test_rejects_cell_far_from_table(read_file, position):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active[position] = "text", "x"
    book.save(file)
    with pytest.raises(SentclustError, match="stray cells"):
        read_file("a.xlsx", file.getvalue())


@pytest.mark.parametrize("language", TEXTS)
def test_finds_table_at_any_position(read_file, language):
    rows = build_rows(TEXTS[language])
    shifted = [[None, *row] for row in [["May export"], [], HEADER, rows[0], [], *rows[1:]]]
    corpus = read_file("a.XLSX", encode_workbook(About=[["Made by us"]], Empty=[], Data=shifted))
    assert corpus.table.rows() == [tuple(row) for row in rows]
    assert corpus.source["sheet"] == "Data"
    assert any("not 'About'" in warning for warning in corpus.warnings)


def test_stacks_sheets_with_same_header(read_file):
    book = encode_workbook(May=[["text"], ["good"]], June=[["text"], ["bad"], [], ["fine"]])
    assert read_file("a.xlsx", book).documents.to_list() == ["good", "bad", "", "fine"]


def test_preserves_cell_types(read_file):
    day, moment = datetime.date(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, 4)
    rows = [
        ("ok", 4, 0.123456789012345, day, moment, True, "007", "NA"),
        ("no", None, 1e-12, day, moment, False, "8", "5"),
    ]
    book = encode_workbook(Data=[[], ["text", *"abcdefg"], *rows])
    assert read_file("a.xlsx", book).table.rows() == rows
    assert read_file("a.xlsx", encode_workbook(Data=[[], *rows]), header=False).table.rows() == rows


def test_reads_ods(read_file):
    cells = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{text}</text:p>'
        "</table:table-cell></table:table-row>"
        for text in ["review", *ARABIC_REVIEWS]
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="A">{cells}</table:table>',
    }
    assert read_file("a.ods", encode_zip(members)).documents.to_list() == ARABIC_REVIEWS


def test_finds_hidden_ods_columns(read_file):
    hidden = '<table:table-column table:visibility="collapse"/>'
    visible = '<table:table-column table:number-columns-repeated="2"/>'
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [["id", "comment", "text"], ["a", "so very good", "an internal note"]]
    )
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:spreadsheet {namespaces}>"
        f'<table:table table:name="Empty">{hidden}</table:table>'
        f'<table:table table:name="A">{visible}{hidden}{rows}</table:table></office:spreadsheet>',
    }
    corpus = read_file("a.ods", encode_zip(members))
    assert (corpus.layout.hidden_columns, corpus.text_columns) == ({"text"}, ("comment",))


def test_reads_xls():
    corpus = sentclust.read(FIXTURES / "excel97.xls")
    assert (len(corpus), corpus.documents[0]) == (12, "Great sound and I love it")
