"""`learn_from` with the `polarity` clusterers."""

import zipfile

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

import sentclust
from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid
from sentclust_plugins.clusterers.polarity.correction import Predictors
from sentclust_plugins.clusterers.polarity.logistic import fit_logistic
from support.tiny_encoder import build_tiny_encoder

PARTS = ["handle", "lid", "base", "cord", "switch", "spout", "filter", "body", "box", "plug"]
# The lexicon has neither adjective. The first 40 rows are known.
TEXTS = [
    f"{opening} {part} is {adjective}"
    for opening in ("The", "My", "This", "That")
    for part in PARTS
    for adjective in ("zorpy", "blicky")
]
SIDES = ["positive", "negative"] * 40
ANSWERS = [*SIDES[:40], *[None] * 40]


def draw_predictors(row_count=2000):
    """Return calibrated predictors without features, and their targets."""
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, row_count)
    return Predictors(logits, csr_array((row_count, 1))), rng.random(row_count) < compute_sigmoid(
        logits
    )


def mask_first_rows(mask, row_count):
    return mask & (np.cumsum(mask) <= row_count)


def test_logistic_regression_matches_scikit_learn():
    rng = np.random.default_rng(0)
    matrix, targets = rng.normal(size=(80, 5)), rng.random(80) < 0.5
    expected = LogisticRegression(fit_intercept=False, tol=1e-8).fit(matrix, targets).coef_[0]
    assert fit_logistic(csr_array(matrix), targets, np.zeros(80)) == pytest.approx(
        expected, abs=2e-3
    )


def test_correction_recovers_shifted_cut():
    calibrated, targets = draw_predictors()
    shifted, everything = (
        Predictors(calibrated.logits - 4, calibrated.features),
        np.ones(2000, bool),
    )
    weights = shifted.fit_correction(targets, mask_first_rows(everything, 100), everything)
    assert (shifted.apply_correction(weights) > 0).mean() == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("selection", ["mostly negative", "errors"])
def test_biased_selection_does_not_move_cut(selection):
    predictors, targets = draw_predictors()
    is_known = mask_first_rows(~targets, 190) | mask_first_rows(targets, 10)
    if selection == "errors":
        is_known = mask_first_rows((predictors.logits > 0) != targets, 200)
    weights = predictors.fit_correction(targets, is_known, np.ones(2000, bool))
    assert ((predictors.apply_correction(weights) > 0) == (predictors.logits > 0)).mean() > 0.94


@pytest.mark.parametrize("k", [2, 3])
def test_learns_words_and_saves_them(k, tmp_path):
    result = sentclust.run(TEXTS, learn_from=ANSWERS, k=k)
    assert result.names == SIDES
    result.save(tmp_path / "m.model")
    predicted = sentclust.load(tmp_path / "m.model").predict(TEXTS[40:])
    assert predicted.names == SIDES[40:]
    assert predicted.cluster_scores == pytest.approx(result.cluster_scores[40:])


def test_learns_neutral_words():
    texts = [
        *TEXTS,
        *(f"{first} {part} is good enough" for first in ("The", "My") for part in PARTS),
    ]
    answers = [*[5, 1] * 20, *[None] * 40, *[3] * 10, *[None] * 10]
    assert sentclust.run(texts, learn_from=answers).names == [*SIDES, *["neutral"] * 20]


def test_non_answer_stays_neutral():
    texts, answers = [*TEXTS, *["No comment"] * 11], [*ANSWERS, *["positive"] * 10, None]
    assert sentclust.run(texts, learn_from=answers).names[-2:] == ["positive", "neutral"]


def test_neural_preset_learns_words(tmp_path):
    pytest.importorskip("ctranslate2")
    directory = str(build_tiny_encoder(tmp_path))
    cluster = {"name": "polarity-neural", "english": directory, "multilingual": directory}
    result = sentclust.run(
        TEXTS, learn_from=ANSWERS, preset="sentiment-neural", cluster=cluster, k=2
    )
    assert result.names == SIDES
    assert result.model.predict(TEXTS).names == SIDES


def test_saved_model_has_no_word_of_single_document(tmp_path):
    texts, answers = [*TEXTS, "My lid is zorpy, said Quuxton"], [*ANSWERS, "positive"]
    sentclust.run(texts, learn_from=answers).save(tmp_path / "m.model")
    with zipfile.ZipFile(tmp_path / "m.model") as archive:
        content = b"".join(map(archive.read, archive.namelist())).lower()
    assert b"zorp" in content
    assert b"quuxton" not in content


def test_lifts_refusal_to_locate_cut():
    symptoms = ["pain", "nausea", "headache", "rash", "dizziness"]
    times = {"evening": "positive", "morning": "negative"}
    texts = [
        f"Day {day}: {s} in the {time}" for day in range(6) for s in symptoms for time in times
    ]
    with pytest.raises(sentclust.SentclustError, match="--learn-from"):
        sentclust.run(texts)
    expected = [*times.values()] * 30
    assert sentclust.run(texts, learn_from=[*expected[:40], *[None] * 20], k=2).names == expected


def test_row_order_changes_nothing_with_conflicting_answers():
    texts = [*TEXTS, *TEXTS[:10] * 2]
    answers = [*ANSWERS, *["negative"] * 10, *[None] * 10]
    forward = sentclust.run(texts, learn_from=answers, jobs=1)
    backward = sentclust.run(texts[::-1], learn_from=answers[::-1], jobs=2)
    assert forward.names[80:90] == ["negative"] * 10
    assert forward.cluster_scores.tolist() == backward.cluster_scores[::-1].tolist()
    assert forward.cross_validation == backward.cross_validation


@pytest.mark.parametrize("known_count", [1, 20])
def test_answers_of_one_side_change_no_other_row(reviews, known_count):
    answers = [*["neg"] * known_count, *[None] * (60 - known_count)]
    result = sentclust.run(reviews, learn_from=answers)
    assert result.names == ["negative"] * known_count + sentclust.run(reviews).names[known_count:]
    assert any("both a negative and a positive" in warning for warning in result.warnings)


def test_single_row_keeps_answer():
    result = sentclust.run(["Great kettle"], learn_from=["neg"])
    assert (result.names, result.cross_validation.accuracy) == (["negative"], 0)


@pytest.mark.parametrize(("k", "expected"), [(2, "negative"), (3, "neutral")])
def test_three_stars_are_neutral_unless_side_is_forced(k, expected):
    texts = ["Great, I love it", "Terrible, useless", "Awful, a waste of money", ""]
    result = sentclust.run(texts, learn_from=[5, 1, 3, 4], k=k)
    assert result.names == ["positive", "negative", expected, "positive"]
    assert any("3-star" in warning for warning in result.warnings) == (k == 2)


def test_second_grouping_ignores_answers():
    result = sentclust.run(TEXTS, learn_from=ANSWERS, topics=2)
    assert result.names == SIDES
    assert result.topics.cross_validation is None
    assert not {"positive", "negative"} & set(result.topics.names)
