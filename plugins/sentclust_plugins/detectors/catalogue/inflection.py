"""Looking up the words of a vocabulary in a word list, in any inflected form."""

from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from itertools import repeat

import numpy as np

from sentclust import Bools, Ints, Tokens, find_term_indices
from sentclust_plugins.common.lexicon.clitics import find_base_form, mask_arabic_words

_VOWELS = "aeiou"
_CLITIC_LETTERS = "وفبلكاهيتنم"
_MIN_VERB_LENGTH = 4
"""Shorter stems give unrelated words with a suffix: `fee` and `feed`, `car` and `caring`."""


def generate_plurals(word: str) -> Iterator[str]:
    """Yield the regular plural of the English `word`."""
    if word.endswith("y") and word[-2:-1] not in _VOWELS:
        yield word[:-1] + "ies"
    elif word.endswith(("s", "x", "z", "ch", "sh")):
        yield word + "es"
    else:
        yield word + "s"
        if word.endswith("o"):
            yield word + "es"


def generate_suffixed_forms(word: str) -> Iterator[str]:
    """Yield the participles, comparatives and adverb that the English `word` might have."""
    stems = [word.removesuffix("e")] if len(word) >= _MIN_VERB_LENGTH else []
    if len(word) > 2 and word[-1] not in _VOWELS + "swxy" and word[-2] in _VOWELS:
        stems.append(word + word[-1])
    if len(word) > 2 and word.endswith("y"):
        stems.append(word[:-1] + "i")
    for stem in stems:
        yield from (stem + "ed", stem + "ing", stem + "er", stem + "est", stem + "ly")


@lru_cache(maxsize=1 << 14)  # A run builds several matchers over much the same words.
def _list_forms(word: str, has_suffixes: bool) -> tuple[str, ...]:
    return (*generate_plurals(word), *(generate_suffixed_forms(word) if has_suffixes else ()))


def _generate_arabic_forms(words: Mapping[str, int]) -> dict[str, int]:
    """Return the Arabic `words` with their ids, and the sound plurals of the feminine ones."""
    arabic = {text: word for text, word in words.items() if not text.isascii()}
    feminine = (text for text in arabic if len(text) > 3 and text.endswith("ه"))
    return {text[:-1] + "ات": arabic[text] for text in feminine} | arabic


class WordIndex:
    """Maps the forms of `words` to their ids, which are above 0.

    A word also has its English plural, or its Arabic clitics. Those in `inflected_words` also have
    `-ed`, `-ing`, `-er`, `-est` and `-ly`.
    """

    def __init__(self, words: Mapping[str, int], inflected_words: Container[str]) -> None:
        import polars as pl

        forms = {
            form: word
            for text, word in words.items()
            if len(text) > 2 and text.isascii()
            for form in _list_forms(text, text in inflected_words)
        }
        texts = list(forms | dict(words))
        self._texts = pl.Series(texts, dtype=pl.String)
        # The last column is for the index -1.
        self._ids = np.array(
            [[*map(table.get, texts, repeat(0)), 0] for table in (forms, words)], np.int32
        )
        self._arabic_forms = _generate_arabic_forms(words)

    def look_up_vocabulary(self, tokens: Tokens) -> tuple[Ints, Ints]:
        """Return each vocabulary word's id as an inflected form, and as an exact form; or 0."""
        base, exact = self._ids.take(find_term_indices(tokens.vocabulary, self._texts), axis=1)
        for index in self._find_arabic_candidates(tokens, exact == 0).tolist():
            found = find_base_form(tokens.vocabulary_list[index], self._arabic_forms)
            if found and not found[1]:
                base[index] = self._arabic_forms[found[0]]
        return base, exact

    def _find_arabic_candidates(self, tokens: Tokens, mask: Bools) -> Ints:
        """Return the vocabulary words in `mask` that may be a known word with clitics.

        Such a word equals the known word once both lose every letter that a clitic could have.
        """
        indices = np.flatnonzero(mask & mask_arabic_words(tokens))
        if not len(indices) or not self._arabic_forms:
            return indices[:0]
        cores = list({word.strip(_CLITIC_LETTERS) for word in self._arabic_forms})
        stripped = tokens.vocabulary.gather(indices).str.strip_chars(_CLITIC_LETTERS)
        return np.asarray(indices[stripped.is_in(cores).to_numpy()])
