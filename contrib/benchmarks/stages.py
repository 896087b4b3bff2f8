"""The stages before and after the clusterer, where another library does the same job."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl
from corpora import generate_reviews
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors
from textblob.en import tag
from timing import Row, compare_calls, copy_without_caches
from workspace import Workspace

from sentclust import Counts, Evaluator, Outcome, Statistics, Vectors, Weighting
from sentclust.config.resolve import resolve_pipeline
from sentclust_plugins.filters.adj_adv import AdjAdv
from sentclust_plugins.tokenizers.mixed import Mixed

REPEAT_COUNT = 2
ROW_COUNT = 20_000
TAGGED_ROW_COUNT = 1_000
EVALUATED_ROW_COUNT = 5_000
WEIGHTINGS = ("tfidf", "bm25", "dph", "hlm")

_compare_stage = partial(compare_calls, repeat_count=REPEAT_COUNT)


def generate_rows(workspace: Workspace) -> Iterator[Row]:
    reviews = generate_reviews(workspace.data, ROW_COUNT)["text"]
    articles = workspace.data.load_corpus("ar_news_bbc")["text"]
    for texts, noun in ((reviews, "reviews"), (articles, "Arabic articles")):
        peer = partial(CountVectorizer().fit_transform, texts.to_list())
        job, title = "tokenizer `mixed`, to counts", f"{len(texts):,} {noun}"
        yield _compare_stage(job, title, partial(_count_terms, texts), "CountVectorizer", peer)
    yield _compare_tagging(reviews.head(TAGGED_ROW_COUNT))
    counts = _count_terms(reviews)
    for name in WEIGHTINGS:
        apply = partial(_apply_weighting, resolve_pipeline({"weight": name}).weight.method, counts)
        peer = partial(TfidfTransformer(norm=None).fit_transform, counts.matrix)
        job, title = f"weighting `{name}`", f"{len(reviews):,} reviews"
        yield _compare_stage(job, title, apply, "TfidfTransformer", peer)
    yield from _compare_evaluators(workspace.data.load_vectors(str(EVALUATED_ROW_COUNT))[0])


def _count_terms(texts: pl.Series) -> Counts:
    return Counts.from_tokens(Mixed().tokenize(texts))


def _apply_weighting(weighting: Weighting, counts: Counts) -> Vectors:
    return weighting.vectorize(counts, Statistics.from_counts(counts), {})


def _compare_tagging(texts: pl.Series) -> Row:
    return _compare_stage(
        "filter `adj-adv`, from text",
        f"{len(texts):,} reviews",
        lambda: AdjAdv().apply(Mixed().tokenize(texts, True)),
        "TextBlob",
        lambda: [[word for word, pos in tag(text) if pos[:2] in ("JJ", "RB")] for text in texts],
    )


def _compare_evaluators(vectors: Vectors) -> Iterator[Row]:
    rows = np.arange(len(vectors))
    labels, names = rows % 2, ("even", "odd")

    def compute_score(evaluator: Evaluator) -> float | None:
        fitted = (copy_without_caches(vectors), rows)
        return evaluator.score(Outcome(labels, names, labels, names, fitted))

    index = NearestNeighbors(n_neighbors=20, metric="cosine", n_jobs=-1).fit(vectors.matrix)
    peers = {
        "knn-agreement": index.kneighbors,
        "silhouette": partial(silhouette_score, vectors.matrix, labels, metric="cosine"),
    }
    for name, peer in peers.items():
        (step,) = resolve_pipeline({"evaluate": [name]}).evaluate
        job, title = f"evaluator `{name}`", f"{len(vectors):,} reviews"
        yield _compare_stage(job, title, partial(compute_score, step.method), "scikit-learn", peer)
