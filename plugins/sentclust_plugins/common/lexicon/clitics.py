"""Finding an Arabic word's base form under its clitics and endings."""

from collections.abc import Container
from functools import lru_cache

from sentclust import Bools, Tokens

_CONJUNCTIONS = ("", "و", "ف")
_PARTICLES = ("", "ال", "ب", "بال", "ل", "لل", "كال", "هال", "يا")
_NEGATORS = ("ما", "لا", "مش")
_PREFIX_NEGATES = {
    **{conjunction + particle: False for conjunction in _CONJUNCTIONS for particle in _PARTICLES},
    **{conjunction + negator: True for conjunction in ("", "و") for negator in _NEGATORS},
}
_ENDINGS = frozenset(
    ("", "ه", "ا", "ات", "ين", "ون", "ي", "ك", "ها", "هم", "كم", "نا", "ني", "و", "وا", "ت")
) | {"ته", "تها", "تهم", "تك", "تي", "تكم", "تنا", "تين", "اته", "اتها", "اتهم"}


def mask_arabic_words(tokens: Tokens) -> Bools:
    """Return a mask over `tokens.vocabulary` of the words that start with an Arabic letter."""
    return (tokens.initials >= ord("ء")) & (tokens.initials <= ord("ي"))


def find_base_form(word: str, known_words: Container[str]) -> tuple[str, bool] | None:
    """Return the longest of `known_words` inside `word`, and whether a clitic negates it."""
    for candidate in _list_base_forms(word):
        if candidate[0] in known_words:
            return candidate
    return None


@lru_cache(maxsize=1 << 17)  # A run looks each word up in several word lists.
def _list_base_forms(word: str) -> tuple[tuple[str, bool], ...]:
    """Return each base form that `word` may have, and whether it is negated, the longest first."""
    length = len(word)
    stops = [stop for stop in range(length, max(2, length - 5), -1) if word[stop:] in _ENDINGS]
    forms = []
    for start in range(min(5, length - 1)):
        if (negated := _PREFIX_NEGATES.get(word[:start])) is None:
            continue
        for stop in stops:
            stem, ending = word[start:stop], word[stop:]
            # A two-letter stem matches by accident, unless the only clitic is "and" or "the".
            if len(stem) < 3 and (ending or word[:start] not in ("و", "ال", "وال", "بال")):
                continue
            # `ألذ` and `ألم` begin like the article, so with an ending they are other words.
            if ending and len(stem) == 3 and stem.startswith("ال"):
                continue
            forms.append((stem, negated))
            # The feminine ending becomes ت before a pronoun: روعة, روعته.
            if ending[:1] == "ت" and len(ending) > 1:
                forms.append((stem + "ه", negated))
    forms.sort(key=lambda form: -len(form[0]))
    # Dialects negate a verb by ما before it and ش after it.
    if word.endswith("ش"):
        prefixes = filter(word.startswith, ("وما", "ما", "وم", "م"))
        forms += [(stem, True) for prefix in prefixes if len(stem := word[len(prefix) : -1]) > 2]
    return tuple(forms)
