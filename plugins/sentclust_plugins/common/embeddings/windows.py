"""Splitting a text into windows that fit an encoder's input."""

import math
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust_plugins.common.embeddings.model_directory import TOKENIZER_FILE, ModelDirectory

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Longer windows cost more per token, and were no more accurate on the review corpora.
MAX_WINDOW_TOKENS = 256


@attrs.frozen
class Window:
    """One input of an encoder."""

    token_ids: list[int]
    """The window's tokens, with the special tokens and the prefix."""
    text: str
    """The part of the document that it covers, without the prefix."""


@attrs.frozen(eq=False)
class WindowSplitter:
    """An encoder's tokenizer, and the tokens that go before and after the text of each window."""

    tokenizer: Tokenizer
    directory: ModelDirectory
    prefix: str
    leading_ids: list[int]
    trailing_ids: list[int]

    @classmethod
    def from_directory(cls, directory: ModelDirectory, prefix: str) -> WindowSplitter:
        """Load the tokenizer in `directory`. Each window starts with `prefix`."""
        from tokenizers import Tokenizer

        try:
            tokenizer = Tokenizer.from_file(str(directory.path / TOKENIZER_FILE))
        except Exception as error:  # The library raises the base class.
            raise directory.build_error(f"its {TOKENIZER_FILE} is unreadable ({error})") from None
        tokenizer.no_truncation()
        tokenizer.no_padding()
        probe = tokenizer.encode("a")
        text_indices = np.flatnonzero(np.logical_not(probe.special_tokens_mask))
        cased_prefix = prefix.lower() if directory.lowercases_input else prefix
        prefix_ids = tokenizer.encode(cased_prefix, add_special_tokens=False).ids
        leading_ids = probe.ids[: text_indices[0]] + prefix_ids
        return cls(tokenizer, directory, prefix, leading_ids, probe.ids[text_indices[-1] + 1 :])

    def split_text(self, text: str, max_windows: int | None = None) -> list[Window]:
        """Split `text` into the fewest windows of equal size, truncating it to `max_windows`."""
        capacity = min(MAX_WINDOW_TOKENS, self.directory.max_sequence_length)
        capacity -= len(self.leading_ids) + len(self.trailing_ids)
        if capacity < 1:
            raise self.directory.build_error(f"the prefix {self.prefix!r} fills its whole window")
        if self.directory.lowercases_input:
            text = text.lower()
        if self.prefix:
            text = f" {text}"  # RoBERTa's tokens include the preceding space.
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        token_ids, offsets = encoding.ids, encoding.offsets
        if not token_ids:
            return [Window(self.leading_ids + self.trailing_ids, "")]
        if max(token_ids) >= self.directory.config.get("vocab_size", math.inf):
            raise self.directory.build_error(
                f"its {TOKENIZER_FILE} gives the token ID {max(token_ids)}, which has no embedding"
            )
        token_count = min(len(token_ids), capacity * (max_windows or len(token_ids)))
        windows = []
        for indices in np.array_split(np.arange(token_count), math.ceil(token_count / capacity)):
            first, last = indices[0], indices[-1]
            window_ids = self.leading_ids + token_ids[first : last + 1] + self.trailing_ids
            windows.append(Window(window_ids, text[offsets[first][0] : offsets[last][1]].strip()))
        return windows
