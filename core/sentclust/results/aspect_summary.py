"""The mentions of a corpus, and the table that ranks its aspects by complaints."""

from functools import cached_property

import attrs
import numpy as np
import polars as pl

from sentclust.data.arrays import Ints
from sentclust.data.aspects import NEGATIVE, POSITIVE, SENTIMENTS, Mentions
from sentclust.data.redaction import redact_texts
from sentclust.model.model import FittedModel
from sentclust.results.aspect_quotes import (
    format_quote,
    rank_quotes,
    select_distinct,
    shortlist_quotes,
)
from sentclust.results.frames import copy_texts

QUOTES_PER_ASPECT = 3
_MAX_SCANNED_LENGTH = 5000
"""polars scans a text to find a character offset, which is quadratic over a long one's mentions."""


@attrs.frozen(eq=False, slots=False)
class AspectSummary:
    """The `mentions` of the aspects `names` in `documents`."""

    names: tuple[str, ...]
    mentions: Mentions
    documents: pl.Series
    redact: bool
    """Whether quotes mask personal data."""

    def to_frame(self, first_row: int = 0) -> pl.DataFrame:
        """Return the table that `--mentions` writes. Rows are numbered from `first_row`."""
        mentions = self.mentions
        return pl.DataFrame(
            {
                "row": mentions.rows.astype(np.int64) + first_row,
                "aspect": pl.Series(self.names, dtype=pl.String).gather(mentions.aspects),
                "sentiment": pl.Series(SENTIMENTS).gather(mentions.sentiments),
                "score": mentions.scores.astype(np.float64).round(6),
                "text": _slice_texts(self.documents, mentions.rows, mentions.starts, mentions.ends),
                "start": mentions.starts.astype(np.int64),
                "end": mentions.ends.astype(np.int64),
            }
        )

    def find_pairs(self, sentiment: int | None = None) -> tuple[Ints, Ints]:
        """Return the distinct rows and aspects with a mention of `sentiment`, or of any, sorted."""
        rows, aspects, sentiment_bits = self._pairs
        if sentiment is None:
            return rows, aspects
        indices = np.flatnonzero(sentiment_bits & 1 << sentiment != 0)
        return rows.take(indices), aspects.take(indices)

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints, Ints]:
        """The distinct rows and aspects, with bit s set if the pair has the sentiment s."""
        mentions, aspect_bit_count = self.mentions, len(self.names).bit_length()
        keys = mentions.rows.astype(np.int64)
        for values, bit_count in ((mentions.aspects, aspect_bit_count), (mentions.sentiments, 2)):
            keys <<= bit_count
            keys |= values
        keys.sort()
        sentiment_bits = 1 << (keys.astype(np.uint8) & 3)
        keys >>= 2
        is_first = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
        sentiment_bits = np.bitwise_or.reduceat(sentiment_bits, np.flatnonzero(is_first))
        keys = keys[is_first]
        aspects = keys.astype(np.int32) & (1 << aspect_bit_count) - 1
        return (keys >> aspect_bit_count).astype(np.int32), aspects, sentiment_bits

    def join_names(self, sentiment: int) -> pl.Series:
        """Return, for each document, its aspects with a mention of `sentiment`, joined by `; `."""
        rows, aspects = self.find_pairs(sentiment)
        pairs = pl.DataFrame({"row": rows, "name": pl.Series(self.names, dtype=pl.String)[aspects]})
        # Joining the lists afterwards is several times faster than `str.join` in each group.
        lists = pairs.set_sorted("row").group_by("row", maintain_order=True).agg("name")
        column = pl.repeat(None, len(self.documents), dtype=pl.String, eager=True)
        return column.scatter(lists["row"], lists["name"].list.join("; "))

    @cached_property
    def shortlist(self) -> pl.DataFrame:
        """The candidate quotes, as `shortlist_quotes` returns them, with each one's `quote`."""
        shortlist = shortlist_quotes(self.mentions, self._get_texts)
        texts = self._get_texts(shortlist["index"].to_numpy(), self.redact)
        quotes = pl.Series([format_quote(text) for text in texts], dtype=pl.String)
        return copy_texts(shortlist.with_columns(quote=quotes))

    def _get_texts(self, indices: Ints, redact: bool = False) -> pl.Series:
        """Return the text of the mentions at `indices`. `redact` masks their documents first."""
        mentions = self.mentions
        rows, positions = np.unique(mentions.rows[indices], return_inverse=True)
        documents = self.documents.gather(rows)
        documents = redact_texts(documents) if redact else documents
        return _slice_texts(documents, positions, mentions.starts[indices], mentions.ends[indices])


def _slice_texts(documents: pl.Series, rows: Ints, starts: Ints, ends: Ints) -> pl.Series:
    """Return `documents[row][start:end]` for each of `rows`, `starts` and `ends`."""
    is_distant = ends > _MAX_SCANNED_LENGTH
    offsets, lengths = (pl.lit(pl.Series(v * ~is_distant)) for v in (starts, ends - starts))
    texts = documents.gather(rows).str.slice(offsets, lengths)
    if not len(indices := np.flatnonzero(is_distant)):
        return texts
    long_rows, positions = np.unique(rows[indices], return_inverse=True)
    long_documents = documents.gather(long_rows).to_list()
    spans = zip(positions.tolist(), starts[indices].tolist(), ends[indices].tolist(), strict=True)
    return texts.scatter(indices, [long_documents[row][start:end] for row, start, end in spans])


class AspectTotals:
    """Adds up the summaries of any number of batches. It keeps no batch in memory."""

    def __init__(self, model: FittedModel) -> None:
        assert model.aspects is not None
        assert model.pipeline.aspects is not None
        self._names, self._seeds = model.aspects.names, model.pipeline.aspects.seeds
        self._counts = np.zeros((3, len(self._names)), np.int64)
        self._shortlist = pl.DataFrame()
        self._document_count = 0

    def add_batch(self, batch: AspectSummary) -> None:
        for counts, sentiment in zip(self._counts, (None, NEGATIVE, POSITIVE), strict=True):
            counts += np.bincount(batch.find_pairs(sentiment)[1], minlength=len(counts))
        previous, shortlist = self._shortlist, batch.shortlist
        self._shortlist = rank_quotes(previous.vstack(shortlist)) if len(previous) else shortlist
        self._document_count += len(batch.documents)

    def build_table(self) -> pl.DataFrame:
        """Return a row per aspect, ranked by the number of documents that complain about it."""
        documents, negative, positive = self._counts
        total = max(self._document_count, 1)
        columns = {
            "name": pl.Series(self._names, dtype=pl.String),
            "documents": documents,
            "negative": negative,
            "positive": positive,
            "negative_share": negative / total,
            "positive_share": positive / total,
            "ratio": pl.Series(negative / np.where(positive, positive, np.nan)).fill_nan(None),
            "quotes": self._list_quotes(NEGATIVE),
            "positive_quotes": self._list_quotes(POSITIVE),
        }
        # The user's own aspects are listed even if nothing mentions them.
        is_seeded = np.array([name in self._seeds for name in self._names], np.bool_)
        table = pl.DataFrame(columns).filter((documents > 0) | is_seeded)
        return table.sort("negative", "documents", "name", descending=[True, True, False])

    def _list_quotes(self, sentiment: int) -> pl.Series:
        candidates: list[list[str]] = [[] for _ in self._names]
        if len(shortlist := self._shortlist):
            for aspect, quote in shortlist.filter(sentiment=sentiment)["aspect", "quote"].rows():
                candidates[aspect].append(quote)
        quotes = [
            [texts[index] for index in select_distinct(texts, QUOTES_PER_ASPECT)]
            for texts in candidates
        ]
        return pl.Series(quotes, dtype=pl.List(pl.String))
