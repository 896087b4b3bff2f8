"""An encoder's files, interpreted as Sentence Transformers interprets them.

A saved model may name any encoder, so only the files in `MODEL_FILES` are downloaded. None of them
can hold code.
"""

import hashlib
import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from sentclust import SentclustError
from sentclust_plugins.common.disk_cache import DiskCache, hash_file_metadata

WEIGHTS_FILE = "model.safetensors"
CONFIG_FILE = "config.json"
TOKENIZER_FILE = "tokenizer.json"
MODULES_FILE = "modules.json"
_POOLING_FILE = "1_Pooling/config.json"
_INPUT_CONFIG_FILE = "sentence_bert_config.json"
_TOKENIZER_CONFIG_FILE = "tokenizer_config.json"
PROMPT_CONFIG_FILE = "config_sentence_transformers.json"
REQUIRED_FILES = (CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE)
MODEL_FILES = (
    *REQUIRED_FILES,
    _INPUT_CONFIG_FILE,
    _POOLING_FILE,
    _TOKENIZER_CONFIG_FILE,
    PROMPT_CONFIG_FILE,
    MODULES_FILE,
)


@attrs.frozen
class ModelDirectory:
    """The encoder called `name`, stored at `path` in the layout of Sentence Transformers."""

    name: str
    path: Path

    def __attrs_post_init__(self) -> None:
        for file_name in REQUIRED_FILES:
            if not (self.path / file_name).is_file():
                raise self.build_error(f"it has no {file_name}")

    def build_error(self, reason: str) -> SentclustError:
        """Return the error for an encoder that cannot be used because of `reason`."""
        return SentclustError(
            f"Cannot use the encoder {self.name!r}: {reason}. Give a sentence encoder with "
            f"{', '.join(REQUIRED_FILES)}."
        )

    def list_files(self) -> list[Path]:
        """Return the paths of the `MODEL_FILES` that exist."""
        return [path for name in MODEL_FILES if (path := self.path / name).is_file()]

    @cached_property
    def fingerprint(self) -> bytes:
        """The SHA-256 of the files' names and contents, which is the same on every machine."""
        files = self.list_files()
        names = [file.relative_to(self.path).as_posix() for file in files]
        # The weights have hundreds of megabytes, so they are hashed again only if a file changes.
        cache = DiskCache("fingerprint", hash_file_metadata(files), enabled=True)
        digests = cache.get_or_compute(names, self._hash_files, chunk_characters=1000)
        return hashlib.sha256("\n".join(names).encode() + b"".join(digests)).digest()

    @cached_property
    def config(self) -> dict[str, Any]:
        """The contents of config.json."""
        return dict(self._read_json(CONFIG_FILE))

    @cached_property
    def dimension(self) -> int:
        """The length of the vectors: the hidden size, or `truncate_dim` if that is smaller."""
        hidden_size = self.config.get("hidden_size") or self.config.get("dim")
        if not hidden_size:
            raise self.build_error(f"its {CONFIG_FILE} has no hidden_size")
        truncated_size = self._read_json(PROMPT_CONFIG_FILE).get("truncate_dim")
        return int(min(hidden_size, truncated_size or hidden_size))

    @cached_property
    def max_sequence_length(self) -> int:
        """The maximum number of tokens in one input, special tokens included."""
        # RoBERTa reserves its first two positions.
        position_count = self.config.get("max_position_embeddings", 514) - 2
        limit = (
            self._read_json(_INPUT_CONFIG_FILE).get("max_seq_length")
            or self._read_json(_TOKENIZER_CONFIG_FILE).get("model_max_length")
            or position_count
        )
        return int(min(limit, position_count))

    @cached_property
    def lowercases_input(self) -> bool:
        """Whether text is lowercased before tokenization."""
        return bool(self._read_json(_INPUT_CONFIG_FILE).get("do_lower_case"))

    @cached_property
    def default_prompt(self) -> str:
        """The prefix that the encoder expects. E5 models state theirs only in the model card."""
        prompt_config = self._read_json(PROMPT_CONFIG_FILE)
        if prompt_name := prompt_config.get("default_prompt_name"):
            return str(prompt_config["prompts"][prompt_name]).strip()
        # A revision may contain slashes, as `refs/pr/1` does, and a directory's path may contain @.
        is_directory = Path(self.name).expanduser().is_dir()
        base_name = Path(self.name if is_directory else self.name.partition("@")[0]).name
        return "query:" if "e5" in re.split(r"[\W_]", base_name.lower()) else ""

    @cached_property
    def pools_prompt(self) -> bool:
        """Whether the prefix's tokens count in the pooled vector."""
        return bool(self._read_json(_POOLING_FILE).get("include_prompt", True))

    @cached_property
    def pooling_mode(self) -> str:
        """The pooling mode, such as `mean` or `cls`. Several modes are joined by `+`."""
        pooling = self._read_json(_POOLING_FILE)
        flagged_modes = [
            key.removeprefix("pooling_mode_").removesuffix("_tokens").removesuffix("_token")
            for key, enabled in pooling.items()
            if key.startswith("pooling_mode_") and enabled
        ]
        modes = pooling.get("pooling_mode") or flagged_modes or "mean"
        return modes if isinstance(modes, str) else "+".join(modes)

    def check_supported(self) -> None:
        """Raise `SentclustError` if the encoder needs layers or files that are not loaded."""
        layers = {module["type"].rpartition(".")[2] for module in self._read_json(MODULES_FILE)}
        if unknown_layers := layers - {"Transformer", "Pooling", "Normalize"}:
            raise self.build_error(f"its {min(unknown_layers)} layer is not supported")
        if "Pooling" in layers and not self._read_json(_POOLING_FILE):
            raise self.build_error(f"it has no {_POOLING_FILE}")
        if self.pooling_mode not in ("mean", "cls"):
            raise self.build_error(f"its pooling mode {self.pooling_mode} is not supported")
        if (position_type := self.config.get("position_embedding_type", "absolute")) != "absolute":
            raise self.build_error(f"its {position_type} positions are not supported")
        if (self.path / "adapter_config.json").exists():
            raise self.build_error("it has an adapter, which must be merged first")

    def _hash_files(self, names: list[str]) -> list[bytes]:
        digests = []
        for name in names:
            with (self.path / name).open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").digest())
        return digests

    def _read_json(self, name: str) -> Any:
        path = self.path / name
        try:
            return json.loads(path.read_bytes()) if path.is_file() else {}
        except ValueError as error:
            raise self.build_error(f"its {name} is not JSON ({error})") from None
