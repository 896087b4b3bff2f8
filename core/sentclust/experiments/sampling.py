"""Deriving a data set from a corpus: sampling by class, and joining documents."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

import attrs
import numpy as np
import polars as pl

from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.errors import SentclustError, UsageError
from sentclust.io import names

_GOLDEN_RATIO_CONJUGATE = (5**0.5 - 1) / 2


def require_labels(corpus: Corpus, option: str) -> pl.Series:
    """Return the labels of `corpus`, or raise an error that says that `option` needs them."""
    if corpus.labels is None or corpus.labels.null_count() == len(corpus):
        raise UsageError(
            f"{corpus.source['input']} has no labels, which {option} needs. Name their column: "
            'label = "COLUMN".'
        )
    return corpus.labels


def sample_by_class(corpus: Corpus, sizes: dict[str, int], may_shrink: bool) -> Corpus:
    """Keep the first `sizes[name]` rows of each class, or with `may_shrink` the same fraction."""
    labels = require_labels(corpus, "sample")
    lowercase_labels = labels.str.to_lowercase()
    rows = {name: (lowercase_labels == name.strip().lower()).arg_true() for name in sizes}
    scarcest = min(sizes, key=lambda name: len(rows[name]) / sizes[name])
    scale = min(Fraction(len(rows[scarcest]), sizes[scarcest]), Fraction(1))
    warnings = corpus.warnings
    if scale < 1:
        shortage = (
            f"{corpus.source['input']}: sample asks for {sizes[scarcest]:,} documents of the class "
            f"{scarcest!r}, and there are {len(rows[scarcest]):,}."
        )
        if not (may_shrink and scale):
            classes = names.format_names(labels.drop_nulls().unique().sort().to_list())
            raise SentclustError(f"{shortage} Ask for fewer, or one of: {classes}.")
        warnings += (f"{shortage} Every class was reduced in proportion.",)
    mask = np.zeros(len(corpus), bool)
    for name, size in sizes.items():
        mask[rows[name].head(max(1, int(size * scale))).to_numpy()] = True
    documents = corpus.documents
    documents = documents.select(mask) if isinstance(documents, Counts) else documents.filter(mask)
    vectors = None if corpus.vectors is None else corpus.vectors.select(mask)
    return attrs.evolve(
        corpus, documents=documents, labels=labels.filter(mask), vectors=vectors, warnings=warnings
    )


def join_by_class(corpus: Corpus, min_bytes: int, max_bytes: int) -> Corpus:
    """Concatenate the documents of each class, and cut them to the same sequence of sizes."""
    if isinstance(corpus.stage_input, Counts):
        raise UsageError(f"{corpus.source['input']}: join needs text. Omit it for vectors.")
    table = pl.DataFrame({"text": corpus.documents, "label": require_labels(corpus, "join")})
    joined_rows = [
        (text, label)
        for (label,), group in table.drop_nulls().group_by("label", maintain_order=True)
        for text in _join_texts(iter(group["text"]), min_bytes, max_bytes)
    ]
    if not joined_rows:
        raise SentclustError(
            f"{corpus.source['input']}: no class has {min_bytes:,} bytes to join. Lower min_kb."
        )
    columns = zip(*joined_rows, strict=True)
    texts, labels = (pl.Series(column, dtype=pl.String) for column in columns)
    return attrs.evolve(corpus, documents=texts, labels=labels)


def _join_texts(texts: Iterator[str], min_bytes: int, max_bytes: int) -> Iterator[str]:
    """Yield concatenations of `texts`. None is reused: shared passages would reveal the class."""
    for index in count():
        # Both extremes, then a golden-ratio sequence, whose every prefix is close to uniform.
        log_position = index if index < 2 else (index - 1) * _GOLDEN_RATIO_CONJUGATE % 1
        size = round(min_bytes * (max_bytes / min_bytes) ** log_position)
        content = bytearray()
        while len(content) <= size:
            if (text := next(texts, None)) is None:
                return
            content += text.encode() + b"\n"
        last_space = content.rfind(b" ", size // 2, size + 1)
        yield content[: last_space if last_space > 0 else size].decode(errors="ignore")
