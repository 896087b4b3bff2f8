"""A small random BERT encoder, built without PyTorch."""

import json

import numpy as np
import pytest

VOCABULARY = ["[UNK]", "[CLS]", "[SEP]", "query", ":", "a", "good", "bad", "great", "awful", "the"]
VOCABULARY += ["film", "was", "is", "very", "it", "جدا", "سيء"]
HIDDEN_SIZE, FEED_FORWARD_SIZE, POSITION_COUNT = 32, 64, 14


def write_tokenizer(directory):
    """Write a word-level tokenizer.json for `VOCABULARY` into `directory`."""
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    token_ids = {word: index for index, word in enumerate(VOCABULARY)}
    tokenizer = Tokenizer(models.WordLevel(token_ids, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_truncation(POSITION_COUNT - 2)
    tokenizer.save(str(directory / "tokenizer.json"))


def build_tiny_encoder(directory, seed=0):
    """Write a one-layer encoder with windows of 12 tokens into `directory`, and return it."""
    pytest.importorskip("ctranslate2")
    from safetensors.numpy import save_file

    directory.mkdir(parents=True, exist_ok=True)
    write_tokenizer(directory)
    config = {
        "model_type": "bert",
        "vocab_size": len(VOCABULARY),
        "hidden_size": HIDDEN_SIZE,
        "intermediate_size": FEED_FORWARD_SIZE,
        "max_position_embeddings": POSITION_COUNT,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    (directory / "config.json").write_text(json.dumps(config))
    shapes = {
        "embeddings.word_embeddings.weight": (len(VOCABULARY), HIDDEN_SIZE),
        "embeddings.position_embeddings.weight": (POSITION_COUNT, HIDDEN_SIZE),
        "embeddings.token_type_embeddings.weight": (2, HIDDEN_SIZE),
    }
    square = (HIDDEN_SIZE, HIDDEN_SIZE)
    layer_shapes = {
        "attention.self.query": square,
        "attention.self.key": square,
        "attention.self.value": square,
        "attention.output.dense": square,
        "attention.output.LayerNorm": (HIDDEN_SIZE,),
        "intermediate.dense": (FEED_FORWARD_SIZE, HIDDEN_SIZE),
        "output.dense": (HIDDEN_SIZE, FEED_FORWARD_SIZE),
        "output.LayerNorm": (HIDDEN_SIZE,),
    }
    module_shapes = {f"encoder.layer.0.{name}": shape for name, shape in layer_shapes.items()}
    for name, shape in (module_shapes | {"embeddings.LayerNorm": (HIDDEN_SIZE,)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    generator = np.random.default_rng(seed)
    tensors = {}
    for name, shape in shapes.items():
        mean = 1 if name.endswith("LayerNorm.weight") else 0
        tensors[name] = generator.normal(mean, 0.1, shape).astype(np.float32)
    save_file(tensors, directory / "model.safetensors", metadata={"format": "pt"})
    return directory
