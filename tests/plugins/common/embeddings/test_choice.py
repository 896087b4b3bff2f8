"""The choice of an encoder, and the checks on the encoders that a saved model names."""

import json
import shutil

import attrs
import numpy as np
import polars as pl
import pytest

import sentclust
from sentclust import SentclustError
from sentclust.testing import check
from sentclust_plugins.common.embeddings.choice import needs_multilingual
from sentclust_plugins.weighting.encoder import Encoder
from support.paths import FIXTURES
from support.tiny_encoder import build_tiny_encoder

pytest.importorskip("ctranslate2")

TEXTS = ["very good", "very bad", "the film", "..."]
FORMAT_1_DIRECTORY = FIXTURES / "neural-model-format-1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ممتاز", True),
        ("iPhone 15 Pro Max ممتاز", True),
        ("We ate كنافة all week long there", False),
        *[(text, False) for text in ("Très good 👍", "", "ಠ_ಠ", "ok (ツ)", "π")],
    ],
)
def test_routes_text_by_script(text, expected):
    assert needs_multilingual(pl.Series([text])).tolist() == [expected]


def test_weighting_uses_one_encoder_per_corpus(encoder_directory):
    english = Encoder(english=str(encoder_directory), multilingual="/unused")
    result = sentclust.run(TEXTS, weight=english, k=2)
    assert result.fit.vectors.norms == pytest.approx([1, 1, 1])
    prediction = result.model.predict(["very good", "سيء جدا"])
    assert prediction.labels.tolist() == [result.labels[0], -1]
    assert any("fitted on English" in warning for warning in prediction.warnings)
    multilingual = Encoder(english="/unused", multilingual=str(encoder_directory))
    assert sentclust.run([*TEXTS, "سيء جدا"], weight=multilingual, k=2).labels[-1] >= 0


def test_weighting_passes_conformance_check(encoder_directory):
    check(Encoder(english=str(encoder_directory), multilingual=str(encoder_directory)))


def test_saved_model_rejects_replaced_encoder(encoder_directory, tmp_path):
    result = sentclust.run(TEXTS, weight=Encoder(english=str(encoder_directory)), k=2)
    result.model.save(model_path := tmp_path / "saved.model")
    # The replacement has the same file sizes and modification times as the original.
    replacement = build_tiny_encoder(tmp_path / "replacement", seed=1) / "model.safetensors"
    shutil.copystat(encoder_directory / "model.safetensors", replacement)
    shutil.copy2(replacement, encoder_directory)
    with pytest.raises(SentclustError, match="not the one that this model was fitted with"):
        sentclust.load(model_path).predict(TEXTS)
    build_tiny_encoder(encoder_directory)
    assert np.array_equal(sentclust.load(model_path).predict(TEXTS).labels, result.labels)


def test_records_unused_encoder_unless_pinned(encoder_directory):
    method = Encoder(english=str(encoder_directory))
    assert set(method.record_encoders([False])) == {"english_encoder"}
    method = attrs.evolve(method, multilingual=str(encoder_directory))
    assert set(method.record_encoders([False])) == {"english_encoder", "multilingual_encoder"}


@pytest.mark.parametrize("name", ["unknown/encoder", "intfloat/e5-small-v2@refs/pr/1"])
def test_saved_model_cannot_request_download(name):
    with pytest.raises(SentclustError, match="not on this machine"):
        Encoder(english=name).check_saved()


def test_load_rejects_model_whose_encoder_is_missing(encoder_directory, tmp_path):
    model = sentclust.run(TEXTS, weight=Encoder(english=str(encoder_directory)), k=2).model
    model.save(tmp_path / "saved.model")
    shutil.rmtree(encoder_directory)
    with pytest.raises(SentclustError, match="not on this machine"):
        sentclust.load(tmp_path / "saved.model")


@pytest.mark.parametrize("name", ["encoder-english", "encoder-multilingual", "sentiment-neural"])
def test_format_1_model_gives_stored_answers(name):
    """The models and their answers come from release 0.1.0, which ran PyTorch in float32."""
    stored = json.loads((FORMAT_1_DIRECTORY / "expected.json").read_text(encoding="utf-8"))
    prediction = sentclust.load(FORMAT_1_DIRECTORY / f"{name}.model").predict(stored["texts"])
    assert prediction.labels.tolist() == stored[name]["labels"]
    expected_scores = np.array(stored[name]["scores"], float)
    assert prediction.cluster_scores == pytest.approx(expected_scores, abs=0.005, nan_ok=True)
