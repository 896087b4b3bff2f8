"""Selecting one positive and one negative sentence for each topic."""

import attrs
import polars as pl

from sentclust.config.seed_words import POLARITIES
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.data.redaction import redact_texts
from sentclust.model.assignment import Predictions, assign_corpus
from sentclust.model.model import FittedModel
from sentclust.results.assignment import Assignment

CANDIDATE_DOCUMENT_COUNT = 80
"""Sentences come from this many of the most typical documents of each topic and polarity."""
SHORTLIST_SIZE = 30
"""Sentences per topic and polarity whose sentiment is predicted, which may run an encoder."""
MAX_QUOTE_LENGTH = 140
MIN_WORD_COUNT = 3
INFORMATIVE_WORD_COUNT = 14
"""A sentence's relevance grows with its number of distinct words, up to this many."""
MIN_CONFIDENCE = 0.75
"""The minimum probability that a quote has its polarity."""

_SENTENCE_BOUNDARY = r"([.!?؟؛])\s+|([a-z][.!?])([A-Z][a-z ])|\.{2,}|<[^<>]{1,20}>"
_CLAUSE_BOUNDARY = r"[,;،]\s|\s-+\s|\s{2,}"
_MARKUP = r"&#?\w+;|://"


def select_topic_quotes(main: Assignment, topics: Assignment) -> dict[tuple[int, str], str]:
    """Map each (cluster of `topics`, polarity in `main`) to its most relevant sentence."""
    if isinstance(main.corpus.documents, Counts):
        return {}
    candidates = _collect_candidates(main, topics, main.corpus.documents)
    if candidates.is_empty():
        return {}
    predicted = _predict_sentences(topics.model, candidates["text"])
    relevance = _weight_informative_sentences(topics.model) * predicted.cluster_scores
    candidates = candidates.with_columns(relevance=relevance)
    candidates = _take_top(
        candidates.filter(candidates["topic"] == predicted.labels), SHORTLIST_SIZE
    )
    if candidates.is_empty():
        return {}
    predicted = _predict_sentences(main.model, candidates["text"])
    candidates = candidates.with_columns(probability=predicted.cluster_scores)
    candidates = candidates.filter(candidates["label"] == predicted.labels)
    if main.model.pipeline.scores_polarity:
        probability = pl.col("probability")
        confidence = pl.when(polarity=POLARITIES[1]).then(probability).otherwise(1 - probability)
        candidates = candidates.filter(confidence >= MIN_CONFIDENCE)
        candidates = candidates.with_columns(pl.col("relevance") * (confidence - 0.5) ** 2)
    selected = _take_top(candidates, 1).select("topic", "polarity", "text")
    return {(topic, polarity): text for topic, polarity, text in selected.iter_rows()}


def _predict_sentences(model: FittedModel, sentences: pl.Series) -> Predictions:
    return assign_corpus(attrs.evolve(model, topics=None), Corpus(pl.DataFrame(), sentences))


def _weight_informative_sentences(topic_model: FittedModel) -> pl.Expr:
    """Favour longer sentences with a topic keyword. Cosine alone would select "Great mouse!"."""
    text = pl.col("text").str.to_lowercase()
    keyword_lists = pl.Series([name.keywords[:3] for name in topic_model.names], dtype=pl.List(str))
    keywords = pl.lit(keyword_lists).gather(pl.col("topic"))
    has_keyword = pl.any_horizontal(
        text.str.contains(
            keywords.list.get(rank, null_on_oob=True).str.to_lowercase(), literal=True
        )
        for rank in range(3)
    )
    word_count = text.str.split(" ").list.n_unique().clip(upper_bound=INFORMATIVE_WORD_COUNT)
    return word_count**0.75 * pl.when(has_keyword).then(1.5).otherwise(1)


def _collect_candidates(main: Assignment, topics: Assignment, texts: pl.Series) -> pl.DataFrame:
    """Return the short sentences of typical `texts`, with their document's clusters."""
    documents = pl.DataFrame(
        {
            "topic": topics.labels,
            "label": main.labels,
            "polarity": pl.Series(main.names, dtype=pl.String),
            "text": texts,
            "relevance": topics.typicality,
        }
    ).filter(pl.col("topic") >= 0, pl.col("polarity").is_in(POLARITIES))
    typical_documents = _take_top(documents, CANDIDATE_DOCUMENT_COUNT).drop("relevance")
    if main.redact:
        typical_documents = typical_documents.with_columns(redact_texts(typical_documents["text"]))
    return split_quotable_sentences(typical_documents).unique(maintain_order=True)


def _take_top(frame: pl.DataFrame, count: int) -> pl.DataFrame:
    """Keep the `count` most relevant rows of each topic and polarity. The text breaks ties."""
    ranked = frame.sort("relevance", "text", descending=[True, False])
    return ranked.group_by("topic", "polarity", maintain_order=True).head(count)


def split_quotable_sentences(frame: pl.DataFrame) -> pl.DataFrame:
    """Return a row per quotable sentence of `frame["text"]`. Long ones are split into clauses."""
    text = pl.col("text")
    is_short = text.str.len_chars() <= MAX_QUOTE_LENGTH
    sentences = text.str.replace_all(_SENTENCE_BOUNDARY, "$1$2\n$3")
    clauses = pl.when(is_short).then(text).otherwise(text.str.replace_all(_CLAUSE_BOUNDARY, "\n"))
    for lines in (sentences, clauses):
        frame = frame.with_columns(lines.str.split("\n")).explode("text")
    frame = frame.with_columns(text.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars())
    has_enough_words = text.str.count_matches(" ", literal=True) >= MIN_WORD_COUNT - 1
    return frame.filter(is_short, has_enough_words, ~text.str.contains(_MARKUP))
