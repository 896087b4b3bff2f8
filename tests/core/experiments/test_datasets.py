"""Reading, sampling, joining and hashing the data sets of a grid."""

import polars as pl
import pytest

from sentclust import SentclustError
from sentclust.experiments.config import GridConfig
from sentclust.experiments.datasets import DatasetConfig, hash_corpus
from support.grids import generate_reviews, write_csv
from support.paths import ROOT

CONFIGS = ROOT / "contrib" / "experiments"


def read_dataset(directory, **table):
    return DatasetConfig.from_entry(
        "one", {"path": "one.csv", "label": "label"} | table, directory
    ).read()


def test_dataset_accepts_input_options_of_run(tmp_path):
    rows = [("جيد جدا", "pos"), ("سيء", "neg")]
    write_csv(tmp_path / "one.csv", rows)
    write_csv(tmp_path / "odd.csv", [("A title",), *rows], None, "cp1256", delimiter="|")
    options = {"encoding": "windows-1256", "delimiter": "|", "no-header": True, "skip-rows": 1}
    odd = read_dataset(tmp_path, path="odd.csv", text=1, label=2, **options)
    assert hash_corpus(odd) == hash_corpus(read_dataset(tmp_path))
    assert len(read_dataset(tmp_path, path=["one.csv", "one.csv"])) == 4


def test_sample_takes_first_rows_of_each_class(tmp_path):
    write_csv(tmp_path / "one.csv", rows := generate_reviews())
    sampled = read_dataset(tmp_path, sample={"POS": 1, "neg": 2})
    assert list(zip(sampled.documents, sampled.labels, strict=True)) == [rows[n] for n in (0, 1, 3)]
    with pytest.raises(SentclustError, match=r"asks for 21 .* there are 20"):
        read_dataset(tmp_path, sample={"neg": 21})


def test_shrink_sample_keeps_class_proportions_and_warns(tmp_path):
    write_csv(tmp_path / "one.csv", generate_reviews())
    corpus = read_dataset(tmp_path, sample={"pos": 1600, "neg": 400}, shrink_sample=True)
    assert dict(corpus.labels.value_counts().rows()) == {"pos": 40, "neg": 10}
    assert "asks for 1,600 documents of the class 'pos', and there are 40" in corpus.warnings[0]
    with pytest.raises(SentclustError, match="there are 0"):
        read_dataset(tmp_path, sample={"pos": 5, "neutral": 5}, shrink_sample=True)


def test_hash_depends_on_texts_labels_and_boundaries(tmp_path):
    hashes = set()
    for rows in (["ab", "c"], "pq"), (["a", "bc"], "pq"), (["ab", "c"], "qp"), (["ab", "d"], "pq"):
        write_csv(tmp_path / "one.csv", zip(*rows, strict=True))
        hashes.add(hash_corpus(read_dataset(tmp_path)))
    assert len(hashes) == 4


def test_join_spans_size_range_within_classes_without_reusing_text(tmp_path):
    rows = [(f"{label}{n} " + "كلمة " * 20, label) for n in range(1500) for label in "ab"]
    write_csv(tmp_path / "one.csv", rows)
    joined = read_dataset(tmp_path, join={"min_kb": 1, "max_kb": 48})
    table = pl.DataFrame({"text": joined.documents, "label": joined.labels})
    a, b = (part["text"].str.len_bytes().to_list() for part in table.partition_by("label"))
    assert a == b
    assert 980 < min(a) <= 1000 and 47_980 < max(a) <= 48_000
    markers = [(w, label) for text, label in table.rows() for w in text.split() if w != "كلمة"]
    assert len(set(markers)) == len(markers) and all(word[0] == label for word, label in markers)


def test_joined_news_spans_size_range_of_paper(shared):
    corpus = (
        GridConfig.read(CONFIGS / "omar2020.toml", shared / "data").datasets["sanad-joined"].read()
    )
    sizes = corpus.documents.str.len_bytes()
    assert (round(sizes.min() / 1000), round(sizes.max() / 1000)) == (1, 480)
    assert corpus.labels.n_unique() == 7
