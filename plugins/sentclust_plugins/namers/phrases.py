"""From a term to the word or phrase that the documents of a cluster use for it."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import Bools, Counts, Gap, Ints, Tokens, concatenate_ranges, unique_inverse
from sentclust_plugins.common.text.spelling import normalize
from sentclust_plugins.common.text.stemming import stem_terms
from sentclust_plugins.common.text.wordlists import (
    load_filler_words,
    load_function_words,
    load_negators,
)

if TYPE_CHECKING:
    import polars as pl

# Tuned by reading the names for the news and review corpora.
SAMPLE_TOKEN_COUNT = 200_000
"""The number of tokens in which phrases are searched, divided among the clusters."""
MIN_SAMPLE_TOKENS_PER_CLUSTER = 2_000
MIN_SAMPLE_DOCUMENTS = 4
"""Per cluster. A sample of one long document would show no word that documents share."""
MAX_PHRASE_LENGTH = 4
MIN_EXTENSION_SHARE = 0.4
"""A phrase is extended by a word that adjoins this share of its occurrences and documents."""
MIN_PHRASE_DOCUMENTS = 3

_MAX_SPELLING_DOCUMENTS = 9
# The tokens of a script without spaces, such as Chinese or Thai, are overlapping letter pairs.
_BIGRAM_OVERLAP = r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u309f\u3400-\u9fff])\n\1"
# From this code point up, a single character can be a word.
_FIRST_IDEOGRAPH = "\u2e80"


@attrs.frozen
class Candidate:
    """A possible keyword."""

    text: str
    stems: tuple[str, ...]
    is_informative: bool = True
    """False for a stop word, a number or a letter, and for a phrase that starts or ends in one."""
    is_shared: bool = True
    """False if it has a word that only one document uses."""
    occurrence_rows: tuple[int, ...] = ()
    """The document of each occurrence in the sample of its cluster."""


def build_candidates(spellings_by_cluster: list[list[str]]) -> list[list[Candidate]]:
    """Return a candidate for each spelling. It is stemmed whatever the pipeline's filters are."""
    texts = [text for spellings in spellings_by_cluster for text in spellings]
    lines = normalize("\n".join(text.replace("\n", " ") for text in texts)).split("\n")
    phrases = [line.split() or [text] for line, text in zip(lines, texts, strict=False)]
    stems = iter(stem_terms([word for phrase in phrases for word in phrase]))
    candidates = (
        Candidate(text, tuple(islice(stems, len(phrase))), _is_informative_phrase(phrase))
        for text, phrase in zip(texts, phrases, strict=True)
    )
    return [list(islice(candidates, len(spellings))) for spellings in spellings_by_cluster]


def _is_informative_phrase(words: list[str]) -> bool:
    is_valid_start = words[0] in load_negators() or _is_content_word(words[0])
    return is_valid_start and _is_content_word(words[-1])


@cache
def _load_stop_words() -> frozenset[str]:
    return load_function_words() | load_filler_words()


def _is_content_word(word: str) -> bool:
    is_long_enough = sum(map(str.isalnum, word)) > 1 or word >= _FIRST_IDEOGRAPH
    return is_long_enough and any(map(str.isalpha, word)) and word not in _load_stop_words()


@attrs.frozen(eq=False)
class _Vocabulary:
    """The words of the sampled documents of all clusters."""

    words: list[str]
    spellings: list[str]
    document_counts: Ints
    stem_ids: Ints
    """For each word, an index into `stems`. A stop word has an id of its own beyond them."""
    stems: list[str]
    id_by_stem: dict[str, int]

    @classmethod
    def from_tokens(cls, tokens: Tokens, indices: Ints, document_counts: Ints) -> _Vocabulary:
        """Return the vocabulary with the words of `tokens` at `indices`."""
        words = tokens.vocabulary.gather(indices).to_list()
        id_by_stem: dict[str, int] = {}
        stem_ids = [id_by_stem.setdefault(stem, len(id_by_stem)) for stem in stem_terms(words)]
        # Stop words are kept apart, or `DOS` would be spelled `do`.
        is_stop_word = np.fromiter(map(_load_stop_words().__contains__, words), bool)
        ids = np.where(is_stop_word, len(id_by_stem) + np.arange(len(words)), stem_ids)
        spellings = tokens.spellings.gather(indices).to_list()
        return cls(words, spellings, document_counts, ids, list(id_by_stem), id_by_stem)

    def get_content_stem(self, word_id: int) -> str:
        """Return the stem of a content word, and an empty string for any other word."""
        return self.stems[self.stem_ids[word_id]] if _is_content_word(self.words[word_id]) else ""

    def has_conjunction_prefix(self, word_id: int) -> bool:
        """Return whether the word starts with the Arabic "and"."""
        is_in_stem = self.get_content_stem(word_id).startswith("و")
        return self.words[word_id].startswith("و") and not is_in_stem


@attrs.frozen(eq=False)
class TokenSample:
    """The tokens of a random sample of one cluster's documents. Arrays have one entry per token."""

    vocabulary: _Vocabulary
    word_ids: Ints
    stem_ids: Ints
    is_adjacent: Bools
    """Whether the token follows the previous one without punctuation. It ends in an extra False."""
    rows: Ints
    texts: pl.Series | None
    """The texts that `rows` indexes."""

    @property
    def document_count(self) -> int:
        """The number of sampled documents."""
        return int(np.count_nonzero(np.diff(self.rows, prepend=-1)))

    def find_usual_form(self, candidate: Candidate, extension_stems: set[str]) -> Candidate:
        """Return `candidate` in its commonest form, extended to a phrase by `extension_stems`."""
        vocabulary = self.vocabulary
        starts = self.find_occurrences(candidate)
        if not len(starts):
            return attrs.evolve(candidate, is_shared=False)
        starts, length = self._extend_phrase(starts, len(candidate.stems), extension_stems)
        forms = Counter(map(tuple, self.word_ids[starts[:, None] + np.arange(length)].tolist()))

        def is_shared(form: tuple[int, ...]) -> bool:
            return all(vocabulary.document_counts[word_id] > 1 for word_id in form)

        # Arabic writes "and" as a prefix, and a name should not start with it.
        form = max(
            forms,
            key=lambda f: (is_shared(f), not vocabulary.has_conjunction_prefix(f[0]), forms[f]),
        )
        return Candidate(
            text=self._find_original_spelling(form, starts),
            stems=tuple(filter(None, map(vocabulary.get_content_stem, form))),
            is_shared=is_shared(form),
            occurrence_rows=tuple(self.rows[starts].tolist()),
        )

    def find_occurrences(self, candidate: Candidate) -> Ints:
        """Return the index of the first token of each occurrence of `candidate`."""
        stem_ids = [self.vocabulary.id_by_stem.get(stem, -1) for stem in candidate.stems]
        starts: Ints = np.flatnonzero(self.stem_ids == stem_ids[0])
        for offset, stem_id in enumerate(stem_ids[1:], 1):
            starts = starts[self.is_adjacent[starts + offset]]
            starts = starts[self.stem_ids[starts + offset] == stem_id]
        return starts

    def list_word_forms(self, stems: Iterable[str]) -> list[str]:
        """Return the spellings of the words that have one of `stems`, commonest first."""
        stem_ids = [self.vocabulary.id_by_stem.get(stem, -1) for stem in stems]
        matches = self.word_ids[np.isin(self.stem_ids, stem_ids)]
        word_ids, frequencies = np.unique(matches, return_counts=True)
        order = np.argsort(-frequencies, kind="stable")
        return [self.vocabulary.spellings[word_id] for word_id in word_ids[order]]

    def _extend_phrase(self, starts: Ints, length: int, allowed: set[str]) -> tuple[Ints, int]:
        """Return the occurrences and length of the longest frequent phrase around `starts`.

        It grows by words whose stems are `allowed`, and by stop words between such words.
        """
        best = starts, length
        # After a stop word, an entry has the direction in which the phrase must continue.
        queue = [(starts, length, 0)] if allowed else []
        while queue:
            starts, length, required_direction = queue.pop(0)
            for direction in (required_direction,) if required_direction else (1, -1):
                extended, word_id = self._find_commonest_neighbour(starts, length, direction)
                if length == MAX_PHRASE_LENGTH or not self._is_frequent_extension(
                    extended, best[0]
                ):
                    continue
                if not (stem := self.vocabulary.get_content_stem(word_id)):
                    queue.append((extended, length + 1, direction))
                elif stem in allowed:
                    queue, best = [(extended, length + 1, 0)], (extended, length + 1)
                    break
        return best

    def _find_commonest_neighbour(
        self, starts: Ints, length: int, direction: int
    ) -> tuple[Ints, int]:
        """Return the occurrences of the phrase with its commonest neighbour, and that word's id."""
        starts = starts[self.is_adjacent[starts + length if direction > 0 else starts]]
        if not len(starts):
            return starts, 0
        neighbours = starts + length if direction > 0 else starts - 1
        stem_ids, frequencies = np.unique(self.stem_ids[neighbours], return_counts=True)
        is_commonest = self.stem_ids[neighbours] == stem_ids[frequencies.argmax()]
        word_id = int(self.word_ids[neighbours[is_commonest][0]])
        return np.minimum(starts, neighbours)[is_commonest], word_id

    def _is_frequent_extension(self, extended_starts: Ints, starts: Ints) -> bool:
        if len(extended_starts) < MIN_EXTENSION_SHARE * len(starts):
            return False
        min_document_count = MIN_EXTENSION_SHARE * len(np.unique(self.rows[starts]))
        document_count = len(np.unique(self.rows[extended_starts]))
        return document_count >= max(MIN_PHRASE_DOCUMENTS, min_document_count)

    def _find_original_spelling(self, form: tuple[int, ...], starts: Ints) -> str:
        """Return the phrase with its own capitals and hyphens: `New York`, not `new York`."""
        lines = "\n".join(self.vocabulary.spellings[word_id] for word_id in form)
        spellings = re.sub(_BIGRAM_OVERLAP, r"\1", lines).split("\n")
        if len(spellings) == 1 or self.texts is None:
            return " ".join(spellings)
        pattern = re.compile(r"(?:['’]s)?\W{0,2}".join(map(re.escape, spellings)), re.IGNORECASE)
        texts = self.texts.gather(np.unique(self.rows[starts])[:_MAX_SPELLING_DOCUMENTS])
        forms = Counter(" ".join(form.split()) for text in texts for form in pattern.findall(text))
        return forms.most_common(1)[0][0] if forms else " ".join(spellings)


def sample_cluster_tokens(counts: Counts, labels: Ints, k: int) -> list[TokenSample | None]:
    """Return a token sample for each of `k` clusters; all None if `counts` is a matrix file."""
    tokens = counts.words
    if tokens is None:
        return [None] * k
    sampled_rows = _sample_rows(tokens.lengths, labels, k)
    lengths = tokens.lengths[sampled_rows]
    token_indices = concatenate_ranges(tokens.offsets[sampled_rows], lengths)
    word_indices, word_ids = unique_inverse(tokens.ids[token_indices])
    rows = np.repeat(sampled_rows, lengths)
    # Keys are sorted and compared, which is several times as fast as `np.unique` on integers.
    keys = np.sort(word_ids.astype(np.int64) * len(labels) + rows)
    document_counts = np.bincount(keys[np.diff(keys, prepend=-1) > 0] // len(labels))
    vocabulary = _Vocabulary.from_tokens(tokens, word_indices, document_counts)
    is_adjacent = tokens.gaps[token_indices] == int(Gap.NONE)
    bounds = np.searchsorted(labels[rows], np.arange(k + 1))
    return [
        TokenSample(
            vocabulary,
            word_ids[part],
            vocabulary.stem_ids[word_ids[part]],
            np.append(is_adjacent[part], False),
            rows[part],
            counts.texts,
        )
        for part in map(slice, bounds[:-1], bounds[1:], strict=True)
    ]


def _sample_rows(lengths: Ints, labels: Ints, k: int) -> Ints:
    """Return random rows of each cluster up to its share of the sample, sorted by cluster."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))
    rows = rows[np.argsort(labels[rows], kind="stable")]
    max_token_count = max(SAMPLE_TOKEN_COUNT // k, MIN_SAMPLE_TOKENS_PER_CLUSTER)
    capped_lengths = np.minimum(lengths[rows], max_token_count // MIN_SAMPLE_DOCUMENTS)
    preceding_counts = np.cumsum(capped_lengths) - capped_lengths
    preceding_counts -= preceding_counts[np.searchsorted(labels[rows], labels[rows])]
    return np.asarray(rows[preceding_counts < max_token_count])
