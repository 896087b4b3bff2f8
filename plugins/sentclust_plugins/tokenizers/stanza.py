"""The `stanza` tokenizer."""

import json
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from sentclust import Extra, Gap, Ints, Tag, Tokenizer, Tokens, get_thread_count, param
from sentclust_plugins.common.disk_cache import DiskCache, hash_file_metadata
from sentclust_plugins.common.text.markup import extract_plain_text
from sentclust_plugins.common.torch_threads import limit_torch_threads
from sentclust_plugins.tokenizers.expansion import ExpansionTable, RaggedArray
from sentclust_plugins.tokenizers.mixed import Mixed
from sentclust_plugins.tokenizers.rules import convert_to_terms
from sentclust_plugins.tokenizers.stanza_models import (
    list_model_files,
    load_pipeline,
    resolve_model_directory,
)

if TYPE_CHECKING:
    import polars as pl

Sentence = list[tuple[str, list[int]]]
"""Surface forms with their tags. A contraction is one form with two tags."""

_CHUNK_CHARACTERS = 100_000  # The amount of text between two writes to the cache.
_CACHE_VERSION = 1  # Increment it when a change invalidates cached results.
_URL_OR_HANDLE = re.compile(r"(?:https?://|www\.|@)\S+")
_SENTENCE_END = re.compile(r"(?<=[.!?؟]\s)|(?<=\n)")
_ARABIC_LETTER = re.compile("[ء-ي]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_ENGLISH_CLITIC = re.compile(r"n['’]?t|['’](?:s|m|d|re|ve|ll)", re.IGNORECASE)
# Arabic text often contains English names, whereas English text seldom contains Arabic ones.
_ARABIC_LETTER_WEIGHT = 2


@attrs.frozen
class Stanza(Tokenizer):
    """English and Arabic words with their parts of speech, by Stanza (extra `stanza`).

    Each sentence goes to the pipeline of its main script, without markup or Arabic diacritics.
    Stanza tokenizes it, separates Arabic clitics, and tags it. The words are then normalized
    as in `mixed`, so that the same word lists apply. The models are downloaded on first
    use, unless `folder` has them.

    Source: Qi, Zhang, Zhang, Bolton and Manning (2020), Stanza.

    Cost: linear in the length of the text, but that of a neural network. It uses a GPU if it can.
    """

    folder: str = param("", "A directory of Stanza models to use instead of a download.")
    cache: bool = param(True, "Keep the tagged texts on disk for the next run.")

    gives_tags = True
    extra = Extra("stanza", "stanza")

    def split(self, text: str) -> list[str]:
        import polars as pl

        return self.tokenize(pl.Series([text])).to_lists()[0]

    def tokenize(self, texts: pl.Series, tags: bool = False) -> Tokens:
        """Return the tokens of `texts`, with their parts of speech if `tags` is true."""
        passages_by_document = [list(_split_passages(text)) for text in extract_plain_text(texts)]
        passages_by_language = defaultdict(list)
        for language, passage in chain.from_iterable(passages_by_document):
            passages_by_language[language].append(passage)
        results = {}
        for language, passages in sorted(passages_by_language.items()):
            serialized = self._run_pipeline(passages, language, tags)
            results[language] = dict(zip(passages, serialized, strict=True))
        documents = (
            [
                sentence
                for language, passage in document_passages
                for sentence in json.loads(results[language][passage])
            ]
            for document_passages in passages_by_document
        )
        tokens = _build_tokens(documents)
        return tokens if tags else attrs.evolve(tokens, tags=None)

    def _run_pipeline(self, texts: list[str], language: str, tags: bool) -> list[bytes]:
        """Return the sentences of each of `texts` as JSON, tagged only if `tags` is true."""
        import stanza

        directory = resolve_model_directory(self.folder, language)
        model_files = list_model_files(directory, language)
        model_key = hash_file_metadata(model_files, stanza.__version__, _CACHE_VERSION)
        processors = None if tags else "tokenize"  # Tagging takes most of the time.

        def process_chunk(chunk: list[str]) -> list[bytes]:
            with limit_torch_threads(get_thread_count()):
                pipeline = load_pipeline(directory, language, model_key)
                documents = pipeline.bulk_process(chunk, processors)
            return [
                json.dumps(_extract_sentences(document), ensure_ascii=False).encode()
                for document in documents
            ]

        cache = DiskCache("stanza", model_key + bytes([tags]), self.cache)
        return cache.get_or_compute(texts, process_chunk, _CHUNK_CHARACTERS)


def _split_passages(text: str) -> Iterator[tuple[str, str]]:
    """Yield (language code, passage) for each run of sentences of `text` in one language."""
    language = "ar" if _ARABIC_LETTER.search(text) else "en"
    labelled_sentences = []
    for sentence in _SENTENCE_END.split(text):
        prose = _URL_OR_HANDLE.sub("", sentence)
        arabic_score = _ARABIC_LETTER_WEIGHT * len(_ARABIC_LETTER.findall(prose))
        english_score = len(_LATIN_LETTER.findall(prose))
        if arabic_score != english_score:  # A tie keeps the previous sentence's language.
            language = "ar" if arabic_score > english_score else "en"
        labelled_sentences.append((language, sentence))
    for language, group in groupby(labelled_sentences, lambda pair: pair[0]):
        if passage := "".join(sentence for _, sentence in group).strip():
            yield language, passage


def _extract_sentences(document: Any) -> list[Sentence]:
    """Return the sentences of the `stanza.Document` `document`."""
    sentences = []
    for sentence in document.sentences:
        forms: Sentence = []
        previous_end = None
        for token in sentence.tokens:
            # `token.text` is `<UNK>` for a very long token.
            form = document.text[token.start_char : token.end_char]
            tags = [Tag.__members__.get(word.upos, Tag.X) for word in token.words]
            if token.start_char == previous_end and _ENGLISH_CLITIC.fullmatch(form):
                # Normalized separately, `ca` and `n't` would not become `can` and `not`.
                host_form, host_tags = forms[-1]
                forms[-1] = (host_form + form, [*host_tags, *tags])
            elif len(tags) > 1 and _ARABIC_LETTER.search(form):
                forms += [(word.text, [tag]) for word, tag in zip(token.words, tags, strict=True)]
            else:
                forms.append((form, list(tags)))
            previous_end = token.end_char
        sentences.append(forms)
    return sentences


def _build_tokens(documents: Iterator[list[Sentence]]) -> Tokens:
    """Return `documents` as columnar tokens, with each surface form expanded into its terms."""
    import polars as pl

    form_ids: dict[tuple[str, tuple[int, ...]], int] = {}
    form_sequence, sentence_lengths, sentence_offsets = array("i"), array("i"), [0]
    for sentences in documents:
        for sentence in sentences:
            for form, form_tags in sentence:
                form_sequence.append(form_ids.setdefault((form, tuple(form_tags)), len(form_ids)))
            sentence_lengths.append(len(sentence))
        sentence_offsets.append(len(sentence_lengths))
    forms = pl.Series([form for form, _ in form_ids], dtype=pl.String)
    terms = Mixed().tokenize(forms)
    # A form such as `well-made` has more terms than tags, and its last tag is repeated.
    term_tags = [
        form_tags[min(term_index, len(form_tags) - 1)]
        for (_, form_tags), term_count in zip(form_ids, terms.lengths, strict=True)
        for term_index in range(term_count)
    ]
    table = ExpansionTable.from_offsets(terms.offsets, _find_trailing_gaps(forms))
    sentence_rows = RaggedArray(
        np.array(form_sequence, np.int32), np.cumsum([0, *sentence_lengths])
    )
    ids, token_offsets, gaps, _ = table.compose_entries([sentence_rows], Gap.SENTENCE)
    spellings = _choose_spellings(forms, terms)
    tags = np.array(term_tags, np.uint8)[ids]
    tokens = Tokens(spellings, spellings, ids, token_offsets[sentence_offsets], gaps, tags)
    return convert_to_terms(tokens, terms.vocabulary.gather(terms.ids))


def _choose_spellings(forms: pl.Series, terms: Tokens) -> pl.Series:
    """Return a spelling for each token of `terms`: its form in `forms`, if that is one word."""
    import polars as pl

    is_single_word = (terms.lengths == 1) & forms.str.contains(r"^\w+$").to_numpy()
    form_indices = np.repeat(np.arange(len(forms)), terms.lengths)
    return forms.gather(form_indices).zip_with(
        pl.Series(is_single_word[form_indices]), terms.spellings.gather(terms.ids)
    )


def _find_trailing_gaps(forms: pl.Series) -> Ints:
    """Return the `Gap` after each of `forms`, at most `CLAUSE`: Stanza decides sentence ends."""
    padded = Mixed().tokenize("x " + forms + " x")
    return np.minimum(padded.gaps[padded.offsets[1:] - 1], np.uint8(Gap.CLAUSE))
