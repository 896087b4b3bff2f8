"""Running an encoder on CTranslate2, from a converted copy in the cache directory.

A batch holds only windows of one length, so there is no padding, and it runs on one thread. A
window's vector is therefore independent of the other windows and of the thread count.
"""

import os
from collections import defaultdict
from itertools import batched
from typing import Any

import attrs
import numpy as np

from sentclust import Floats, parallel_map
from sentclust_plugins.common.embeddings.converted_models import open_converted_model
from sentclust_plugins.common.embeddings.model_directory import ModelDirectory
from sentclust_plugins.common.embeddings.windows import Window

_BATCH_TOKENS = 512  # Larger batches were no faster on a CPU.


@attrs.frozen(eq=False)
class CTranslate2Backend:
    """A loaded `ctranslate2.Encoder`, and the token positions that are averaged into a vector."""

    encoder: Any
    pooled_positions: slice
    dimension: int

    @classmethod
    def from_directory(cls, directory: ModelDirectory, first_pooled: int) -> CTranslate2Backend:
        """Load the encoder in `directory`. Pooling starts at the token index `first_pooled`."""
        import ctranslate2

        with open_converted_model(directory) as path:
            # Replicas share the weights. `parallel_map` decides how many of them are busy.
            encoder = ctranslate2.Encoder(
                str(path), inter_threads=os.process_cpu_count() or 1, intra_threads=1
            )
        stop = first_pooled + 1 if directory.pooling_mode == "cls" else None
        return cls(encoder, slice(first_pooled, stop), directory.dimension)

    def encode_windows(self, windows: list[Window]) -> Floats:
        """Return the pooled vector of each of `windows`, with shape (len(windows), dimension)."""
        vectors = np.empty((len(windows), self.dimension), np.float32)

        def encode_batch(indices: list[int]) -> None:
            output = self.encoder.forward_batch([windows[index].token_ids for index in indices])
            hidden_states = np.asarray(output.last_hidden_state)
            vectors[indices] = hidden_states[:, self.pooled_positions, : self.dimension].mean(1)

        parallel_map(encode_batch, _batch_by_length(windows))
        return vectors


def _batch_by_length(windows: list[Window]) -> list[list[int]]:
    """Return batches of indices into `windows`, longest first so that threads finish together."""
    indices_by_length = defaultdict(list)
    for index, window in enumerate(windows):
        indices_by_length[len(window.token_ids)].append(index)
    return [
        list(batch)
        for length, indices in sorted(indices_by_length.items(), reverse=True)
        for batch in batched(indices, max(_BATCH_TOKENS // length, 1), strict=False)
    ]
