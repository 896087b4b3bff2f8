"""The encoder parameters that neural methods share, and the choice of an encoder for a text."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import Bools, Extra, Method, SentclustError, State, param
from sentclust_plugins.common.embeddings.embedder import AUTO_PREFIX, Embedder, load_embedder
from sentclust_plugins.common.embeddings.hub import (
    DEFAULT_ENGLISH,
    DEFAULT_MULTILINGUAL,
    find_cached_model,
    is_pinned_model,
    resolve_model_directory,
)

if TYPE_CHECKING:
    import polars as pl

_NON_LATIN_LETTER = r"[\p{L}--\p{Latin}\p{Common}]"


@attrs.frozen(slots=False)  # A class cannot have two bases with slots.
class UsesEncoders(Method):
    """The parameters of a method that reads text with sentence encoders."""

    english: str = param(
        DEFAULT_ENGLISH, "The English encoder: a directory, a hub name or name@revision."
    )
    multilingual: str = param(
        DEFAULT_MULTILINGUAL, "The encoder for Arabic and other scripts, named in the same way."
    )
    english_prefix: str = param(
        AUTO_PREFIX, "Words before each text; auto is the encoder's own prompt."
    )
    multilingual_prefix: str = param(AUTO_PREFIX, "The same for the multilingual encoder.")
    cache: bool = param(True, "Keep the encoded texts on disk for the next run.")

    needs_text = True
    extra = Extra("ctranslate2", "neural")

    def check_saved(self) -> None:
        """Raise `SentclustError` if a model file would trigger a download of its own choice."""
        for parameter, name in (("english", self.english), ("multilingual", self.multilingual)):
            if not is_pinned_model(name) and not find_cached_model(name):
                raise SentclustError(
                    f"The model names the encoder {name!r}, which is not on this machine. If it "
                    "is a directory, put it at that path. If it is a hub model that you trust, "
                    f"download it by giving {parameter}={name} to one `sentclust run`."
                )

    def get_embedder(self, multilingual: bool, state: State | None = None) -> Embedder:
        """Return the multilingual embedder if `multilingual` is true, or else the English one.

        Raise `SentclustError` if `state` has the fingerprint of a different encoder.
        """
        name = self.multilingual if multilingual else self.english
        prefix = self.multilingual_prefix if multilingual else self.english_prefix
        embedder = load_embedder(name, prefix, self.cache)
        recorded = (state or {}).get(_get_state_key(multilingual))
        if recorded is not None and recorded.tobytes() != embedder.directory.fingerprint:
            raise SentclustError(
                f"The encoder {name!r} is not the one that this model was fitted with: its "
                f"fingerprint is {embedder.directory.fingerprint[:6].hex()}, and the model expects "
                f"{recorded.tobytes()[:6].hex()}. Restore the original encoder in "
                f"{embedder.directory.path}, or fit the model again."
            )
        return embedder

    def record_encoders(self, used: Iterable[bool]) -> State:
        """Return the fingerprints that `get_embedder` checks, to be added to a method's state.

        `used` has the `multilingual` value of each encoder that the fit used. An unused encoder is
        recorded too if it is on this machine and is not pinned, because `predict` may use it.
        """
        used_values = set(used)
        state: State = {}
        for multilingual, name in ((False, self.english), (True, self.multilingual)):
            if multilingual in used_values or (
                not is_pinned_model(name) and find_cached_model(name)
            ):
                fingerprint = resolve_model_directory(name).fingerprint
                state[_get_state_key(multilingual)] = np.array(list(fingerprint), np.uint8)
        return state


def needs_multilingual(texts: pl.Series) -> Bools:
    """Return a mask of the `texts` with at least a fifth of their letters in non-Latin scripts."""
    non_latin_count = texts.str.count_matches(_NON_LATIN_LETTER)
    letter_count = texts.str.count_matches(r"\p{L}")
    # A single letter is more likely part of an emoticon or a formula than a word.
    has_non_latin_word = texts.str.contains(_NON_LATIN_LETTER + "{2}")
    return (has_non_latin_word & (non_latin_count * 5 >= letter_count)).to_numpy()


def _get_state_key(multilingual: bool) -> str:
    return "multilingual_encoder" if multilingual else "english_encoder"
