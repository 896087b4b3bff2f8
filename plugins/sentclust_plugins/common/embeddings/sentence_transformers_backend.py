"""Running an encoder that `conversion` does not support, such as MPNet, on PyTorch."""

from importlib.util import find_spec
from typing import Any

import attrs
import numpy as np

from sentclust import Floats, SentclustError, get_thread_count
from sentclust_plugins.common.embeddings.model_directory import CONFIG_FILE, ModelDirectory
from sentclust_plugins.common.embeddings.windows import Window
from sentclust_plugins.common.torch_threads import limit_torch_threads

# With these keys in config.json, transformers would load other weight files or download kernels.
_UNSAFE_CONFIG_KEYS = {
    "transformers_weights",
    "quantization_config",
    "attn_implementation",
    "_attn_implementation",
}


@attrs.frozen(eq=False)
class SentenceTransformersBackend:
    """A loaded `SentenceTransformer`, and the prompt that precedes each window."""

    model: Any
    prompt: str

    @classmethod
    def from_directory(cls, directory: ModelDirectory, prefix: str) -> SentenceTransformersBackend:
        """Load the encoder in `directory`, without its own code or pickled weights."""
        if unsafe_keys := _UNSAFE_CONFIG_KEYS & directory.config.keys():
            raise directory.build_error(f"its {CONFIG_FILE} sets {min(unsafe_keys)}")
        if find_spec("sentence_transformers") is None:
            raise SentclustError(
                f"The encoder {directory.name!r} (model_type "
                f"{directory.config.get('model_type')!r}) needs the extra 'sentence-transformers'. "
                'In the sentclust directory, run: pip install ".[sentence-transformers]"'
            )
        import transformers
        from sentence_transformers import SentenceTransformer

        transformers.logging.disable_progress_bar()
        try:
            model = SentenceTransformer(
                str(directory.path),
                trust_remote_code=False,
                local_files_only=True,
                model_kwargs={"use_safetensors": True, "dtype": "float32"},
            )
        except Exception as error:  # Three libraries, with no common base class.
            reason = str(error).partition("\n")[0]
            raise directory.build_error(f"Sentence Transformers refused it ({reason})") from None
        return cls(model, f"{prefix} " if prefix else "")

    def encode_windows(self, windows: list[Window]) -> Floats:
        """Return the pooled vector of each of `windows`, with shape (len(windows), dimension)."""
        texts = [window.text for window in windows]
        with limit_torch_threads(get_thread_count()):
            return np.asarray(self.model.encode(texts, prompt=self.prompt, show_progress_bar=False))
