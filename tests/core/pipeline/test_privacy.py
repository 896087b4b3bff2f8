"""What a saved model and the shareable outputs hold of a model-written file with personal data."""

import io
import json
import re
import zipfile

import numpy as np
import polars as pl
import pytest

import sentclust
from sentclust_plugins.common.lexicon.lexicon import read_default_table
from support.paths import FIXTURES

PERSONAL_DATA = FIXTURES / "personal_data.csv"
IDENTIFIERS = [
    "07700900123",
    "4111111111111111",
    "123-45-6789",
    "0501234567",
    "jane.roe",
    "Hunter2Secret",
    "@example",
]
SINGLE_USE_WORDS = ["roequist", "zabrowski", "hunter2", "password", "horribl", "smell"]
DEFAULT_SETTINGS = [{}, {"k": 2}, {"preset": "topics", "k": 2}, {"topics": 2}, {"aspects": "auto"}]


def read_model_text(path):
    """Return the text in the model file at `path`, in lower case, but for the shipped lexicon."""
    parts = []
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            content = archive.read(name).replace(read_default_table(), b"")
            if name.endswith("lexicon.npy"):
                assert len(content) <= 128, "only the .npy header may remain"
                continue
            if name.endswith(".npy"):
                array = np.load(io.BytesIO(content))
                if array.dtype.kind == "U":
                    content = " ".join(array.ravel()).encode()
                elif array.dtype.kind == "S" or array.dtype == np.uint8:
                    content = array.tobytes()
                else:
                    continue
            parts.append(content.decode(errors="replace"))
    return "\n".join(parts).lower()


def assert_prediction_repeats(result, path, documents):
    prediction = sentclust.load(path).predict(documents)
    assert prediction.names == result.names
    np.testing.assert_allclose(prediction.cluster_scores, result.cluster_scores, atol=1e-5)


@pytest.mark.parametrize("settings", DEFAULT_SETTINGS, ids=str)
def test_default_model_holds_no_single_use_word(tmp_path, settings):
    result = sentclust.run(PERSONAL_DATA, **settings)
    result.save(path := tmp_path / "model")
    text = read_model_text(path)
    assert "servic" in text
    assert [word for word in IDENTIFIERS + SINGLE_USE_WORDS if word in text] == []
    assert_prediction_repeats(result, path, PERSONAL_DATA)


@pytest.mark.parametrize(
    "settings",
    [*DEFAULT_SETTINGS, {"preset": "plain"}, {"preset": "plain", "name": "features"}],
    ids=str,
)
def test_no_model_holds_fragments_of_repeated_numbers(tmp_path, reviews, settings):
    secrets = "card 4929 8317 6654 7723, phone ٠٥٥٩٨٧٦٥٤٣ or 07700900123, bob_zed@mailhost.example"
    documents = [*reviews, *(f"{review} {secrets} model zq7310" for review in reviews[:20])]
    result = sentclust.run(documents, **settings)
    result.save(path := tmp_path / "model")
    text = read_model_text(path)
    assert "zq7310" in text
    assert (
        re.findall(r"\b(?:4929|8317|6654|7723)\b|5598765|٥٥٩٨٧٦٥|7700900|bob_|mailhost", text) == []
    )
    assert sentclust.load(path).predict(documents).names == result.names


def test_saves_sentiment_model_with_no_shared_word(tmp_path):
    documents = ["Wonderful", "Terrible rubbish"]
    result = sentclust.run(documents)
    result.save(path := tmp_path / "model")
    assert result.names == ["positive", "negative"]
    assert re.findall("wonder|terribl|rubbish", read_model_text(path)) == []
    assert_prediction_repeats(result, path, documents)


@pytest.mark.parametrize("flags", [["--aspects", "auto"], ["--topics", "2"]])
def test_masks_report_and_json_but_not_rows(tmp_path, cli, flags):
    report, rows = tmp_path / "report.html", tmp_path / "rows.csv"
    outputs = ["--json", "--report", str(report), "-o", str(rows)]
    summary = json.loads(cli("run", PERSONAL_DATA, *flags, *outputs).stdout)
    summary = json.dumps(summary | {"seconds": 0})
    shared_text = summary + report.read_text("utf-8")
    assert "call me on ••••••••••• or mail" in shared_text
    assert [secret for secret in IDENTIFIERS if secret in shared_text] == []
    assert pl.read_csv(rows)["review"].equals(pl.read_csv(PERSONAL_DATA)["review"])


def test_no_redact_keeps_personal_data(tmp_path, cli):
    path, report = tmp_path / "reviews.txt", tmp_path / "report.html"
    path.write_text("Awful rude staff, call 07700900123\nGreat staff, I love it\n")
    for redact_flags, expected in (([], False), (["--no-redact"], True)):
        completed = cli("run", path, "--report", report, *redact_flags)
        assert completed.returncode == 0
        assert ("07700900123" in completed.stdout) == expected
        assert ("07700900123" in report.read_text("utf-8")) == expected


def test_masks_before_cutting_excerpt():
    documents = ["Awful card 4111 1111 1111 1111", "Great card"]
    assert sentclust.run(documents).get_excerpt(0, 17) == "Awful card •••••…"
    assert sentclust.run(documents, redact=False).get_excerpt(0, 17) == "Awful card 4111…"


def test_masks_notebook_view_and_prediction_report(tmp_path):
    result = sentclust.run(["Awful staff, call 07700900123", "Great staff"])
    assert "call •••••••••••" in result._repr_html_()
    for redact in (True, False):
        result.model.predict(["Rude, call 07700900456"], redact=redact).report(tmp_path / "r.html")
        assert ("07700900456" in (tmp_path / "r.html").read_text("utf-8")) != redact


SMALL_CORPUS = [
    "The parcel arrived late, says Roequist",
    "A late parcel and a rude courier",
    "The courier lost the parcel",
    "The battery and the screen failed for Zabrowski",
    "The battery drains overnight",
    "A dim screen",
]


@pytest.mark.parametrize("k", [2, "auto"])
def test_small_topic_model_holds_no_single_use_word(tmp_path, k):
    result = sentclust.run(SMALL_CORPUS, preset="topics", k=k)
    result.save(path := tmp_path / "model")
    assert not re.search("roequist|zabrowski|overnight", read_model_text(path))
    assert result.labels[0] == result.labels[2] != result.labels[3]
    assert_prediction_repeats(result, path, SMALL_CORPUS)


@pytest.mark.parametrize(
    ("texts", "k"),
    [(["good", "bad", "good"], 2), (["red apple", "green apple", "fast car", "old car"], 3)],
)
def test_small_corpus_keeps_single_use_words_that_k_requires(texts, k):
    labels = sentclust.run(texts, preset="topics", k=k).labels
    assert set(labels) == set(range(k))


@pytest.mark.parametrize("settings", [{"preset": "topics", "k": 3}, {"topics": 3}], ids=str)
def test_saved_model_omits_single_use_words_that_k_required(tmp_path, settings):
    texts = ["parcel for Roequist", "parcel from Zabrowski", "Hunter2Secret"]
    sentclust.run(texts, **settings).save(path := tmp_path / "model")
    assert not re.search("roequist|zabrowski|hunter", read_model_text(path))
    model = sentclust.load(path)
    labels = (model.topics or model).predict(["a parcel", "Roequist", "0 1 2 3"]).labels
    assert (labels >= 0).tolist() == [True, False, False]
