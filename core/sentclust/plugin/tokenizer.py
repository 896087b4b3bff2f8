"""The first stage: text to words."""

from typing import TYPE_CHECKING, ClassVar, Self

import attrs

from sentclust.data.tokens import Tokens
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Method

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen
class Tokenizer(Method):
    """Splits texts into words. Implement `split`, or `tokenize` to process all texts at once."""

    kind = "tokenizer"

    gives_tags: ClassVar[bool] = False

    def split(self, text: str) -> list[str]:
        """Return the words of `text`."""
        raise NotImplementedError("it has no `split` method")

    def tokenize(self, texts: pl.Series, tags: bool = False) -> Tokens:
        """Tokenize each of `texts` independently, with part-of-speech tags if `tags` is true."""
        return Tokens.from_lists(self.split(text) for text in texts)

    @classmethod
    @hookimpl
    def sentclust_tokenizer(cls) -> type[Self]:
        return cls
