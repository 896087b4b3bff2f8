"""Windows, batching and the validation of an encoder's files."""

import json

import attrs
import numpy as np
import polars as pl
import pytest

from sentclust import SentclustError
from sentclust.runtime.threads import limit_threads
from sentclust_plugins.common.embeddings import embedder as embedder_module
from sentclust_plugins.common.embeddings import sentence_transformers_backend
from sentclust_plugins.common.embeddings.embedder import load_embedder
from sentclust_plugins.common.embeddings.model_directory import ModelDirectory
from sentclust_plugins.common.embeddings.windows import WindowSplitter


def embed_texts(directory, *texts, max_windows=None):
    # A copy, so that no vector is memoized.
    embedder = attrs.evolve(load_embedder(str(directory), "query:", cache=False))
    return embedder.embed(pl.Series(texts, dtype=pl.String), max_windows)


def split_token_ids(directory, text, prefix="query:"):
    embedder = load_embedder(str(directory), prefix)
    splitter = WindowSplitter.from_directory(embedder.directory, embedder.prefix)
    return [window.token_ids for window in splitter.split_text(text)]


def update_json(path, change):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(json.loads(path.read_text()) | change if path.exists() else change))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("good " * 8, [[1, 3, 4, *[6] * 8, 2]]),
        ("good " * 8 + "bad", [[1, 3, 4, *[6] * 5, 2], [1, 3, 4, 6, 6, 6, 7, 2]]),
        ("", [[1, 3, 4, 2]]),
    ],
)
def test_windows_have_equal_sizes_and_cover_text(encoder_directory, text, expected):
    assert split_token_ids(encoder_directory, text) == expected


def test_applies_e5_prefix_and_tokenizer_length_limit(encoder_directory):
    (encoder_directory / "tokenizer_config.json").write_text('{"model_max_length": 6}')
    directory = encoder_directory.rename(encoder_directory.with_name("E5-small"))
    expected = [[1, 3, 4, 6, 6, 2], [1, 3, 4, 7, 2]]
    assert split_token_ids(directory, "good good bad", "auto") == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("owner/e5-base@refs/pr/1", "query:"), ("owner/base@e5", ""), ("e5/base", "")],
)
def test_default_prompt_ignores_owner_and_revision(encoder_directory, name, expected):
    assert ModelDirectory(name, encoder_directory).default_prompt == expected


def test_memoizes_recent_vectors_without_disk_cache(encoder_directory, monkeypatch):
    encoded_texts = []
    split_text = WindowSplitter.split_text

    def record_text(splitter, text, max_windows):
        encoded_texts.append(text)
        return split_text(splitter, text, max_windows)

    monkeypatch.setattr(WindowSplitter, "split_text", record_text)
    monkeypatch.setattr(embedder_module, "_MAX_MEMOIZED_VECTORS", 3)
    embedder = load_embedder(str(encoder_directory), cache=False)
    first = embedder.embed(pl.Series(["bad", "good"]))
    second = embedder.embed(pl.Series(["good", "great", "bad"]))
    assert encoded_texts == ["bad", "good", "great"]
    assert np.array_equal(second[[2, 0]], first)
    embedder.embed(pl.Series(["awful"]))
    embedder.embed(pl.Series(["bad"]))
    assert encoded_texts[3:] == ["awful", "bad"]


def test_long_text_is_mean_of_windows(encoder_directory):
    first, last, both = embed_texts(
        encoder_directory, "good " * 8, "bad " * 8, "good " * 8 + "bad " * 8
    )
    assert first @ last < 0.99
    assert both == pytest.approx((first + last) / 2, abs=1e-6)


def test_max_windows_truncates_text_and_has_own_cache_key(encoder_directory):
    embedder = load_embedder(str(encoder_directory), "query:")
    texts = pl.Series(["good " * 8, "good " * 8 + "bad " * 8])
    first, untruncated = embedder.embed(texts)
    assert untruncated != pytest.approx(first, abs=1e-3)
    assert embedder.embed(texts, max_windows=1)[1] == pytest.approx(first, abs=1e-6)


def test_empty_input_gives_empty_matrix(encoder_directory):
    assert embed_texts(encoder_directory).shape == (0, 32)


def test_vector_is_independent_of_batch_row_order_and_thread_count(encoder_directory):
    texts = ["very good", "very bad", "the film was awful", "it is", "a"]
    with limit_threads(1):
        (single,) = embed_texts(encoder_directory, texts[0])
        forward = embed_texts(encoder_directory, *texts)
    with limit_threads(2):
        backward = embed_texts(encoder_directory, *reversed(texts))
    assert np.array_equal(forward, backward[::-1])
    assert forward[0] == pytest.approx(single, abs=1e-6)


@pytest.mark.parametrize(
    ("file_name", "change", "message"),
    [
        ("config.json", {"num_hidden_layers": 2}, "its files lack encoder.layer.1"),
        ("config.json", {"position_embedding_type": "relative_key"}, "relative_key positions"),
        (
            "config.json",
            {"model_type": "mpnet", "transformers_weights": "a.bin"},
            "config.json sets",
        ),
        ("config.json", {"vocab_size": 6}, "token ID 6, which has no embedding"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "its Dense layer"),
        ("modules.json", [{"type": "Pooling", "path": "other"}], "it has no 1_Pooling"),
        ("1_Pooling/config.json", {"pooling_mode_max_tokens": True}, "pooling mode max"),
        ("adapter_config.json", {}, "it has an adapter"),
    ],
)
def test_rejects_unsupported_encoder(encoder_directory, file_name, change, message):
    update_json(encoder_directory / file_name, change)
    with pytest.raises(SentclustError, match=message):
        embed_texts(encoder_directory, "good")


@pytest.mark.parametrize("file_name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_error_names_truncated_file(encoder_directory, file_name):
    path = encoder_directory / file_name
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(SentclustError, match=f"its {file_name} is"):
        embed_texts(encoder_directory, "good")


def test_other_architecture_names_missing_extra(encoder_directory, monkeypatch):
    monkeypatch.setattr(sentence_transformers_backend, "find_spec", lambda name: None)
    update_json(encoder_directory / "config.json", {"model_type": "mpnet"})
    with pytest.raises(SentclustError, match=r'pip install "\.\[sentence-transformers\]"'):
        embed_texts(encoder_directory, "good")


def test_ignores_custom_code_and_rejects_pickled_weights(encoder_directory):
    expected = embed_texts(encoder_directory, "good")
    (encoder_directory / "custom.py").write_text("raise RuntimeError('custom code ran')")
    update_json(encoder_directory / "config.json", {"auto_map": {"AutoModel": "custom.Model"}})
    assert np.array_equal(embed_texts(encoder_directory, "good"), expected)
    (encoder_directory / "model.safetensors").rename(encoder_directory / "pytorch_model.bin")
    with pytest.raises(SentclustError, match=r"it has no model\.safetensors"):
        embed_texts(encoder_directory, "good")
