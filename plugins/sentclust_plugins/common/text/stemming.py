"""The English and Arabic stemmers.

Each public function maps a list of normalized terms to one stem per term, so it can be passed to
`Tokens.stem`. A compound term, such as `not_running shoes`, is stemmed word by word.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import filterfalse, islice

from sentclust_plugins.common.text.wordlists import (
    NEGATION_PREFIX,
    load_function_words,
    load_negators,
)

# The first code point after the Latin Extended-B block.
_LATIN_SCRIPT_END = "\u0250"

# The Arabic patterns run on all words at once, one per line. Lookaheads set minimum stem lengths.
_ARABIC_ARTICLES = re.compile(r"\n(?:(?:[وف]?(?:ب?ال|لل)|كال)(?=..))+")
_ARABIC_SUFFIXES = ("هما", "هم", "ها", "نا", "ا", "ان", "ات", "ون", "ين", "يه", "ه", "ي")
# Matches in reversed text, where the suffixes follow the line feed in the order of their removal.
_REVERSED_ARABIC_SUFFIXES = re.compile(
    r"\n(?=[اتمنهي])" + "".join(f"(?:{suffix[::-1]}(?=...))?" for suffix in _ARABIC_SUFFIXES)
)
# A و that starts the stem is removed too, so a word has one stem with and without the conjunction.
# The listed stems keep it, because they would collide with other words.
_ARABIC_WAW = "و(?!زير|زار|زراء|كال|كيل|لاي|جود|صول|سائل|سيل)(?=...)"
_ARABIC_CONJUNCTIONS = re.compile(rf"\n{_ARABIC_WAW}(?:{_ARABIC_WAW})?")


def stem_english(terms: list[str]) -> list[str]:
    """Return the Porter stem of each of `terms`. Terms in other scripts are unchanged."""
    return _stem_compound_terms(terms, _stem_english_words)


def stem_arabic(terms: list[str]) -> list[str]:
    """Return the light stem of each of `terms`. Terms in other scripts are unchanged.

    The `arabic-stem` filter documents the rules.
    """
    return _stem_compound_terms(terms, _stem_arabic_words)


def stem_terms(terms: list[str]) -> list[str]:
    """Return the stem of each of `terms`, by the stemmer of its script."""
    return stem_arabic(stem_english(terms))


def _stem_compound_terms(
    terms: list[str], stem_words: Callable[[list[str]], list[str]]
) -> list[str]:
    """Apply `stem_words` to each word of `terms`, preserving spaces and negation prefixes."""
    all_text = "".join(terms)
    if " " not in all_text and NEGATION_PREFIX not in all_text:
        return stem_words(terms)
    words = [word for term in terms for word in term.split(" ")]
    base_words = [word.removeprefix(NEGATION_PREFIX) for word in words]
    prefixed_stems = (
        word.removesuffix(base_word) + stem
        for word, base_word, stem in zip(words, base_words, stem_words(base_words), strict=True)
    )
    return [" ".join(islice(prefixed_stems, term.count(" ") + 1)) for term in terms]


def _stem_english_words(words: list[str]) -> list[str]:
    import Stemmer

    # The cache size is 0, because a vocabulary has each word once.
    stem_word = Stemmer.Stemmer("porter", 0).stemWord
    # The Porter stem of `s` is empty, so fall back to the word.
    return [(stem_word(word) or word) if word < _LATIN_SCRIPT_END else word for word in words]


def _stem_arabic_words(words: list[str]) -> list[str]:
    indices = [index for index, word in enumerate(words) if not word.isascii()]
    lines = "\n".join(["", *map(words.__getitem__, indices), ""])
    lines = _ARABIC_ARTICLES.sub("\n", lines)
    lines = _REVERSED_ARABIC_SUFFIXES.sub("\n", lines[::-1])[::-1]
    stems = _ARABIC_CONJUNCTIONS.sub("\n", lines).split("\n")[1:-1]
    protected_words = _load_protected_arabic_words()
    results = words.copy()
    for index, stem in zip(indices, stems, strict=True):
        if stem not in protected_words and words[index] not in protected_words:
            results[index] = stem
    return results


@cache
def _load_protected_arabic_words() -> frozenset[str]:
    """Return the words that are never stemmed, and that no other word is stemmed to."""
    return frozenset(filterfalse(str.isascii, load_function_words() | load_negators()))
