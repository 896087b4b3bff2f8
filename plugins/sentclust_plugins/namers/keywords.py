"""The `keywords` namer."""

import re
from collections.abc import Sequence
from itertools import product

import attrs
import numpy as np

from sentclust import Clustering, Counts, Ints, Name, Namer, Vectors, build_csr, param
from sentclust_plugins.namers.phrases import (
    Candidate,
    TokenSample,
    build_candidates,
    sample_cluster_tokens,
)

# Tuned by reading the names for the news and review corpora.
NAME_LENGTH = 3
"""The number of keywords in a name, unless it needs more to cover its cluster or to be unique."""
MAX_NAME_LENGTH = 5
MIN_NAME_COVERAGE = 0.5
"""More than this share of a cluster's documents must contain a keyword of its name."""
CANDIDATES_PER_KEYWORD = 8
"""Terms considered for each keyword, as many are stop words, variants or parts of a phrase."""
MIN_TERM_SHARE = 0.02
"""A term in a smaller share of a cluster's documents is no candidate."""
EVIDENCE_TERM_COUNT = 40
MAX_EVIDENCE_FORMS = 300

# A handle, an e-mail address, or five digits as in a phone, card or id number.
_IDENTIFIER = re.compile(r"@|(?:\d\D*){5}")


@attrs.frozen
class Keywords(Namer):
    """The words and phrases that set each cluster apart, as they are written.

    With p the share of the cluster's documents that have a term, and q that of the other documents:

        score = p ln(p / q)

    Stop words, numbers and identifiers are left out, and the forms of a word are shown once, in the
    cluster's commonest spelling. A word that is mostly used in one phrase is shown as that phrase.

    The name is the first three keywords if most of the cluster's documents have one of them.
    Otherwise it is up to five words chosen to cover the most documents, after `mixed:` if they too
    cover no more than half. It has no word that only one document uses. Names that the clusterer
    gave are kept. A cluster with no shared word, or of an unlabelled matrix, is `cluster N`.

    Source: the term's part in the Kullback-Leibler divergence, as in Tomokiyo and Hurst (2003).

    Cost: linear in the nonzero counts. Phrases and coverage are measured on about 200,000 tokens.
    """

    revision = 2

    top: int = param(10, "Keywords for each cluster.", ge=1, le=1000)

    def name(self, vectors: Vectors, clustering: Clustering, k: int) -> list[Name]:
        counts, labels = vectors.counts, clustering.labels
        columns = _rank_columns(counts, labels, k, CANDIDATES_PER_KEYWORD * max(self.top, 10))
        spellings = [counts.spellings.gather(best).to_list() for best in columns]
        samples = sample_cluster_tokens(counts, labels, k)
        used_names = {name.text for name in clustering.names.values()}
        has_term_names, names = _has_term_names(counts), []
        for cluster, terms in enumerate(build_candidates(spellings)):
            sample = samples[cluster]
            candidates = [term for term in terms if not (sample and _IDENTIFIER.search(term.text))]
            keywords = _select_keywords(candidates, sample, self.top)
            if cluster in clustering.names:
                name = clustering.names[cluster]
            elif cluster not in labels:
                name = Name(_number_name("empty", used_names))
            elif has_term_names:
                text = _build_name(keywords, candidates, sample, used_names)
                name = Name(text and _number_name(text, used_names))
            else:
                name = Name("")
            keyword_texts = name.keywords or tuple(keyword.text for keyword in keywords)
            evidence = name.evidence or _list_evidence(candidates, sample)
            names.append(attrs.evolve(name, keywords=keyword_texts, evidence=evidence))
            used_names.add(name.text)
        return names


def _has_term_names(counts: Counts) -> bool:
    """Return False for a matrix whose columns are only numbered: `col1`, `col2` and so on."""
    return counts.words is not None or not counts.terms.str.contains(r"^col\d+$").all()


def _rank_columns(counts: Counts, labels: Ints, k: int, column_count: int) -> list[Ints]:
    """Return up to `column_count` columns for each of `k` clusters, by descending score."""
    matrix, is_assigned = counts.matrix, labels >= 0
    # Repeats within a document add just enough weight to break the ties of a small cluster.
    weights = 1 + 1e-3 * np.clip(matrix.data - 1, 0, 9)
    presence = build_csr(weights, matrix.indices, matrix.indptr, matrix.shape[1])
    membership = build_csr(
        is_assigned.astype(np.float32), np.maximum(labels, 0), np.arange(len(labels) + 1), k
    )
    cluster_dfs = membership.T.tocsr() @ presence
    cluster_dfs.sort_indices()
    total_dfs, sizes = cluster_dfs.sum(axis=0), np.bincount(labels[is_assigned], minlength=k)
    ranked_columns = []
    for cluster, size in enumerate(sizes):
        entries = slice(*cluster_dfs.indptr[cluster : cluster + 2])
        columns, dfs = cluster_dfs.indices[entries], cluster_dfs.data[entries].astype(np.float64)
        # With no other cluster to compare with, the commonest terms rank first.
        other_count = (sizes.sum() - size) or 2 * size
        p, q = dfs / size, (total_dfs[columns] - dfs + 0.5) / (other_count + 1)
        scores = p * np.log(p / q)
        order = np.argsort(-scores, kind="stable")
        distinctive = order[((scores > 0) & (p >= MIN_TERM_SHARE))[order]]
        ranked_columns.append(columns[(distinctive if len(distinctive) else order)[:column_count]])
    return ranked_columns


def _select_keywords(
    candidates: list[Candidate], sample: TokenSample | None, keyword_count: int
) -> list[Candidate]:
    """Return the first `keyword_count` of `candidates` in their usual form, with no word twice."""
    informative = [candidate for candidate in candidates if candidate.is_informative]
    informative_stems = {stem for candidate in informative for stem in candidate.stems}
    keywords: list[Candidate] = []
    for candidate in informative or candidates:
        if len(keywords) == keyword_count:
            break
        if any(_share_word(candidate, keyword) for keyword in keywords):
            continue
        form = candidate
        if sample:
            form = sample.find_usual_form(candidate, informative_stems)
        overlapping = [keyword for keyword in keywords if _share_word(form, keyword)]
        if not overlapping:
            keywords.append(form)
        elif all(_can_replace(form, keyword) for keyword in overlapping):
            keywords[keywords.index(overlapping[0])] = form
            keywords = [keyword for keyword in keywords if keyword not in overlapping]
    return keywords


def _share_word(first: Candidate, second: Candidate) -> bool:
    stem_pairs = product(first.stems, second.stems)
    return any(_are_variants(*sorted(pair, key=len)) for pair in stem_pairs)


def _are_variants(shorter: str, longer: str) -> bool:
    """Return whether two stems are forms of one word, such as `israel` and `israeli`."""
    is_arabic = _is_arabic(shorter)
    if is_arabic and len(shorter) >= 3 and longer[0] in "بلف" and longer[1:] == shorter:
        return True
    min_length = max(4 if is_arabic else 5, len(longer) - 3)
    is_prefix = len(shorter) >= min_length and longer.startswith(shorter)
    return shorter == longer or (is_prefix and shorter.isalpha() and longer.isalpha())


def _can_replace(phrase: Candidate, keyword: Candidate) -> bool:
    """Return whether `phrase` contains `keyword` and has a fifth of its occurrences or more."""
    is_frequent = 5 * len(phrase.occurrence_rows) >= len(keyword.occurrence_rows)
    return is_frequent and set(keyword.stems) < set(phrase.stems)


def _list_evidence(candidates: list[Candidate], sample: TokenSample | None) -> tuple[str, ...]:
    """Return every spelling in `sample` of the first of `candidates`."""
    if sample is None:
        return ()
    terms = [term for term in candidates if term.is_informative][:EVIDENCE_TERM_COUNT]
    forms = sample.list_word_forms(term.stems[0] for term in terms if len(term.stems) == 1)
    return tuple(dict.fromkeys([term.text for term in terms] + forms))[:MAX_EVIDENCE_FORMS]


def _build_name(
    keywords: list[Candidate],
    candidates: list[Candidate],
    sample: TokenSample | None,
    used_names: set[str],
) -> str:
    """Return a name from the cluster's `keywords`, or from `candidates` if those cover too little.

    It takes further keywords to differ from `used_names`, and is empty if no keyword is shared.
    """
    keywords = [keyword for keyword in keywords if keyword.is_shared]
    if not keywords:
        return ""
    if sample and not _covers_cluster(keywords[:NAME_LENGTH], sample):
        words = _select_covering_words(candidates, sample) or keywords[:NAME_LENGTH]
        if _covers_cluster(words, sample):
            return _join_keywords(words)
        prefix = "متنوع" if _is_arabic(words[0].text) else "mixed"
        return f"{prefix}: {_join_keywords(words[:NAME_LENGTH])}"
    names = [_join_keywords(keywords[:size]) for size in range(NAME_LENGTH, MAX_NAME_LENGTH + 1)]
    return next((name for name in names if name not in used_names), names[0])


def _covers_cluster(keywords: Sequence[Candidate], sample: TokenSample) -> bool:
    covered_rows = {row for keyword in keywords for row in keyword.occurrence_rows}
    return len(covered_rows) > MIN_NAME_COVERAGE * sample.document_count


def _select_covering_words(candidates: list[Candidate], sample: TokenSample) -> list[Candidate]:
    """Return a greedy cover of the documents in `sample` by `candidates`, of a name's length."""
    rows_by_word = {
        word: set(sample.rows[sample.find_occurrences(word)].tolist())
        for word in candidates
        if word.is_informative
    }
    words: list[Candidate] = []
    covered_rows: set[int] = set()
    while rows_by_word and len(words) < MAX_NAME_LENGTH:
        best = max(rows_by_word, key=lambda word: len(rows_by_word[word] - covered_rows))
        rows = rows_by_word.pop(best)
        if rows <= covered_rows or (len(words) >= NAME_LENGTH and _covers_cluster(words, sample)):
            break
        form = sample.find_usual_form(best, set())
        if form.is_shared and not any(_share_word(form, word) for word in words):
            words.append(form)
            covered_rows |= rows
    return words


def _join_keywords(keywords: Sequence[Candidate]) -> str:
    separator = "، " if _is_arabic(keywords[0].text) else ", "
    return separator.join(keyword.text for keyword in keywords)


def _number_name(name: str, used_names: set[str]) -> str:
    """Return `name`, followed by a number if it is one of `used_names`."""
    names = [name, *(f"{name} ({number})" for number in range(2, len(used_names) + 2))]
    return next(name for name in names if name not in used_names)


def _is_arabic(word: str) -> bool:
    return "\u0600" <= word < "\u0700"
