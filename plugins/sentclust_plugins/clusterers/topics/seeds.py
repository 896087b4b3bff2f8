"""Seeded topics: from seed words to anchor documents, and from those to similar documents.

An anchor matrix has shape (documents, seeded topics). A row sums to 1 if the document is known to
belong to those topics, and to less if the evidence is weak, as for a passing mention.
"""

from collections.abc import Mapping

import numpy as np

from sentclust import Bools, Counts, Floats, Ints, Sparse, State, Vectors, warn
from sentclust_plugins.clusterers.topics import tuning
from sentclust_plugins.clusterers.topics.embedding import embed_documents, multiply_in_blocks
from sentclust_plugins.common.text.stemming import stem_terms
from sentclust_plugins.common.text.wordlists import load_function_words


def fit_seed_words(words: Mapping[str, Vectors], counts: Counts) -> tuple[list[str], State]:
    """Return the groups of `words` that occur in `counts`, and the state for `compute_anchors`.

    In text, seeds match the stems of the unfiltered tokens, so no filter can drop a seed. In a
    matrix file they match columns. A seed that no document contains causes a warning.
    """
    terms_by_seed = {
        (group, text): terms
        for group, seeds in words.items()
        for text, terms in _extract_seed_terms(seeds.counts, counts.words is not None).items()
    }
    state: State = {"words_per_mention": np.array([tuning.WORDS_PER_MENTION])}
    vocabulary = counts.terms.to_list() if terms_by_seed else []
    if terms_by_seed and counts.words is not None:
        vocabulary = sorted({term for terms in terms_by_seed.values() for term in terms})
        state["seed_stems"] = np.frombuffer("\n".join(vocabulary).encode(), np.uint8)
    column_by_term = {term: column for column, term in enumerate(vocabulary)}
    matrix = _count_seed_terms(counts, state)
    phrases: dict[tuple[str, tuple[int, ...]], None] = {}
    matched_groups = set()
    for (group, text), terms in terms_by_seed.items():
        columns = tuple(column_by_term[term] for term in terms)
        if columns:
            phrases[group, columns] = None
        if columns and _count_phrase(matrix, np.array(columns)).any():
            matched_groups.add(group)
        else:
            warn(f"The seed {text!r} of {group!r} does not occur in the fitted documents.")
    groups = [group for group in words if group in matched_groups]
    for group in (group for group in words if group not in matched_groups):
        warn(f"No document has a seed word of {group!r}, so no topic has that name.")
    kept = [(groups.index(group), columns) for group, columns in phrases if group in groups]
    return groups, state | {
        "seed_groups": np.array([index for index, _ in kept], np.int64),
        "seed_sizes": np.array([len(columns) for _, columns in kept], np.int64),
        "seed_columns": np.array([column for _, columns in kept for column in columns], np.int64),
    }


def compute_anchors(counts: Counts, state: State) -> Floats:
    """Return the anchor matrix of `counts`: each topic's share of a document's seed mentions."""
    groups = state["seed_groups"]
    mentions = np.zeros((len(counts), groups.max(initial=-1) + 1), np.float32)
    if not len(groups):
        return mentions
    matrix = _count_seed_terms(counts, state)[:, state["seed_columns"]].tocsc()
    phrases = np.split(np.arange(matrix.shape[1]), np.cumsum(state["seed_sizes"])[:-1])
    for group, columns in zip(groups, phrases, strict=True):
        mentions[:, group] += _count_phrase(matrix, columns)
    decisive_counts = np.maximum(counts.lengths / state.get("words_per_mention", np.inf), 1)
    return np.asarray(mentions / np.maximum(mentions.sum(axis=1), decisive_counts)[:, None], "f4")


def find_decisive_rows(anchors: Floats) -> Bools:
    """Return a mask of the rows of `anchors` that sum to 1, up to rounding."""
    return np.asarray(anchors.sum(axis=1) > 1 - 1e-4)


def propagate_anchors(similarities: Floats, anchors: Floats, seed: int) -> Ints:
    """Return each document's seeded topic, or -1, from the (n, n) cosines `similarities`.

    A document that is no decisive anchor joins the topic whose anchors are densest around it, if
    that density is well above the corpus mean. It is measured against the density around the
    anchors themselves, because seeds mark an unknown share of a topic (Elkan and Noto 2008).
    """
    points = embed_documents(similarities, anchors.shape[1], seed)
    kernel = np.maximum(multiply_in_blocks(points, points.T), 0)
    kernel **= tuning.KERNEL_POWER
    np.fill_diagonal(kernel, 0)
    kernel /= np.maximum(kernel.sum(axis=1, keepdims=True), 1e-9)
    densities = kernel @ anchors
    anchor_densities = (densities * anchors).sum(axis=0) / np.maximum(anchors.sum(axis=0), 1e-9)
    # An isolated anchor has no density around it, so the corpus mean is the lower bound.
    mean_densities = densities.mean(axis=0)
    lifts = (densities - mean_densities) / (np.maximum(anchor_densities, mean_densities) + 1e-9)
    labels = np.where(lifts.max(axis=1) > tuning.MIN_ANCHOR_LIFT, lifts.argmax(axis=1), -1)
    # Anchors are sparse, so a topic has gaps. A document surrounded by its members joins it too.
    member_shares = kernel @ (labels[:, None] == np.arange(anchors.shape[1])).astype(np.float32)
    labels = np.where(member_shares.max(axis=1) > 0.5, member_shares.argmax(axis=1), labels)
    return np.where(find_decisive_rows(anchors), anchors.argmax(axis=1), labels)


def fit_threshold(cosines: Floats, is_member: Bools) -> float:
    """Return the cut on `cosines` that best reproduces `is_member`. It is 2 if none should pass."""
    order = np.argsort(-cosines, kind="stable")
    gains = np.append(0, np.cumsum(np.where(is_member[order], 1, -1)))
    accepted_count = int(gains.argmax())
    if not accepted_count:
        return 2.0
    return float(np.append(cosines[order], 0)[accepted_count - 1 : accepted_count + 1].mean())


def _extract_seed_terms(seeds: Counts, use_tokens: bool) -> dict[str, list[str]]:
    """Return the terms that a document needs for each text of `seeds`; none if it cannot match."""
    assert seeds.texts is not None
    assert seeds.words is not None
    terms_by_text = {}
    for row, (text, words) in enumerate(zip(seeds.texts, seeds.words.to_lists(), strict=True)):
        if use_tokens:
            content_words = [word for word in words if word not in load_function_words()]
            terms_by_text[text] = sorted(set(stem_terms(content_words or words)))
        else:
            row_counts = seeds.matrix[[row]]
            is_complete = row_counts.sum() == seeds.lengths[row]
            terms_by_text[text] = seeds.terms[row_counts.indices].to_list() if is_complete else []
    return terms_by_text


def _count_seed_terms(counts: Counts, state: State) -> Sparse:
    """Return the count matrix that `state["seed_columns"]` indexes."""
    import polars as pl

    if "seed_stems" not in state or counts.words is None:
        return counts.matrix
    stems = pl.Series(state["seed_stems"].tobytes().decode().split("\n"))
    return Counts.from_tokens(counts.words.apply_stemmer(stem_terms), (stems, stems)).matrix


def _count_phrase(matrix: Sparse, columns: Ints) -> Floats:
    """Return the minimum of each row of `matrix` over `columns`."""
    return np.asarray(matrix[:, columns].toarray().min(axis=1))
