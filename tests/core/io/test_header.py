"""Titles above a table, and notes below it."""

import pytest

from sentclust import SentclustError
from support.files import REVIEWS, encode_workbook, format_csv

NUMBERED = [["id", "comment"], *enumerate(REVIEWS)]
SINGLE_COLUMN = [[text] for text in REVIEWS]


@pytest.mark.parametrize(
    "rows",
    [
        [*NUMBERED, [], ["Closed Cases"], ["Confidential: do not distribute"], ["Acme"]],
        [*NUMBERED, [], ["Applied filters:\nYear is 2026"]],
        [*NUMBERED, [], ["(8 rows affected)"]],
        [["```csv"], *NUMBERED, ["```"], [], ["Let me know if you need more."]],
        [["```csv"], ["review"], *SINGLE_COLUMN, ["```"]],
    ],
)
def test_skips_footer_with_warning(read_file, rows):
    for name, content in ("a.csv", format_csv(rows)), ("a.xlsx", encode_workbook(Data=rows)):
        corpus = read_file(name, content)
        assert corpus.documents.to_list() == REVIEWS
        assert "below the table" in corpus.warnings[-1]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text,label\ngood,a\n\nit broke in a day,\n", ["good", "it broke in a day"]),
        ("id,text\n1,good\n\n2,\n", ["good", ""]),
        ("name,text\nAnn,good\nMary Ann Lee,\n", ["good", ""]),
        ("text\ngood\n\nit broke in a day\n", ["good", "", "it broke in a day"]),
    ],
)
def test_keeps_last_row_with_one_cell(read_csv, content, texts):
    assert read_csv(content).documents.to_list() == texts


@pytest.mark.parametrize("title", [[["Reviews"]], [["Spring customer survey 2026"], []]])
@pytest.mark.parametrize("name", ["Verbatims", "Guest impressions", "ملاحظات العملاء"])
def test_skips_title_above_qualified_text_name(read_csv, title, name):
    corpus = read_csv(format_csv([*title, [name], *SINGLE_COLUMN]))
    assert (corpus.source["text"], corpus.documents.to_list()) == (name, REVIEWS)


def test_rejects_unknown_title_above_unknown_name(read_csv):
    content = format_csv([["Export"], [], ["VoC"], *SINGLE_COLUMN])
    with pytest.raises(SentclustError, match="--skip-rows"):
        read_csv(content)
    assert read_csv(content, skip_rows=2).documents.to_list() == REVIEWS


def test_warns_if_first_document_may_be_header(read_csv):
    content = format_csv([["Feedback"], [], ["VoC"], *SINGLE_COLUMN])
    assert "--text 'VoC'" in read_csv(content).warnings[0]
    assert read_csv(content, text=("VoC",)).documents.to_list() == REVIEWS
