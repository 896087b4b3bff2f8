"""Tables drawn with bars and rules."""

import pytest

from sentclust import SentclustError

LAYOUTS = {
    "outer bars": "| id | review |\n|---:|:--|\n| 1 | so good, a \\| b |\n| 2 | |\n",
    "no outer bars": "id | review\r\n--- | ---\r\n1 | so good, a \\| b\r\n2 | \r\n",
    "prose around": "# Data\n\n|id|review|\n|-|-|\n|1|so good, a \\| b|\n|2||\n\nThat is all.",
    "mysql": "+--+--+\n| id | review |\n+--+--+\n| 1 | so good, a \\| b |\n| 2 |  |\n+--+--+\n",
    "psql": " id | review\n----+-------\n  1 | so good, a \\| b\n  2 | \n(2 rows)\n",
}


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_reads_each_layout(read_file, name, layout):
    corpus = read_file(name, LAYOUTS[layout])
    assert corpus.table.to_dict(as_series=False) == {
        "id": ["1", "2"],
        "review": ["so good, a | b", None],
    }
    assert len(corpus.warnings) == (layout in ("prose around", "psql"))


def test_reads_lines_around_small_table_as_documents(read_file):
    lines = ["so good", "a | b", "--|--", "so bad", "so slow", "so fast"]
    assert read_file("a.txt", "\n".join(lines)).documents.to_list() == lines


def test_stacks_only_tables_with_same_header(read_file):
    table = "| id | text |\n|--|--|\n| 1 | so good |\n\n"
    assert read_file("a.txt", 2 * table).documents.to_list() == ["so good"] * 2
    with pytest.raises(SentclustError, match="line 5 starts a table with other columns"):
        read_file("a.txt", table + table.replace("text", "city"))


def test_rejects_unescaped_bar(read_file):
    with pytest.raises(SentclustError, match="line 3 has 3 cells, not 2"):
        read_file("a.txt", "| id | text |\n|--|--|\n| 1 | good | cheap |\n")


def test_rules_without_header_are_not_a_table(read_file):
    assert len(read_file("a.txt", "|---|\n|---|\n", text=("text",))) == 2
