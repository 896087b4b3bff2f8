"""The benchmarks' inputs: public corpora, CLUTO's matrices and generated reviews."""

import argparse
import gzip
import json
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import polars as pl

import sentclust
from sentclust import Floats, Vectors
from sentclust.config.resolve import resolve_pipeline
from sentclust.pipeline.vectorize import StageExecutor

DEFAULT_DATA_DIRECTORY = Path(__file__).parents[3] / "shared"
MAX_SAMPLE_SIZE = 2000

SENTENCE_SOURCES = ("en_sent_imdb50k", "d7_hotels")
SENTENCES_PER_REVIEW = (5, 6)
"""By source, for reviews of about 100 words."""
SENTENCE_LENGTH_RANGE = (20, 300)
PRODUCT_COUNT = 50
RATED_ROW_COUNT = 100
GENERATED_CLUSTER_COUNT = 10
EMBEDDING_WIDTH = 64


@attrs.frozen
class DataDirectory:
    """A directory with `data/NAME.jsonl.gz` and `cluto/matrices/NAME.mat`."""

    path: Path
    max_rows: int | None = None
    """A limit on the rows of every text input, for a quick check of the scripts."""

    def get_corpus_path(self, name: str) -> Path:
        return self.path / "data" / f"{name}.jsonl.gz"

    def get_matrix_path(self, name: str) -> Path:
        return self.path / "cluto" / "matrices" / f"{name}.mat"

    def limit_rows(self, row_count: int) -> int:
        """Return `row_count`, reduced to `max_rows`."""
        return min(row_count, self.max_rows or row_count)

    def load_corpus(self, name: str) -> pl.DataFrame:
        """Return the labelled corpus `name`, in file order."""
        path = self.get_corpus_path(name)
        return pl.read_ndjson(path, n_rows=self.max_rows, infer_schema_length=None)

    def load_records(self, name: str) -> list[dict[str, Any]]:
        """Return the corpus `name` as parsed JSON, in which a null differs from a missing key."""
        with gzip.open(self.get_corpus_path(name), "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in islice(lines, self.max_rows)]

    def load_sample(self, name: str, positive_share: float) -> pl.DataFrame:
        """Return the first positive and negative rows of `name`, in the ratio `positive_share`."""
        corpus = self.load_corpus(name)
        shares = {"pos": positive_share, "neg": 1 - positive_share}
        classes = {label: corpus.filter(label=label) for label in shares if shares[label]}
        size = min(MAX_SAMPLE_SIZE, *(len(rows) / shares[label] for label, rows in classes.items()))
        return pl.concat(rows.head(round(size * shares[label])) for label, rows in classes.items())

    def load_vectors(self, name: str) -> tuple[Vectors, int]:
        """Return unit TF-IDF vectors and their k, for a matrix, a corpus or a number of reviews."""
        if self.get_matrix_path(name).exists():
            matrix = sentclust.read(self.get_matrix_path(name))
            assert matrix.labels is not None
            settings = {"filter": "min-df:from-rows=500", "normalize": "cosine"}
            pipeline = resolve_pipeline(settings, input_kind="counts")
            return StageExecutor(matrix.documents).compute_vectors(pipeline)[
                0
            ], matrix.labels.n_unique()
        corpus = generate_reviews(self, int(name)) if name.isdigit() else self.load_corpus(name)
        pipeline = resolve_pipeline(
            {"preset": "plain", "filter": ["stopwords", "min-df"], "weight": "tfidf"}
        )
        vectors, _ = StageExecutor(corpus["text"]).compute_vectors(pipeline)
        k = GENERATED_CLUSTER_COUNT if name.isdigit() else corpus["label"].n_unique()
        return vectors.select(vectors.norms > 0).unit, k

    def describe_vectors(self, name: str) -> str:
        """Return the table's title for the argument `name` of `load_vectors`."""
        return f"{self.limit_rows(int(name)):,} reviews" if name.isdigit() else name


def parse_arguments(parser: argparse.ArgumentParser) -> tuple[DataDirectory, argparse.Namespace]:
    """Add the options that select the data to `parser`, and parse the command line."""
    parser.add_argument(
        "--data", type=Path, default=DEFAULT_DATA_DIRECTORY, help="the directory of corpora"
    )
    parser.add_argument("--max-rows", type=int, metavar="N", help="cut each text input to N rows")
    arguments = parser.parse_args()
    if not (arguments.data / "data").is_dir():
        parser.error(f"--data {arguments.data} has no data/; see docs/reference/benchmarks.md")
    return DataDirectory(arguments.data.absolute(), arguments.max_rows), arguments


def generate_reviews(data: DataDirectory, row_count: int, seed: int = 0) -> pl.DataFrame:
    """Return `row_count` reviews, each of sentences drawn from one source corpus and label.

    `product` and `date` are random. `stars` agrees with `label`, and is null in most rows.
    """
    row_count, rng = data.limit_rows(row_count), np.random.default_rng(seed)
    pools = _load_sentence_pools(data)
    pool_indices = rng.integers(len(pools), size=row_count)
    parts = []
    for pool_index, (label, sentences, sentence_count) in enumerate(pools):
        rows = np.flatnonzero(pool_indices == pool_index)
        draws = rng.integers(len(sentences), size=(sentence_count, len(rows)))
        text = pl.concat_str([pl.lit(sentences.gather(draw)) for draw in draws], separator=" ")
        parts.append(pl.DataFrame({"id": rows}).with_columns(text=text, label=pl.lit(label)))
    stars = pl.col("label").replace_strict({"neg": 1, "pos": 5})
    products = pl.Series(rng.integers(PRODUCT_COUNT, size=row_count))
    dates = np.datetime64("2025-01-01") + rng.integers(365, size=row_count)
    reviews = pl.concat(parts).sort("id")
    return reviews.with_columns(
        product="product " + products.cast(pl.String),
        date=pl.Series(dates).cast(pl.String),
        stars=pl.when(pl.col("id") < RATED_ROW_COUNT).then(stars),
    )


def generate_embeddings(data: DataDirectory, row_count: int) -> Floats:
    """Return dense unit vectors: a random projection of the TF-IDF of `row_count` reviews."""
    vectors, _ = data.load_vectors(str(row_count))
    shape = (vectors.matrix.shape[1], EMBEDDING_WIDTH)
    projection = np.random.default_rng(0).standard_normal(shape, np.float32)
    embeddings: Floats = vectors.matrix @ projection
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    return embeddings


@cache
def _load_sentence_pools(data: DataDirectory) -> list[tuple[str, pl.Series, int]]:
    """Return the label, the sentences and the sentences per review of each source and label."""
    pools = []
    for name, sentence_count in zip(SENTENCE_SOURCES, SENTENCES_PER_REVIEW, strict=True):
        corpus = data.load_corpus(name)
        for label in ("neg", "pos"):
            texts = corpus.filter(label=label)["text"].str.replace_all(r"([.!?])\s+", "$1\n")
            sentences = texts.str.split("\n").explode()
            has_usable_length = sentences.str.len_chars().is_between(*SENTENCE_LENGTH_RANGE)
            pools.append((label, sentences.filter(has_usable_length), sentence_count))
    return pools
