"""The base class of the rule-based tokenizers.

Texts are split at spaces into chunks, such as `(Don't`. Each distinct chunk is split into lexemes,
each distinct lexeme is normalized, and the documents are expanded from a table of the results.
The rules therefore run once per distinct string, and a token costs a few array operations.
"""

import re
from itertools import batched, compress, repeat
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import Gap, Ints, Tokenizer, Tokens, native_kernel, split_text_blocks, take_strings
from sentclust_plugins.common.text import lexer
from sentclust_plugins.tokenizers.expansion import ExpansionTable, RaggedArray
from sentclust_plugins.tokenizers.factorization import factorize_parts
from sentclust_plugins.tokenizers.hashtags import expand_social_syntax

if TYPE_CHECKING:
    import polars as pl

# Bytes of input text per parallel task.
_BLOCK_BYTES = 1 << 20
# Each call rebuilds the automaton of the lexeme pattern, and a block has few new chunks.
_BLOCKS_PER_LEXER_CALL = 6
# A spelling's priority packs two counts into an int64; the less significant one has this many bits.
_TIE_BREAK_BITS = 31
_DIGIT_OR_PERIOD = re.compile(r"[\d.]")
_POSSESSIVE_SUFFIXES = ("'s", "’s")


@attrs.frozen
class RuleTokenizer(Tokenizer):
    """A tokenizer that splits by the grammar in `lexer`. Subclasses implement `normalize_words`."""

    is_thread_safe = True
    revision = 2

    def normalize_words(self, words: str) -> str:
        """Return the space-separated terms of `words`, with one line per line of `words`."""
        raise NotImplementedError(f"{type(self).__name__} must implement normalize_words()")

    def find_oldest_revision(self, texts: pl.Series) -> int:
        """Return 1 if `texts` have no joined hashtag or handle, which revision 2 changed."""
        chunks = "".join(_factorize_chunks(texts)[0])
        return 1 if expand_social_syntax(chunks) == chunks else self.revision

    def prepare(self) -> None:
        import polars  # noqa: F401

    def split(self, text: str) -> list[str]:
        import polars as pl

        return self.tokenize(pl.Series([text])).to_lists()[0]

    def tokenize(self, texts: pl.Series, tags: bool = False) -> Tokens:
        surface_tokens, terms = self._split_surface_tokens(texts)
        if tags and self.gives_tags:
            from sentclust_plugins.tokenizers.tagger import tag_tokens

            surface_tokens = attrs.evolve(surface_tokens, tags=tag_tokens(surface_tokens, terms))
        return convert_to_terms(surface_tokens, terms)

    def _split_surface_tokens(self, texts: pl.Series) -> tuple[Tokens, pl.Series]:
        """Return the tokens of `texts` as they are written, and the term of each surface form."""
        chunks, document_blocks = _factorize_chunks(texts)
        groups = batched(filter(None, chunks), _BLOCKS_PER_LEXER_CALL, strict=False)
        lexemes, chunk_blocks = factorize_parts(list(map("".join, groups)), _split_lexemes)
        lexeme_table, surface_forms, terms = self._analyze_lexemes("".join(lexemes))
        chunk_table = lexeme_table.compose_entries(chunk_blocks, Gap.NONE)
        ids, offsets, gaps, _ = chunk_table.compose_entries(document_blocks, Gap.SENTENCE)
        return Tokens(surface_forms, surface_forms, ids, offsets, gaps), terms

    def _analyze_lexemes(self, lines: str) -> tuple[ExpansionTable, pl.Series, pl.Series]:
        """Return a table from the lexemes in `lines` to word ids, and each id's form and term."""
        import polars as pl

        lexemes = lines.split("\n")[:-1]
        gap_values = map(lexer.GAP_BY_PUNCTUATION.get, lexemes, repeat(0))
        trailing_gaps = np.frombuffer(bytes(gap_values), np.uint8)
        is_word = trailing_gaps == 0

        word_lines = "\n".join(compress(lexemes, is_word.tobytes()))
        term_lines = lexer.split_unspaced_scripts(self.normalize_words(word_lines)).encode()
        terms = pl.Series(term_lines.split(), dtype=pl.Binary).cast(pl.String)
        lexeme_ids = np.flatnonzero(is_word)[_find_line_indices(term_lines)]
        term_counts = np.bincount(lexeme_ids, minlength=len(lexemes))

        # If a lexeme has several terms, as `don't` has, each term is its own surface form.
        is_single_term = pl.Series(term_counts[lexeme_ids] == 1)
        forms = take_strings(pl.Series(lexemes, dtype=pl.String), lexeme_ids)
        forms = forms.zip_with(is_single_term, terms)
        table = ExpansionTable.from_offsets(np.append(0, np.cumsum(term_counts)), trailing_gaps)
        return table, forms, terms


def _split_lexemes(chunk_lines: str) -> bytes:
    return lexer.split_lexemes(expand_social_syntax(chunk_lines))


def _factorize_chunks(texts: pl.Series) -> tuple[list[str], list[RaggedArray]]:
    """Return `factorize_parts` of the chunks of `texts`."""
    return factorize_parts(split_text_blocks(texts, _BLOCK_BYTES), lexer.split_chunks)


def convert_to_terms(surface_tokens: Tokens, terms: pl.Series) -> Tokens:
    """Replace surface forms by their terms, and spell each term as its most frequent form.

    Sentence-initial capitalization is uninformative, so those occurrences only break ties.

    Args:
        surface_tokens: Tokens whose vocabulary holds the words as they are written.
        terms: The term of each entry of that vocabulary.
    """
    import polars as pl

    medial_counts, initial_counts = counts = np.zeros((2, len(terms)), np.int64)
    _count_by_position(surface_tokens.ids, surface_tokens.gaps, counts)
    spellings = surface_tokens.spellings.to_list()
    for index in np.flatnonzero((medial_counts == 0) & (initial_counts > 0)).tolist():
        if _is_capitalized(spellings[index]):
            spellings[index] = spellings[index].lower()
    spellings = [form[:-2] if form.endswith(_POSSESSIVE_SUFFIXES) else form for form in spellings]
    spelled_tokens = attrs.evolve(surface_tokens, spellings=pl.Series(spellings, dtype=pl.String))
    return spelled_tokens.rename(terms, (medial_counts << _TIE_BREAK_BITS) + initial_counts)


@native_kernel
def _count_by_position(ids: Ints, gaps: Ints, counts: Ints) -> None:
    """Count each word in row 1 of `counts` where it starts a sentence, and elsewhere in row 0."""
    for index in range(len(ids)):
        counts[np.uint8(gaps[index] == Gap.SENTENCE), np.uint32(ids[index])] += 1


def _is_capitalized(form: str) -> bool:
    """Return whether `form` is an upper-case letter followed by lower-case ones, and no digit."""
    return form[:1].isupper() and form[1:].islower() and not _DIGIT_OR_PERIOD.search(form)


def _find_line_indices(lines: bytes) -> Ints:
    """Return the zero-based line index of each element of `lines.split()`."""
    buffer = np.frombuffer(b"\n" + lines, np.uint8)
    is_whitespace = buffer <= ord(" ")
    word_starts = np.flatnonzero(is_whitespace[:-1] & ~is_whitespace[1:])
    line_starts = np.flatnonzero(buffer == ord("\n"))
    return np.searchsorted(line_starts, word_starts, "right") - 1
