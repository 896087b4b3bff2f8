"""Documents that decline to give an opinion: `No comment`, `n/a`, `لا يوجد`."""

from functools import cache
from pathlib import Path

from sentclust import Bools, Tokens
from sentclust_plugins.common.lexicon.matches import count_words


@cache
def _load_non_answers() -> tuple[frozenset[str], frozenset[str]]:
    """Return the listed non-answers, and their words."""
    lines = Path(__file__).with_name("non_answers.txt").read_text("utf-8").splitlines()
    return frozenset(lines[1:]), frozenset(" ".join(lines[1:]).split())


def mask_non_answers(tokens: Tokens) -> Bools:
    """Return a mask of the documents of `tokens` whose whole text is a listed non-answer."""
    non_answers, words = _load_non_answers()
    mask: Bools = count_words(tokens, tokens.match_vocabulary(words)) == tokens.lengths
    if mask.any():
        mask[mask] = [" ".join(words) in non_answers for words in tokens.select(mask).to_lists()]
    return mask
