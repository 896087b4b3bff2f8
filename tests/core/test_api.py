"""The Python interface and the scikit-learn estimators."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import sentclust
from sentclust import SentclustError, UsageError
from sentclust.sklearn import SentClust, Vectorizer


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        pl.Series,
        lambda texts: np.array(texts, object),
        lambda texts: pd.Series(texts, index=range(len(texts), 0, -1)),
        lambda texts: pd.Series(texts, dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
        lambda texts: [float("nan") if text is None else text for text in texts],
        lambda texts: [pd.NA if text is None else text for text in texts],
        lambda texts: pd.DataFrame({0: 7, "Review": texts, "on": pd.Timestamp("2020-01-01")}),
        lambda texts: pl.DataFrame({"id": range(len(texts)), "Review": texts}),
    ],
)
def test_every_container_gives_the_same_result(reviews, container):
    expected = [*sentclust.run(reviews).names, None]
    assert sentclust.run(container([*reviews, None])).names == expected


def test_a_result_keeps_the_columns_and_never_overwrites_one(reviews):
    frame = pl.DataFrame({"Cluster": "mine", "cluster_2": 1, "body": reviews})
    table = sentclust.run(frame).table
    assert table.columns == [*frame.columns, "cluster_3", "cluster_name", "cluster_score"]
    assert table.select(frame.columns).equals(frame)


def test_a_file_is_read_and_never_overwritten(sample_file):
    result = sentclust.run(sample_file, label="label")
    assert result.scores["polarity-accuracy"] > result.baselines["polarity-accuracy"]
    for write in (result.write, result.save, result.report):
        with pytest.raises(UsageError, match="is an input"):
            write(sample_file)


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ("great phone", {}, "give a list of strings"),
        ([], {}, "no documents"),
        (7, {}, "as a list"),
        ([["a", "b"], ["c"]], {}, "one string"),
        (zip("ab", "cd", strict=True), {}, "one string"),
        (np.array([["a", "b"], ["c", "d"]]), {}, "one string"),
        (["a", "b"], {"labels": [1]}, "1 labels for 2 documents"),
        (["a", "b"], {"label": pd.Series([1, 2])}, "as labels="),
        (["good", "bad"], {"topics": 2}, "leave --topics out"),
        (["a", "b"], {"wieght": "dph"}, "Did you mean weight"),
    ],
)
def test_rejects_invalid_calls(documents, options, message):
    with pytest.raises(SentclustError, match=message):
        sentclust.run(documents, **options)


def test_notebook_view_escapes_html():
    html = sentclust.run(["good <img src=x>", "bad & awful", "great"])._repr_html_()
    assert "negative" in html
    assert "<img" not in html


def test_estimator_matches_run(reviews):
    estimator = clone(SentClust(weight="dph", filter=["porter"], k=3))
    with pytest.raises(NotFittedError):
        estimator.predict(reviews)
    expected = sentclust.run(reviews, weight="dph", filter=["porter"], k=3).labels
    np.testing.assert_array_equal(estimator.fit_predict(reviews), expected)
    revived = pickle.loads(pickle.dumps(estimator))
    np.testing.assert_array_equal(revived.predict(reviews), estimator.predict(reviews))


def test_grid_search_over_the_estimator_and_the_vectorizer(sample_file):
    frame = pd.read_csv(sample_file)
    search = GridSearchCV(
        SentClust(), {"preset": ["plain", "sentiment"]}, cv=2, error_score="raise"
    )
    assert search.fit(frame.text, frame.label).best_params_ == {"preset": "sentiment"}
    assert 0 < search.best_estimator_.score(frame.text) <= 1

    pipeline = make_pipeline(Vectorizer(filter=["porter"]), LogisticRegression())
    search = GridSearchCV(
        pipeline, {"vectorizer__weight": ["bm25", "dph"]}, cv=2, error_score="raise"
    )
    assert search.fit(frame.text, frame.label).score(frame.text, frame.label) > 0.9


def test_the_vectorizer_weights_new_text_by_the_training_corpus():
    vectorizer = Vectorizer().fit(["cat dog", "cat", "cat", "eel"])
    row = vectorizer.transform(["dog dog yak"]).toarray()[0]
    assert dict(zip(vectorizer.get_feature_names_out(), row, strict=True)) == {
        "cat": 0,
        "dog": 4,
        "eel": 0,
    }


def test_dates_in_a_pandas_frame_stay_dates():
    when = pd.Series([pd.Timestamp("2020-01-02", tz="UTC"), pd.NaT])
    table = sentclust.run(pd.DataFrame({"text": ["good", "bad"], "when": when})).table
    assert table["when"].dt.day().to_list() == [2, None]


def test_examples_skip_duplicate_texts():
    others = ["a good kettle", "a nice toaster"]
    texts = ["excellent, wonderful, perfect"] * 80 + others + ["awful, terrible"] * 40
    result = sentclust.run(texts)
    rows = result.find_examples(result.labels[0], 3)
    assert rows[0] == 0 and {texts[row] for row in rows[1:]} == set(others)
