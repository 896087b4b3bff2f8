"""The `clauses` segmenter."""

from functools import cache
from typing import TYPE_CHECKING

import attrs

from sentclust_plugins.segmenters.markers import MARKER, mark_matches
from sentclust_plugins.segmenters.sentences import Sentences, build_sentence_replacements

if TYPE_CHECKING:
    import polars as pl

_CONTRASTS = """
    but But BUT however However whereas although
    لكن ولكن لكنه ولكنه لكنها ولكنها لاكن ولاكن بس بينما
"""
_CONTRAST_PHRASES = ("even though", "إلا أن", "الا ان", "غير أن", "غير ان", "except that")
_COPULA = r"(?:was|is|were|are|wasn't|isn't|weren't|aren't)"
_DEGREE = r"(?:very|really|so|too|not|just|super|pretty|quite)"
_PREDICATE = r"(?:[a-z]{5,}|good|nice|bad|ok|okay|slow|fine|poor|rude|cold|fast|high|low|loud|tiny)"
_ARABIC_WORD = r"[ء-ْ]+"

# Each pattern has two groups around the space that becomes the boundary.
_CLAUSE_PATTERNS = (
    # `..., the room was`, `... and the room was`. After `and`, `were` may have a joint subject.
    rf"(,) ((?:and )?(?:the|our|my|their) (?:[a-z]+ ){{1,2}}{_COPULA} )",
    r"() (and (?:the|our|my|their) (?:[a-z]+ ){1,2}(?:was|is|wasn't|isn't) )",
    r"(,) (and (?:the|our|my|it|they|i|I|we) )",
    # The main clause after a concession: `Although it is small, we liked it`.
    rf"((?:[Aa]lthough|[Tt]hough|While|Despite) [^,{MARKER}]+,) ()",
    # `food was great service was slow`.
    rf"( {_COPULA} (?:{_DEGREE} )?{_PREDICATE},?) ((?:and )?(?:the )?[a-z]{{3,}} {_COPULA} )",
)
# A definite noun after "and" opens a clause, unless it continues a list of definite nouns.
_ARABIC_CLAUSE = rf"( [ء-ئب-هى-ي]{_ARABIC_WORD} ?[،,]?) (و ?ال{_ARABIC_WORD} [ء-هى-ي])"
_CLAUSE_OPENER = rf"(?:and|so|because|then|also|plus|which|و{_ARABIC_WORD}|و)"
# By the length in characters above which they apply: a conjunction, a subject, then any space.
_FALLBACK_PATTERNS = {
    170: rf"([,،]) ({_CLAUSE_OPENER} )",
    210: rf"((?:[^ ]+ +){{9,}}?[^ ]+) ({_CLAUSE_OPENER} [^ ]+ [^ ]+ )",
    240: r"((?:[^ ]+ +){9,}?[a-z]{4,}) ((?:i|I|we|they|it|the) [^ ]+ [^ ]+ )",
    320: r"((?:[^ ]+ +){24}[^ ]+) ()",
}


@cache
def _build_clause_replacements() -> dict[str, str]:
    contrasts = [*_CONTRASTS.split(), *_CONTRAST_PHRASES]
    return {
        **{f"{word} but ": f"{word} but " for word in ("nothing", "anything", "everything")},
        **build_sentence_replacements(),
        **{f" {word} ": f"{MARKER}{word} " for word in contrasts},
        **{f" {word}, ": f"{MARKER}{word}, " for word in ("however", "However")},
        **{f"{mark} ": mark + MARKER for mark in ";؛"},
    }


@attrs.frozen
class Clauses(Sentences):
    """Sentences, split again where the subject or the verdict changes, with or without punctuation.

    A clause starts at a contrast (`but`, `لكن`), after a semicolon, and at a new subject with its
    own predicate (`food was great service was slow`, `الأكل لذيذ والخدمة بطيئة`). A run of more
    than 170 characters is split at a conjunction, and a longer one at a subject or a space.

    Source: the project's own rules.

    Cost: linear in the length of the text.
    """

    fallbacks = _FALLBACK_PATTERNS

    def get_replacements(self) -> dict[str, str]:
        return _build_clause_replacements()

    def mark_boundaries(self, texts: pl.Series) -> pl.Series:
        marked = super().mark_boundaries(texts)
        for pattern in _CLAUSE_PATTERNS:
            marked = mark_matches(marked, pattern)
        has_arabic = marked.str.contains("ال", literal=True).any()
        return mark_matches(marked, _ARABIC_CLAUSE) if has_arabic else marked
