"""Both backends against Sentence Transformers."""

import json

import polars as pl
import pytest

from sentclust_plugins.common.embeddings.embedder import load_embedder
from sentclust_plugins.common.embeddings.hub import DEFAULT_ENGLISH, DEFAULT_MULTILINGUAL
from support.tiny_encoder import VOCABULARY, write_tokenizer

sentence_transformers = pytest.importorskip("sentence_transformers")

TEXTS = ["very GOOD", "the film was awful", "a"]
POOLING_FILE, PROMPT_FILE = "1_Pooling/config.json", "config_sentence_transformers.json"
PROMPT = {PROMPT_FILE: {"prompts": {"q": "query: ", "d": "a "}, "default_prompt_name": "q"}}


def write_encoder(directory, model_type, overrides):
    """Write a random encoder, with each JSON file in `overrides` updated by its value."""
    import torch
    import transformers

    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(VOCABULARY),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=14,
        initializer_range=0.3,
        pad_token_id=len(VOCABULARY) - 1 if model_type == "bert" else 1,
        **{"hidden_dim" if model_type == "distilbert" else "intermediate_size": 64},
    )
    torch.manual_seed(0)
    # A checkpoint with a task head has prefixed tensor names.
    model = transformers.AutoModelForMaskedLM.from_config(config)
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.1)
    model.save_pretrained(directory)
    write_tokenizer(directory)
    # RoBERTa numbers only the positions that are not padding, so no input token may have that ID.
    tokenizer = json.loads((directory / "tokenizer.json").read_text(encoding="utf-8"))
    tokenizer["model"]["vocab"] |= {"[PAD]": 1, "[CLS]": tokenizer["model"]["vocab"].pop("it")}
    tokenizer["post_processor"]["cls"][1] = VOCABULARY.index("it")
    modules = [("", "Transformer"), ("1_Pooling", "Pooling")]
    files = {
        "tokenizer.json": tokenizer,
        "tokenizer_config.json": {
            "tokenizer_class": "TokenizersBackend",
            "pad_token": "[PAD]",
            "sep_token": "[SEP]",
        },
        "sentence_bert_config.json": {"max_seq_length": 12},
        POOLING_FILE: {"word_embedding_dimension": 32},
        "modules.json": [
            {"name": layer, "path": path, "type": f"sentence_transformers.models.{layer}"}
            for path, layer in modules
        ],
    }
    files |= {name: files.get(name, {}) | change for name, change in overrides.items()}
    (directory / "1_Pooling").mkdir()
    for name, content in files.items():
        (directory / name).write_text(json.dumps(content))


@pytest.mark.parametrize(
    ("model_type", "overrides"),
    [
        ("bert", {}),
        ("distilbert", {}),
        ("roberta", {}),
        ("xlm-roberta", {}),
        ("mpnet", {}),
        ("mpnet", PROMPT),
        ("bert", {POOLING_FILE: {"pooling_mode_cls_token": True}}),
        ("bert", {POOLING_FILE: {"pooling_mode": ["cls"]}}),
        ("bert", {"sentence_bert_config.json": {"do_lower_case": True}}),
        ("bert", {PROMPT_FILE: {"truncate_dim": 8}}),
        ("bert", PROMPT),
        ("bert", PROMPT | {POOLING_FILE: {"include_prompt": False}}),
    ],
)
def test_float32_matches_sentence_transformers(tmp_path, cache_directory, model_type, overrides):
    write_encoder(directory := tmp_path / "encoder", model_type, overrides)
    reference = sentence_transformers.SentenceTransformer(str(directory))
    expected = reference.encode(TEXTS, normalize_embeddings=True)
    assert load_embedder(str(directory)).embed(pl.Series(TEXTS)) == pytest.approx(
        expected, abs=1e-5
    )


def test_sentence_transformers_backend_reads_every_window(tmp_path, cache_directory):
    write_encoder(directory := tmp_path / "encoder", "mpnet", {})
    texts = pl.Series(["good " * 10, "bad " * 10, "good " * 10 + "bad " * 10])
    first, last, both = load_embedder(str(directory)).embed(texts)
    assert both == pytest.approx((first + last) / 2, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "prompt"), [(DEFAULT_ENGLISH, "query: "), (DEFAULT_MULTILINGUAL, "")]
)
def test_default_encoders_match_sentence_transformers(reviews, name, prompt):
    texts = [*reviews[::6], "ok", "!"]
    embedder = load_embedder(name, cache=False)
    reference = sentence_transformers.SentenceTransformer(str(embedder.directory.path))
    expected = reference.encode(texts, prompt=prompt, normalize_embeddings=True)
    cosines = (embedder.embed_unit(pl.Series(texts)) * expected).sum(axis=1)
    assert cosines.min() >= 0.995
