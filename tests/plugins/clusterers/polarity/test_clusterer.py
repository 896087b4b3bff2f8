"""The `polarity` clusterer, through the `sentiment` preset."""

import base64

import numpy as np
import pytest

import sentclust
from sentclust import SentclustError, UsageError
from sentclust_plugins.clusterers.polarity import user_words
from support.sentiment import (
    NEGATIVE_REVIEWS,
    POSITIVE_REVIEWS,
    REVIEWS,
    classify_texts,
    get_cluster_names,
)

NEUTRAL_TEXTS = [
    *("The box holds two cables.", "It is okay.", "No comment", "n/a.", "Nothing to add", "no"),
    *("Where is the invoice?", "Is it any good?", "I have not opened it yet.", "لا تعليق"),
    *("I rang customer service to update my card.", "Please add a night mode", "Friendlier staff"),
    *("Is the lid easy to clean?", "متى يفتح الفرع؟"),
]
FACTS = [f"The train leaves from platform {number} on Tuesday." for number in range(12)]


def test_labels_and_keywords_in_two_languages():
    result = sentclust.run(REVIEWS * 2)
    assert [name.text for name in result.model.names] == ["negative", "positive", "neutral"]
    assert result.labels.tolist() == ([1] * 5 + [0] * 5) * 2
    assert ((result.cluster_scores > 0.5) == result.labels).all()
    negative, positive, _ = result.model.names
    assert {"waste of money", "not good", "does not work"} <= set(map(str.lower, negative.keywords))
    assert {"great", "ممتازة"} <= set(map(str.lower, positive.keywords))
    assert {"dirty", "😡", "doesn't work"} <= set(negative.evidence)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["good", "bad", "good"], ["positive", "negative", "positive"]),
        (["I love it"], ["positive"]),
        (["Awful"], ["negative"]),
        (["It is 30 cm long."], ["neutral"]),
        (["ok"] * 5, ["neutral"] * 5),
    ],
)
def test_tiny_corpus(texts, expected):
    assert classify_texts(texts) == expected


def test_one_sided_corpus_is_not_split():
    assert set(classify_texts(POSITIVE_REVIEWS)) == {"positive"}
    assert set(classify_texts(NEGATIVE_REVIEWS)) == {"negative"}
    assert set(classify_texts(["Excellent!!"] * 300 + ["good", "nice one"] * 50)) == {"positive"}


def test_finds_one_negative_among_positives():
    texts = [f"{text} {index}" for index in range(150) for text in POSITIVE_REVIEWS]
    assert classify_texts([*texts, "bad"]) == ["positive"] * len(texts) + ["negative"]


@pytest.mark.parametrize("reviews", [POSITIVE_REVIEWS, NEGATIVE_REVIEWS])
def test_rows_without_opinion_ignore_the_corpus(reviews):
    texts = NEUTRAL_TEXTS + [f"{text} {index}" for index in range(60) for text in reviews]
    count = len(NEUTRAL_TEXTS)
    assert classify_texts(texts)[:count] == ["neutral"] * count
    forced = sentclust.run(texts, k=2)
    assert set(forced.labels[:count]) <= {0, 1}
    assert forced.cluster_scores[:count] == pytest.approx(0.5, abs=0.1501)


def test_rows_without_known_words_are_unassigned():
    assert classify_texts([*REVIEWS, "", "...", "qzxv wkjq"])[-3:] == [None] * 3


@pytest.mark.parametrize(
    "row",
    [
        "Un film terrible, je le recommande et je l'adore",
        *("Sehr schlecht", "Отличный товар", "这个产品很好", "बहुत अच्छा उत्पाद"),
        pytest.param(base64.b64encode(np.random.default_rng(0).bytes(30_000)).decode(), id="image"),
    ],
)
def test_unreadable_row_alone_is_unassigned(row):
    result = sentclust.run([*REVIEWS, row])
    assert result.labels.tolist() == [1] * 5 + [0] * 5 + [-1]
    assert any("language" in warning for warning in result.warnings)
    assert result.model.predict([*REVIEWS, row]).labels.tolist() == result.labels.tolist()


def test_foreign_name_does_not_hide_an_opinion():
    texts = [*REVIEWS, "Loved 東京駅前店", "Los Angeles: awful"]
    assert classify_texts(texts)[-2:] == ["positive", "negative"]


@pytest.mark.parametrize("text", ["وهي هنا", "هاي الطاولة", "اين الفرع", "برأيي الفرع برا"])
def test_arabic_words_that_look_persian_are_not_foreign(reviews, text):
    assert not sentclust.run([*reviews, text]).warnings


@pytest.mark.parametrize(
    "texts",
    [
        ["Excellent produit, je recommande", "Service horrible et en retard"],
        ["Un hotel terrible, no lo recomiendo", "La comida es genial"],
        ["Het hotel is perfect en de kamer ook", "Dit is niet goed"],
        ["این هتل خیلی عالی بود", "کیفیت با قیمت آن مناسب است"],
        ["Отличный товар 👍", "Ужасно 😡", "Очень плохо"],
        ["Excelente producto", "Horrible, no funciona", "Me encanta"],
        ["很好的产品", "太差了"],
    ],
)
def test_run_and_predict_refuse_a_third_language(texts):
    with pytest.raises(SentclustError, match=r"English or Arabic.*--preset topics"):
        sentclust.run(texts)
    with pytest.raises(SentclustError, match=r"English or Arabic.*--preset topics"):
        sentclust.run(REVIEWS).model.predict(texts * 5)


def test_factual_corpus_is_neutral_with_a_warning():
    for assignment in (sentclust.run(FACTS), sentclust.run(REVIEWS).model.predict(FACTS)):
        assert set(get_cluster_names(assignment)) == {"neutral"}
        assert any("--preset topics" in warning for warning in assignment.warnings)


def test_factual_corpus_is_refused_when_sides_are_forced():
    with pytest.raises(SentclustError, match=r"no opinion.*--preset topics"):
        sentclust.run(FACTS, k=2)
    with pytest.raises(SentclustError, match=r"no opinion.*--preset topics"):
        sentclust.run(REVIEWS, k=2).model.predict(FACTS)
    assert len(
        sentclust.run(FACTS, k=2, cluster="polarity:min-opinion=0", preset="sentiment").labels
    )


def test_refuses_afflictions_without_verdicts():
    symptoms = ["pain", "nausea", "headache", "rash", "dizziness"]
    texts = [f"Day {day}: {symptom} in the morning" for day in range(6) for symptom in symptoms]
    with pytest.raises(SentclustError, match=r"locate the cut.*--learn-from.*sentiment-neural"):
        sentclust.run(texts)


def test_subject_words_do_not_count_as_complaints():
    subjects = ["migraine and nausea", "pain and dizziness", "rash and headache"]
    verdicts = {"highly recommend": "positive", "waste of money": "negative"}
    texts = [
        f"I have {subject}. Pack {index}: {verdict}"
        for index in range(30)
        for subject in subjects
        for verdict in verdicts
    ]
    mild_positive = "Migraine, nausea, rash, dizziness. Nice box."
    assert classify_texts([*texts, mild_positive]) == [*verdicts.values()] * 90 + ["positive"]
    assert classify_texts([*REVIEWS, mild_positive])[-1] == "negative"


def test_corpus_teaches_words_that_the_lexicon_lacks():
    rng = np.random.default_rng(0)

    def generate_reviews(verdicts, jargon):
        return [f"the {rng.choice(jargon)} is {rng.choice(verdicts)} {i}" for i in range(300)]

    texts = generate_reviews(["great", "lovely"], ["zorp", "blick"])
    texts += generate_reviews(["bad", "awful"], ["krell"])
    assert classify_texts([*texts, "the zorp", "the krell"], k=2)[-2:] == ["positive", "negative"]


def test_no_weight_is_learned_for_a_word_of_one_document(reviews):
    texts = [*reviews, "Great service from Zanzibarbara"]
    assert "zanzibarbara" not in sentclust.run(texts).model.vectorizer.terms
    model = sentclust.run(texts, preset="sentiment", filter="none").model
    terms, ignored = model.vectorizer.terms, model.state["ignored_terms"]
    assert ignored.tolist() == np.flatnonzero(model.vectorizer.statistics.df < 2).tolist()
    assert "zanzibarbara" in terms[ignored]
    assert len(model.state["weights"]) == len(terms) - len(ignored) + len(model.state["runs"])


def test_user_words_overrule_the_lexicon_and_are_saved(tmp_path):
    texts = [*REVIEWS, "this track is filthy", "the seam is a bit puckered", "on the wonk"]
    words = {"positive": ["Filthy"], "negative": ["puckered", "on the wonk"]}
    assert classify_texts(texts)[10] == "negative"
    result = sentclust.run(texts, words=words)
    assert result.labels[10:].tolist() == [1, 0, 0]
    result.save(tmp_path / "model")
    predicted = sentclust.load(tmp_path / "model").predict(["filthy", "not filthy", "puckered"])
    assert predicted.labels.tolist() == [1, 0, 0]


def test_model_keeps_the_lexicon_that_it_was_fitted_with(tmp_path, monkeypatch):
    original = sentclust.run(REVIEWS)
    original.save(tmp_path / "model")
    later_table = user_words.read_default_table() + b"great\t-5\t1\nlovely\t-5\t1\n"
    monkeypatch.setattr(user_words, "read_default_table", lambda: later_table)
    assert classify_texts(REVIEWS)[0] == "negative"
    assert sentclust.load(tmp_path / "model").predict(REVIEWS).table.equals(original.table)


@pytest.mark.parametrize(
    "words", [{"battery": ["charge"]}, {"positive": ["thin"], "negative": ["Thin"]}]
)
def test_rejects_invalid_user_words(words):
    with pytest.raises(UsageError, match="--words"):
        sentclust.run(REVIEWS, preset="sentiment", words=words)


def test_predict_accepts_slightly_fewer_opinions_than_a_model_near_the_minimum():
    def build_texts(filler_count):
        return [
            f"I think it is {word} {'and this ' * filler_count}"
            for word in ("excellent", "terrible")
        ] * 200

    near_model = sentclust.run(build_texts(28), k=2).model  # 1.64 opinions per 100 words.
    assert set(near_model.predict(build_texts(33)).labels) == {0, 1}  # 1.41.
    far_model = sentclust.run(build_texts(1), k=2).model
    for model, filler_count in ((near_model, 45), (far_model, 33)):
        with pytest.raises(sentclust.SentclustError, match="next to no opinion"):
            model.predict(build_texts(filler_count))
