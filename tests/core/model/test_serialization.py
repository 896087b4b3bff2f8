"""Saved models: what they hold, and what happens to damaged and hostile ones."""

import io
import json
import zipfile
from pathlib import Path

import attrs
import numpy as np
import polars as pl
import pytest

import sentclust
from sentclust import SentclustError
from sentclust.model.serialization import MODEL_FORMAT
from support.paths import FIXTURES


@pytest.fixture
def saved(reviews, tmp_path):
    sentclust.run(reviews, weight="bm25").save(tmp_path / "model")
    return tmp_path / "model"


def rewrite_archive(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)


def patch_manifest(**changes):
    return lambda content: json.dumps(json.loads(content) | changes)


@pytest.mark.parametrize("settings", [{}, {"k": 3}, {"preset": "topics"}, {"topics": 3}])
def test_predict_repeats_run_alone_and_in_a_batch(reviews, tmp_path, settings):
    result = sentclust.run(reviews, **settings)
    result.save(tmp_path / "model")
    model = sentclust.load(tmp_path / "model")
    assert model.pipeline == result.pipeline
    assert model.names == result.model.names
    assert model.predict(reviews).table.equals(result.table)
    for row in range(0, len(reviews), 7):
        assert model.predict([reviews[row]]).table.row(0) == result.table.row(row)


@pytest.mark.parametrize("preset", ["sentiment", "topics", "plain"])
def test_a_row_with_no_known_word_gets_no_cluster(reviews, preset):
    model = sentclust.run(reviews, preset=preset).model
    assert model.predict(["zzxqy wwvvk", "", reviews[0]]).names[:2] == [None, None]
    assert model.predict([""]).labels.tolist() == [-1]


def test_warns_about_nearest_centroid_fallback(reviews):
    assignment = sentclust.run(reviews, cluster="upgma").model.predict(reviews)
    assert "nearest centroid" in assignment.warnings[0]


def test_the_file_has_every_parameter_and_nothing_per_document(saved, reviews, tmp_path):
    with zipfile.ZipFile(saved) as archive:
        assert json.loads(archive.read("model.json"))["pipeline"]["weight"] == "bm25:k1=1.2,b=0.75"
    sentclust.run(reviews * 3).save(saved)
    with zipfile.ZipFile(saved) as archive:
        arrays = [np.load(archive.open(n)) for n in archive.namelist() if n.endswith(".npy")]
    assert all(3 * len(reviews) not in array.shape for array in arrays)


@pytest.mark.parametrize("name", ["sentiment", "topics", "plain"])
def test_format_1_still_opens(name):
    expected = json.loads((FIXTURES / "model-format-1" / "expected.json").read_text("utf-8"))
    model = sentclust.load(FIXTURES / "model-format-1" / f"{name}.model")
    assert model.predict(expected["texts"]).names == expected[name]


def test_format_2_still_opens():
    directory = FIXTURES / "model-format-2"
    expected = json.loads((directory / "expected.json").read_text("utf-8"))
    model = sentclust.load(directory / "sentiment.model")
    assignment = model.predict(expected["reviews"])
    assert assignment.names == expected["sentiment"]
    assert assignment.topics.names == expected["review_topics"]
    mentions = assignment.mentions["row", "aspect", "sentiment"].rows()
    assert list(map(list, mentions)) == expected["mentions"]
    assert model.baseline.document_count == 48
    topics = sentclust.load(directory / "topics.model").predict(expected["news"])
    assert topics.names == expected["topics"]


def test_any_truncation_is_a_clear_error(saved):
    content = saved.read_bytes()
    for size in range(0, len(content), len(content) // 20):
        saved.write_bytes(content[:size])
        with pytest.raises(SentclustError, match="truncated or damaged"):
            sentclust.load(saved)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": MODEL_FORMAT + 1}, f"format {MODEL_FORMAT + 1}.*Upgrade"),
        ({"numbers": [0, 7]}, "damaged"),
        ({"pipeline": []}, "damaged"),
        ({"names": None}, "damaged"),
        ({"names": [], "numbers": []}, "damaged"),
        ({"n_docs": 0}, "damaged"),
    ],
)
def test_rejects_invalid_manifest(saved, changes, message):
    rewrite_archive(saved, "model.json", patch_manifest(**changes))
    with pytest.raises(SentclustError, match=message):
        sentclust.load(saved)


def test_a_pickle_is_never_loaded(saved, tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    np.save(buffer := io.BytesIO(), np.array([Payload()]), allow_pickle=True)
    rewrite_archive(saved, "cluster/centroids.npy", lambda _: buffer.getvalue())
    with pytest.raises(SentclustError, match="damaged"):
        sentclust.load(saved)
    assert not (tmp_path / "touched").exists()


def test_rejects_model_over_size_limit(saved, monkeypatch):
    rewrite_archive(saved, "df.npy", lambda _: bytes(3_000_000))
    monkeypatch.setattr("sentclust.model.archive.MAX_MODEL_BYTES", 2_000_000)
    with pytest.raises(SentclustError, match="3 MB, over the limit of 2 MB"):
        sentclust.load(saved)


def test_rejects_member_with_false_size(saved):
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("model.json", "{}")
    with pytest.raises(SentclustError, match="unsupported compression"):
        sentclust.load(saved)


def test_terms_round_trip_any_characters(saved):
    model = sentclust.load(saved)
    odd = pl.Series(["a\nb", "100%", "%0A", "", *model.vectorizer.terms[4:]])
    attrs.evolve(model, vectorizer=attrs.evolve(model.vectorizer, terms=odd)).save(saved)
    assert sentclust.load(saved).vectorizer.terms.equals(odd)


def test_predict_reads_the_columns_that_the_model_was_fitted_on(reviews, tmp_path):
    frame = pl.DataFrame({"title": reviews[::-1], "body": reviews})
    result = sentclust.run(frame, text=["title", "body"])
    result.save(tmp_path / "model")
    model = sentclust.load(tmp_path / "model")
    assert model.predict(frame).table.equals(result.table)
    assert "fitted on 'title', 'body' joined" in model.predict(frame.select("body")).warnings[0]


def test_a_model_refuses_another_kind_of_input(saved, tmp_path):
    (tmp_path / "a.mat").write_text("3 2 3\n1 1\n2 1\n1 2\n")
    (tmp_path / "b.mat").write_text("1 5 1\n1 1\n")
    (tmp_path / "c.mat").write_text("1 2 1\n1 1\n")
    (tmp_path / "c.mat.clabel").write_text("cat\ndog\n")
    model = sentclust.run(tmp_path / "a.mat").model
    assert model.predict(tmp_path / "a.mat").labels.tolist() == [0, 1, 0]
    for wrong, documents, message in [
        (model, tmp_path / "b.mat", "2 columns, and this has 5"),
        (model, tmp_path / "c.mat", "shares no column name"),
        (model, ["text"], "not text"),
        (sentclust.load(saved), tmp_path / "a.mat", "not a matrix"),
    ]:
        with pytest.raises(SentclustError, match=message):
            wrong.predict(documents)
