"""The built-in word lists. The header of each data file gives its source."""

from functools import cache
from importlib.resources import files

from sentclust_plugins.common.text.spelling import normalize

NEGATION_PREFIX = "not_"
"""The prefix that the `negation` filter adds to a negated term."""

# Arabic writes these conjunctions as prefixes of the next word.
_ARABIC_AND = "و"
_ARABIC_SO = "ف"


@cache
def load_word_list(name: str) -> frozenset[str]:
    """Return the normalized terms of the file `{name}.txt`, in which `#` starts a comment line."""
    lines = (files(__name__) / f"{name}.txt").read_text("utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return frozenset(normalize("\n".join(words)).split())


@cache
def load_negators() -> frozenset[str]:
    """Return the English and Arabic terms that negate the words after them."""
    return _add_conjunction_forms(load_word_list("negators"))


@cache
def load_function_words() -> frozenset[str]:
    """Return the English and Arabic terms that carry no topic or opinion, without negators."""
    function_words = load_word_list("english") | _add_conjunction_forms(load_word_list("arabic"))
    return function_words - load_negators() - load_word_list("homographs")


@cache
def load_filler_words() -> frozenset[str]:
    """Return the English and Arabic terms that name no subject, such as `honestly` and negators."""
    fillers = load_word_list("fillers")
    prefixed_fillers = {_ARABIC_AND + word for word in fillers if not word.isascii()}
    return fillers | prefixed_fillers | load_negators()


def _add_conjunction_forms(words: frozenset[str]) -> frozenset[str]:
    """Return `words` plus each Arabic one with a conjunction prefix, except for homographs."""
    prefixed_words = {
        prefix + word
        for word in words
        if not word.isascii()
        for prefix in (_ARABIC_AND, _ARABIC_SO)
    }
    return words | (prefixed_words - load_word_list("homographs"))
