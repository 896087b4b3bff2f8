"""Converting the safetensors weights of a BERT-family encoder to CTranslate2's format.

CTranslate2's own converter needs PyTorch and transformers. This one fills the same specification
from NumPy arrays.
"""

from pathlib import Path
from typing import Any

import attrs
import numpy as np

from sentclust import Floats
from sentclust_plugins.common.embeddings.model_directory import WEIGHTS_FILE, ModelDirectory


@attrs.frozen
class _Architecture:
    """The configuration keys and tensor names of one model type."""

    layer_count_key: str = "num_hidden_layers"
    head_count_key: str = "num_attention_heads"
    activation_key: str = "hidden_act"
    layer_prefix: str = "encoder.layer"
    query_key_value: tuple[str, ...] = (
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
    )
    attention_output: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    feed_forward_input: str = "intermediate.dense"
    feed_forward_output: str = "output.dense"
    feed_forward_norm: str = "output.LayerNorm"
    has_token_types: bool = True
    positions_follow_padding: bool = False
    """The first token has the position `pad_token_id + 1`, not 0."""


_ARCHITECTURES = {
    "bert": _Architecture(),
    "roberta": _Architecture(positions_follow_padding=True),
    "xlm-roberta": _Architecture(positions_follow_padding=True),
    "distilbert": _Architecture(
        layer_count_key="n_layers",
        head_count_key="n_heads",
        activation_key="activation",
        layer_prefix="transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        feed_forward_input="ffn.lin1",
        feed_forward_output="ffn.lin2",
        feed_forward_norm="output_layer_norm",
        has_token_types=False,
    ),
}
# Activation names in config.json, and the members of `ctranslate2.specs.Activation`.
_ACTIVATIONS = {"gelu": "GELU", "gelu_new": "GELUTanh", "relu": "RELU", "silu": "SWISH"}
# The encoders that run in 8-bit integers, because their vectors keep a cosine above 0.995 to those
# of float32. On reviews, tweets and banking queries the minimum was 0.998 for the default English
# encoder (listed here), but 0.987 for the multilingual one and 0.979 for all-MiniLM-L6-v2.
_INT8_FINGERPRINTS = {"54f5a9e0e990a69cb0a488e829cfbb9298efc257358a8fc67397ab367ca7933b"}


def can_convert(config: dict[str, Any]) -> bool:
    """Return whether `convert_model` supports the encoder whose config.json is `config`."""
    architecture = _ARCHITECTURES.get(config.get("model_type", ""))
    return (
        architecture is not None
        and config.get(architecture.activation_key, "gelu") in _ACTIVATIONS
        # NumPy has no bfloat16.
        and "bfloat16" not in (config.get("dtype"), config.get("torch_dtype"))
    )


def convert_model(directory: ModelDirectory, output_directory: Path) -> None:
    """Write the encoder in `directory` to `output_directory`, in CTranslate2's format."""
    try:
        spec = _build_spec(directory.config, _load_tensors(directory))
    except KeyError as error:
        raise directory.build_error(f"its files lack {error.args[0]}") from None
    spec.validate()
    uses_int8 = directory.fingerprint.hex() in _INT8_FINGERPRINTS
    spec.optimize(quantization="int8" if uses_int8 else "float32")
    spec.save(str(output_directory))


def _load_tensors(directory: ModelDirectory) -> dict[str, Floats]:
    """Return the float32 tensors, under the names that they have in a base model."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        stored_tensors = load_file(directory.path / WEIGHTS_FILE)
    except (SafetensorError, TypeError) as error:
        raise directory.build_error(f"its {WEIGHTS_FILE} is unreadable ({error})") from None
    # A checkpoint with a task head has a prefix, and older ones name a norm's tensors differently.
    prefix = directory.config["model_type"].removeprefix("xlm-") + "."
    tensors = {}
    for stored_name, tensor in stored_tensors.items():
        name = stored_name.removeprefix(prefix).replace(".gamma", ".weight")
        tensors[name.replace(".beta", ".bias")] = tensor.astype(np.float32, copy=False)
    return tensors


def _build_spec(config: dict[str, Any], tensors: dict[str, Floats]) -> Any:
    from ctranslate2 import specs

    architecture = _ARCHITECTURES[config["model_type"]]
    activation = _ACTIVATIONS[config.get(architecture.activation_key, "gelu")]
    encoder = specs.TransformerEncoderSpec(
        config[architecture.layer_count_key],
        config[architecture.head_count_key],
        pre_norm=False,
        activation=specs.Activation[activation],
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = tensors["embeddings.word_embeddings.weight"]
    positions = tensors["embeddings.position_embeddings.weight"]
    if architecture.positions_follow_padding:
        positions = positions[config.get("pad_token_id", 1) + 1 :]
    if architecture.has_token_types:  # Every token has type 0, so its embedding is a constant.
        positions = positions + tensors["embeddings.token_type_embeddings.weight"][0]
    encoder.position_encodings.encodings = positions
    _set_layer_norm(encoder.layernorm_embedding, tensors, "embeddings.LayerNorm")
    for index, layer in enumerate(encoder.layer):
        _set_layer(layer, tensors, architecture, f"{architecture.layer_prefix}.{index}.")

    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    # The specification requires a vocabulary, although the inputs are token IDs.
    spec.register_vocabulary([str(index) for index in range(spec.get_vocabulary_size())])
    return spec


def _set_layer(
    layer: Any, tensors: dict[str, Floats], architecture: _Architecture, prefix: str
) -> None:
    def set_linear(linear: Any, *names: str) -> None:
        linear.weight = np.concatenate([tensors[f"{prefix}{name}.weight"] for name in names])
        linear.bias = np.concatenate([tensors[f"{prefix}{name}.bias"] for name in names])

    set_linear(layer.self_attention.linear[0], *architecture.query_key_value)
    set_linear(layer.self_attention.linear[1], architecture.attention_output)
    _set_layer_norm(layer.self_attention.layer_norm, tensors, prefix + architecture.attention_norm)
    set_linear(layer.ffn.linear_0, architecture.feed_forward_input)
    set_linear(layer.ffn.linear_1, architecture.feed_forward_output)
    _set_layer_norm(layer.ffn.layer_norm, tensors, prefix + architecture.feed_forward_norm)


def _set_layer_norm(layer_norm: Any, tensors: dict[str, Floats], name: str) -> None:
    layer_norm.gamma = tensors[f"{name}.weight"]
    layer_norm.beta = tensors[f"{name}.bias"]
