"""A fast English part-of-speech tagger: a lexicon, suffix rules and a few contextual rules.

It is designed to find adjectives and adverbs. Other words mostly get their most frequent tag.
"""

import gzip
import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from sentclust import Bools, Gap, Ints, Tag, Tokens, UsageError

if TYPE_CHECKING:
    import polars as pl

# Tagging fails if the share of Arabic tokens, or of mostly Arabic documents, exceeds its limit.
_MAX_ARABIC_TOKEN_SHARE = 1 / 3
_MAX_ARABIC_DOCUMENT_SHARE = 1 / 10

# Internal tags. A participle becomes ADJ or VERB; the boundary is the neighbour at a clause break.
_PARTICIPLE = len(Tag)
_CLAUSE_BOUNDARY = len(Tag) + 1

# Some overrides and contextual rules come from errors on the development set of UD English EWT.
_LEXICON_OVERRIDES = {
    Tag.AUX: "am is are was were be been being has have had do does did can will shall",
    Tag.PART: "not",
    Tag.PRON: "i something anything nothing everything someone anyone everyone nobody",
    Tag.SCONJ: "if because although though while whether unless whereas",
    Tag.INTJ: "please yes hi hello lol wow oh",
    Tag.ADV: "btw kinda sorta",
    # The lexicon comes from news text, in which these are more often verbs or nouns.
    Tag.ADJ: """
        amazed amazing amusing annoyed annoying appalling boring bored broken charming close
        concerned confused confusing convincing crowded dated delighted depressing disappointed
        disappointing disgusted disgusting embarrassed embarrassing engaging entertaining excited
        exciting experienced fab fascinating frustrated frustrating fun hidden impressed inspiring
        interested interesting misleading ok okay overpriced overrated pleased refreshing relaxing
        right satisfied satisfying shocking stunning surprised talented tired touching worried
    """,
}
# For a word outside the lexicon, the first pattern that matches in full gives the tag.
_UNKNOWN_WORD_RULES = [
    (Tag.NUM, re.compile(r"\d[\d.,:/]*")),
    (Tag.ADJ, re.compile(r"\d+(st|nd|rd|th)")),
    (Tag.SYM, re.compile(r"[\W_].*")),
    (Tag.ADV, re.compile(r"[a-z]{3,}ly")),
    (Tag.ADJ, re.compile(r"[a-z]{3,}(able|ible|ful|less|ous|ive|ish|ic|ical|esque|iest|[ptz]y)")),
    (Tag.ADJ, re.compile(r"un[a-z]{3,}(ed|ing)")),
    (_PARTICIPLE, re.compile(r"[a-z]{3,}(ed|ing)")),
    (Tag.NOUN, re.compile(r"[a-z\d].*")),
]
_DEGREE_ADVERBS = "very so too quite extremely pretty more most less highly rather totally somewhat"
_WORDS_BEFORE_VERBS = "to will would can could should must please i we they"
_MOTION_VERBS = "come comes came go goes went"


def tag_tokens(surface_tokens: Tokens, terms: pl.Series) -> Ints:
    """Return the uint8 `Tag` of each token, of shape (n_tokens,).

    Args:
        surface_tokens: Tokens whose vocabulary holds the words as they are written.
        terms: The term of each entry of that vocabulary.

    Raises:
        UsageError: If the text is substantially Arabic.
    """
    _validate_language(surface_tokens, terms)
    forms_and_terms = zip(surface_tokens.vocabulary.to_list(), terms.to_list(), strict=True)
    tag_pairs = [_look_up_tags(form, term) for form, term in forms_and_terms]
    medial_tags, initial_tags = np.array(tag_pairs, np.uint8).reshape(-1, 2).T

    tags = surface_tokens.expand_to_tokens(medial_tags)
    sentence_starts = np.flatnonzero(surface_tokens.gaps == int(Gap.SENTENCE))
    tags[sentence_starts] = initial_tags[surface_tokens.ids[sentence_starts]]

    context = _TokenContext(surface_tokens, terms, tags)
    _apply_tag_rules(tags, context)
    _apply_word_rules(tags, context)
    tags[tags == _PARTICIPLE] = Tag.VERB
    return tags


def _validate_language(surface_tokens: Tokens, terms: pl.Series) -> None:
    is_arabic = surface_tokens.expand_to_tokens(terms.str.contains(r"^\p{Arabic}").to_numpy())
    arabic_counts = np.diff(np.searchsorted(np.flatnonzero(is_arabic), surface_tokens.offsets))
    arabic_document_count = np.count_nonzero(2 * arabic_counts > surface_tokens.lengths)
    document_share = arabic_document_count / max(len(surface_tokens), 1)
    token_share = arabic_counts.sum() / max(len(is_arabic), 1)
    if document_share > _MAX_ARABIC_DOCUMENT_SHARE or token_share > _MAX_ARABIC_TOKEN_SHARE:
        raise UsageError(
            f"The built-in tagger supports only English, but {token_share:.0%} of the tokens and "
            f"{document_share:.0%} of the documents are Arabic. Use --tokenizer stanza, or remove "
            "the method that needs part-of-speech tags."
        )


@cache
def load_tag_lexicon() -> dict[str, int]:
    """Return the most frequent tag of each case-sensitive word."""
    compressed = (files(__package__) / "lexicon" / "english.txt.gz").read_bytes()
    lexicon: dict[str, int] = {}
    for line in gzip.decompress(compressed).decode().splitlines():
        tag_name, *words = line.split()
        lexicon.update(dict.fromkeys(words, int(Tag.__members__.get(tag_name, _PARTICIPLE))))
    for tag, overridden_words in _LEXICON_OVERRIDES.items():
        for word in overridden_words.split():
            lexicon.update(dict.fromkeys((word, word.title(), word.upper()), int(tag)))
    return lexicon


def _look_up_tags(form: str, term: str) -> tuple[int, int]:
    """Return the tags of the surface `form` of `term` inside a sentence and at its start.

    They can differ, because a capital letter suggests a proper noun only inside a sentence.
    """
    lexicon = load_tag_lexicon()
    lower_tag, title_tag = lexicon.get(term), lexicon.get(term.title())
    is_proper_adjective = title_tag == Tag.ADJ and lower_tag in (Tag.NOUN, Tag.PROPN)  # `American`
    if lower_tag is None or is_proper_adjective:
        lower_tag = title_tag

    is_capitalized = form[:1].isupper() and not form.isupper()
    if not is_capitalized or lower_tag in (Tag.ADJ, Tag.ADV):
        tag = _guess_tag(term) if lower_tag is None else lower_tag
        return tag, tag
    if title_tag is None:
        title_tag = Tag.PROPN if lower_tag is None or lower_tag == Tag.NOUN else lower_tag
    return title_tag, title_tag if lower_tag is None else lower_tag


def _guess_tag(term: str) -> int:
    return next((tag for tag, pattern in _UNKNOWN_WORD_RULES if pattern.fullmatch(term)), Tag.X)


class _TokenContext:
    """Queries on the neighbours of tokens within their clause.

    It copies `tags`, so no rule sees another rule's changes in a neighbour. In the methods,
    `indices` are token indices and `words` is a space-separated list of terms.
    """

    def __init__(self, surface_tokens: Tokens, terms: pl.Series, tags: Ints) -> None:
        self._tokens = surface_tokens
        self._terms = terms
        self._tags = tags.copy()
        # The extra element is the boundary after the last token.
        self._is_clause_start = np.append(surface_tokens.gaps >= int(Gap.CLAUSE), True)

    def find_words(self, words: str) -> Ints:
        """Return the indices of the tokens whose term is in `words`."""
        return np.flatnonzero(self._tokens.expand_to_tokens(self._match_terms(words)))

    def follows_tag(self, indices: Ints, *tags: int) -> Bools:
        """Return whether the token before each of `indices` has one of `tags`."""
        is_clause_start = self._is_clause_start[indices]
        return np.isin(np.where(is_clause_start, _CLAUSE_BOUNDARY, self._tags[indices - 1]), tags)

    def precedes_tag(self, indices: Ints, *tags: int) -> Bools:
        """Return whether the token after each of `indices` has one of `tags`."""
        is_clause_end = self._is_clause_start.take(indices + 1, mode="clip")
        next_tags = self._tags.take(indices + 1, mode="clip")
        return np.isin(np.where(is_clause_end, _CLAUSE_BOUNDARY, next_tags), tags)

    def follows_word(self, indices: Ints, words: str) -> Bools:
        """Return whether the term before each of `indices` is in `words`."""
        is_match = self._match_terms(words)[self._tokens.ids[indices - 1]]
        return np.asarray(is_match & ~self._is_clause_start[indices])

    def _match_terms(self, words: str) -> Bools:
        return self._terms.is_in(words.split()).to_numpy()


def _apply_tag_rules(tags: Ints, context: _TokenContext) -> None:
    """Retag participles and adjectives by their `context`, modifying `tags` in place."""
    # `an amazing film`, `very disappointed`
    indices = np.flatnonzero(tags == _PARTICIPLE)
    is_attributive = context.follows_tag(indices, Tag.DET) & context.precedes_tag(indices, Tag.NOUN)
    is_graded = context.follows_word(indices, _DEGREE_ADVERBS)
    tags[indices[is_attributive | is_graded]] = Tag.ADJ

    # `will clean the room`
    indices = np.flatnonzero(tags == int(Tag.ADJ))
    is_verb_position = context.follows_word(indices, _WORDS_BEFORE_VERBS)
    has_object = context.precedes_tag(indices, Tag.DET, Tag.PRON)
    tags[indices[is_verb_position & has_object]] = Tag.VERB


def _apply_word_rules(tags: Ints, context: _TokenContext) -> None:
    """Retag particular ambiguous words by their `context`, modifying `tags` in place."""
    # `as good`, `pretty bad`
    indices = context.find_words("as pretty real super")
    precedes_modifier = context.precedes_tag(indices, Tag.ADJ, Tag.ADV)
    is_in_noun_phrase = context.precedes_tag(indices + 1, Tag.NOUN)
    tags[indices[precedes_modifier & ~is_in_noun_phrase]] = Tag.ADV

    # `about ten`
    indices = context.find_words("about around over")
    tags[indices[context.precedes_tag(indices, Tag.NUM)]] = Tag.ADV

    # `went there`, but not `there is` or `is there a`
    indices = context.find_words("there")
    is_existential = context.precedes_tag(indices, Tag.AUX, Tag.VERB, Tag.DET)
    tags[indices[~is_existential]] = Tag.ADV

    # `seen it before.`
    indices = context.find_words("before since around inside outside below above though")
    tags[indices[context.precedes_tag(indices, _CLAUSE_BOUNDARY)]] = Tag.ADV

    # `it is over.`, `came in with`
    indices = context.find_words("out up in on off over")
    is_predicative = context.follows_tag(indices, Tag.AUX, Tag.ADV)
    is_directional = context.follows_word(indices, _MOTION_VERBS)
    has_no_object = context.precedes_tag(indices, _CLAUSE_BOUNDARY, Tag.ADP, Tag.CCONJ)
    tags[indices[(is_predicative | is_directional) & has_no_object]] = Tag.ADV

    # `not at all`
    indices = context.find_words("all")
    is_determiner = context.precedes_tag(indices, Tag.NOUN, Tag.DET, Tag.ADJ)
    tags[indices[context.follows_word(indices, "at") & ~is_determiner]] = Tag.ADV

    # `the right to know`
    indices = context.find_words("right")
    has_determiner = context.follows_tag(indices, Tag.DET, Tag.PRON)
    has_complement = context.precedes_tag(indices, Tag.PART, Tag.ADP)
    tags[indices[has_determiner & has_complement]] = Tag.NOUN
