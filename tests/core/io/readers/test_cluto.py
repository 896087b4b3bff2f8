"""CLUTO matrices."""

import pytest

from sentclust import SentclustError
from sentclust.io.inputs import read_corpus
from sentclust.io.options import ReadOptions


def test_reads_sparse_and_dense_matrices(tmp_path):
    (tmp_path / "s.mat").write_text("3 3 3\n3 1.5  1 2\n\n2 4\n")
    (tmp_path / "d.mat").write_text("3 3\r\n2 0 1.5\r\n0 0 0\r\n0 4e0 0\r\n\r\n")
    for suffix, lines in {
        "rclass": "a\nb\na\n",
        "rlabel": "x\ny\nz",
        "clabel": "p\nq\nr\n",
    }.items():
        (tmp_path / f"s.mat.{suffix}").write_text(lines)
    sparse, dense = (read_corpus([tmp_path / name], ReadOptions()) for name in ("s.mat", "d.mat"))
    for counts in sparse.documents, dense.documents:
        assert counts.matrix.toarray().tolist() == [[2, 0, 1.5], [0, 0, 0], [0, 4, 0]]
        assert counts.matrix.indices.tolist() == [0, 2, 1]
        assert counts.lengths.tolist() == [3.5, 0, 4]
    assert sparse.table.rows() == [("x", "a"), ("y", "b"), ("z", "a")]
    assert (sparse.labels.to_list(), sparse.documents.terms.to_list()) == ([*"aba"], [*"pqr"])
    assert dense.labels is None
    (tmp_path / "s.mat.rclass").write_text("a\nb\n")
    with pytest.raises(SentclustError, match="rclass: it has 2 lines, not 3"):
        read_corpus([tmp_path / "s.mat"], ReadOptions())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hello\n", "rows columns nonzeros"),
        ("2 2 2\n1 1\n0 1\n", "line 3 has '0', but columns count from 1"),
        ("2 2 2\n1 1\n2 nan\n", "line 3 has 'nan'"),
        ("1 2 1\n1\n", "line 2 has a column without a value"),
        ("2 2\n1 1\n1\n", "line 3 does not have 2 values"),
        ("3 2 1\n1 1\n", "fewer than 3 rows"),
        ("1 2 2\n1 1\n2 1\n", "more than 1 rows"),
        ("1 2 2\n1 1\n", "1 entries, not 2"),
        ("2000000000 2 1\n1 1\n", "limit of 20,000,000 rows"),
        ("1 2000000000 1\n1 1\n", "limit of 5,000,000 columns"),
    ],
)
def test_rejects_invalid_matrices(read_file, content, message):
    with pytest.raises(SentclustError, match=message):
        read_file("a.mat", content)
