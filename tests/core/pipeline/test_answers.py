"""`learn_from`: what the core guarantees for any clusterer that takes known answers."""

import attrs
import numpy as np
import pytest

import sentclust
from sentclust import Answers, Clusterer, Clustering, SentclustError, UsageError

TEXTS = [f"{fruit} crate number {index}" for index in range(20) for fruit in ("apple", "pear")]
FRUITS = [text.split()[0] for text in TEXTS]


@attrs.frozen
class Memorizer(Clusterer):
    """Returns the known answers, and cluster 0 for every other row."""

    takes_answers = True

    def cluster(self, vectors, task):
        return Clustering(np.maximum(task.answers.labels, 0))

    def assign(self, vectors, state):
        return Clustering(np.zeros(len(vectors), int))


@attrs.frozen
class SampledMemorizer(Memorizer):
    """A `Memorizer` that is fitted on 6 rows."""

    sample = 6


def run_memorizer(answers, texts=TEXTS, **settings):
    return sentclust.run(texts, learn_from=answers, **{"cluster": Memorizer(), "k": 2} | settings)


def test_known_rows_keep_answers_and_name_clusters():
    assert run_memorizer(FRUITS).names == FRUITS


def test_memorized_answers_do_not_count_as_accuracy():
    result = run_memorizer(FRUITS, labels=FRUITS)
    assert result.cross_validation.accuracy == 0.5
    assert result.scores["accuracy"] == 0.5
    assert result.outcome.table[:2].tolist() == [[20, 20], [0, 0]]


def test_equal_texts_share_fold():
    document_ids = np.repeat(np.arange(10), 3)
    folds = Answers.from_labels(("a", "b"), document_ids % 2, document_ids).folds.reshape(10, 3)
    assert (folds == folds[:, :1]).all()
    assert sorted(folds[0::2, 0]) == sorted(folds[1::2, 0]) == [0, 1, 2, 3, 4]


def test_known_rows_join_fitted_sample():
    answers = [*FRUITS[:5], *[None] * 35]
    result = run_memorizer(answers, cluster=SampledMemorizer())
    assert set(range(5)) <= set(result.fit.rows)
    assert len(result.fit.rows) <= 11


def test_sample_stays_bounded_and_has_rare_answer_when_all_rows_are_known():
    answers = ["rare", *["common"] * 39]
    result = run_memorizer(answers, cluster=SampledMemorizer())
    assert result.names == answers
    assert 0 in result.fit.rows
    assert result.cross_validation.tested_count <= 8
    assert result.cross_validation.known_count == 40


def test_labels_never_reach_fit():
    seen = []

    @attrs.frozen
    class Recorder(Memorizer):
        def cluster(self, vectors, task):
            seen.append(task.answers)
            return Clustering(np.arange(len(vectors)) % 2)

    sentclust.run(TEXTS, labels=FRUITS, cluster=Recorder(), k=2)
    assert seen == [None]


def test_series_is_aligned_by_index():
    pandas = pytest.importorskip("pandas")
    assert run_memorizer(pandas.Series(FRUITS)[::-1], pandas.Series(TEXTS)).names == FRUITS


def test_missing_value_markers_are_unknown():
    result = run_memorizer(["apple", "pear", "", " ", "n/a", *[None] * 35])
    assert result.cross_validation.known_count == 2


def test_refuses_clusterer_without_declaration():
    with pytest.raises(UsageError, match=r"kmeans does not use --learn-from. These do: .*polarity"):
        sentclust.run(TEXTS, learn_from=FRUITS, cluster="kmeans", k=2)


def test_refuses_more_names_than_clusters():
    with pytest.raises(UsageError, match=r"-k 2 is too few for the 3 names"):
        run_memorizer(["plum", *FRUITS[1:]])


@pytest.mark.parametrize(
    ("answers", "settings", "message"),
    [
        (["pos", "neg"], {}, "2 learn_from answers for 3 documents"),
        ([None, "", None], {}, "every cell is empty"),
        (["pos", "neg", "sport"], {}, r"cannot read 'sport' .*--preset topics"),
        ([1, 9, 10], {}, "cannot read '10', '9'"),
        (["pos", 1, 5], {}, "Use one scale"),
        ([1, 1, None], {}, "could be star ratings or class codes"),
        ([1, 2, None], {}, "could be star ratings or class codes"),
        ([3, 3, None], {"k": 2}, "every answer is neutral"),
        ([None, None, "pos"], {}, "no row with an answer has a usable word"),
        ("stars", {}, "'stars' is not a column"),
        ("text", {}, "cannot be both --text and --learn-from"),
    ],
)
def test_refuses_unusable_answers(answers, settings, message):
    with pytest.raises(SentclustError, match=message):
        sentclust.run(["Great kettle", "Awful kettle", ""], learn_from=answers, **settings)
