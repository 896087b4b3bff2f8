"""Writing workbooks."""

import datetime

import openpyxl
import polars as pl
import pytest

import sentclust
from sentclust import SentclustError
from sentclust.io.writers.tables import write_tables


def test_writes_formulas_as_text(tmp_path):
    texts = ["=1+1", "{=1+1}", "007", "<r><t>x</t></r>"]
    write_tables(tmp_path / "a.xlsx", [pl.DataFrame({"text": texts, "cluster": 1})])
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows)[1:]
    assert [(a.value, a.data_type, b.value) for a, b in rows] == [(t, "s", 1) for t in texts]


def test_rejects_cell_over_excel_limit(tmp_path):
    with pytest.raises(SentclustError, match="row 2 has 32,768 characters"):
        write_tables(tmp_path / "a.xlsx", [pl.DataFrame({"text": ["ok", "a" * 32_768]})])
    assert not list(tmp_path.iterdir())


def test_preserves_values_formats_and_hidden_columns(tmp_path):
    moment, duration = datetime.datetime(2026, 3, 1, 9, 30), datetime.timedelta(hours=30)
    rows = [
        ["so good", 501, duration, moment.time(), moment, 1.5e-10, 9.5, "an internal remark"],
        ["so bad", 502, duration, moment.time(), "unknown", 0.25, 4, "another private one"],
    ]
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in [["Export"], ["review", "zip", *"abcde", "comment"], rows[0], [], rows[1]]:
        sheet.append(row)
    formats = {"B3": "00000", "B5": "00000", "F5": "0%", "G3": '"$"0.00', "G5": '0.00" €"'}
    for coordinate, number_format in formats.items():
        sheet[coordinate].number_format = number_format
    sheet.column_dimensions["H"].hidden = True
    workbook.save(tmp_path / "in.xlsx")
    (tmp_path / "first.csv").write_text("review\nfine\n")

    corpus = sentclust.read(tmp_path / "first.csv", tmp_path / "in.xlsx")
    write_tables(tmp_path / "out.xlsx", corpus.table.iter_slices(2), layout=corpus.layout)

    written = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    for actual, expected in [(written[3], sheet[3]), (written[4], sheet[5])]:
        assert [cell.value for cell in actual] == [cell.value for cell in expected]
        assert [cell.number_format for cell in actual] == [cell.number_format for cell in expected]
    assert [name for name, column in written.column_dimensions.items() if column.hidden] == ["H"]
    assert corpus.table["zip"].to_list() == [None, "00501", "00502"]


def test_formats_rows_and_appends_extra_sheets(tmp_path):
    table, consumed = pl.DataFrame({"n": [1], "text": ["word " * 50]}), []

    def iter_tables():
        yield from (table, table)
        consumed.append(True)

    def build_sheets():
        summary = pl.DataFrame({"after_rows": consumed, "negative_share": [0.25]})
        return {"By a/b": summary, "by a:b": summary}

    write_tables(tmp_path / "a.xlsx", iter_tables(), extra_sheets=build_sheets)
    workbook = openpyxl.load_workbook(tmp_path / "a.xlsx")
    rows, summary, _ = workbook.worksheets
    assert workbook.sheetnames == ["Sheet1", "By a b", "by a b (2)"]
    assert (rows.freeze_panes, rows.auto_filter.ref) == ("A2", "A1:B3")
    assert rows["B2"].alignment.wrap_text
    assert rows.column_dimensions["A"].width < 15 < rows.column_dimensions["B"].width < 80
    assert (summary["A2"].value, summary["B2"].number_format) == (True, "0.0%")
