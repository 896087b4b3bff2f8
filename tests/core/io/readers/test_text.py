"""Plain text files and directories."""

from sentclust.io.inputs import read_corpus
from sentclust.io.options import ReadOptions


def test_reads_one_document_per_line(read_file):
    corpus = read_file("a.txt", 'text\r\n"Good", he said\r\rbad\x0cstill\n\n')
    assert corpus.documents.to_list() == ["text", '"Good", he said', "", "bad\x0cstill"]
    assert read_file("a.txt", "id\ttext\n1\tok\n".encode("utf-16")).table.rows() == [("1", "ok")]
    assert "--delimiter" in read_file("a.txt", "good\t1\nbad\t0\nfine\t1\n").warnings[0]


def test_reads_directory_recursively(tmp_path):
    files = {
        "neg/deep/b.TXT": "سيء جدا".encode("utf-16"),
        "pos/a.txt": b"good\nphone",
        "pos/empty.txt": b"",
        "top.txt": b"fine",
        "pos/.a.txt": b"hidden",
        ".git/c.txt": b"hidden",
        "photo.png": b"",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (tmp_path / "pos" / "loop").symlink_to(tmp_path)
    corpus = read_corpus([tmp_path], ReadOptions(label="folder"))
    assert corpus.table["file"].to_list() == list(files)[:4]
    assert corpus.documents.to_list() == ["سيء جدا", "good\nphone", "", "fine"]
    assert corpus.labels.to_list() == ["neg", "pos", "pos", None]
    assert "skipped 1 " in corpus.warnings[0]
