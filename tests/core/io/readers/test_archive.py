"""Zip archives."""

from support.files import encode_zip


def test_reads_tables_and_skips_other_members(read_file):
    members = {
        "export/may.csv": "id,review\n1,so good\n",
        "export/june.jsonl": '{"review": "so bad"}',
        "export/products.csv": "id,description\n1,a blue steel kettle\n",
        "README.txt": "About this export",
        "__MACOSX/export/._may.csv": "\0",
    }
    corpus = read_file("a.zip", encode_zip(members))
    assert corpus.documents.to_list() == ["so bad", "so good"]
    assert "'README.txt', 'export/products.csv'" in corpus.warnings[0]


def test_reads_text_files_as_directory(read_file):
    corpus = read_file("a.zip", encode_zip({"all/neg/a.txt": "so\nbad", "all/pos/b.txt": "good"}))
    assert corpus.table.rows() == [("neg/a.txt", "neg", "so\nbad"), ("pos/b.txt", "pos", "good")]
    assert read_file("a.zip", encode_zip({"a.txt": "bad\ngood"})).documents.to_list() == [
        "bad",
        "good",
    ]


def test_skips_user_profiles_in_chat_export(read_file):
    members = {
        "users.json": '[{"profile": {"status_text": "in a long meeting"}}]',
        "feedback/may.json": '[{"text": "so good"}, {"text": "so bad"}]',
    }
    assert read_file("a.zip", encode_zip(members)).documents.to_list() == ["so good", "so bad"]
