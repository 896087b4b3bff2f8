"""A bounded sample of the documents for a report, independent of row order and batch size.

Each document has a pseudorandom key, the hash of its content. Each stratum (a complaint, a
cluster, a group) keeps its documents with the smallest keys: a bottom-k sample, which merges
exactly across batches.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from sentclust.data.arrays import Floats, Ints
from sentclust.data.aspects import NEGATIVE, SENTIMENTS
from sentclust.results.frames import copy_texts

MAX_SAMPLE_SIZE = 4000
"""A corpus of up to this many documents is kept whole."""
COMPLAINT_QUOTA = 100
MENTION_QUOTA = 25
"""Documents per aspect and sentiment, for praise and neutral mentions."""
CLUSTER_QUOTA = 100
GROUP_QUOTA = 15
"""Documents per cluster within a group."""
MAX_STRATIFIED_GROUPS = 200
"""A `--by` column with more distinct values gets no strata, which keeps the sample bounded."""
EXAMPLE_COUNT = 3
EXAMPLE_LENGTHS = (40, 300)
"""Examples are preferably this long: informative, and short enough to show nearly whole."""

MENTION_SCHEMA = pl.Schema(dict.fromkeys(("row", "aspect", "sentiment", "start", "end"), pl.Int64))


class DocumentSample:
    """Collects the sample from batches of documents.

    A batch has the columns `row`, `text`, `cluster`, `topic`, `typicality` and `topic_typicality`,
    and a string column `group N` for each `--by` column.
    """

    def __init__(self) -> None:
        self._documents, self._ranking = pl.DataFrame(), np.empty(0, np.int64)
        self.mentions = pl.DataFrame(schema=MENTION_SCHEMA)
        self._examples = pl.DataFrame()
        self._group_values: dict[str, pl.Series] = {}

    def add_batch(self, documents: pl.DataFrame, mentions: pl.DataFrame) -> None:
        """Merge `documents`, and their `mentions` with `MENTION_SCHEMA`, into the sample.

        Both are sorted by `row`, and follow the rows of the previous batch.
        """
        group_columns = [name for name in documents.columns if name.startswith("group ")]
        for name in group_columns:
            seen_values = pl.concat(
                [self._group_values.get(name, documents[name]), documents[name]]
            )
            self._group_values[name] = seen_values.unique().head(MAX_STRATIFIED_GROUPS + 1)
        documents = documents.with_columns(
            text_hash=pl.col("text").hash(),
            is_example_length=pl.col("text").str.len_chars().is_between(*EXAMPLE_LENGTHS),
        ).with_columns(key=pl.struct("text_hash", *group_columns).hash())
        self._examples = _select_examples(pl.concat([self._examples, documents], how="diagonal"))
        documents = pl.concat([self._documents, documents], how="diagonal")
        mentions = pl.concat([self.mentions, mentions])
        order = _order_by_key(documents["key"].to_numpy())
        positions = np.empty_like(order)
        positions[order] = np.arange(len(order))
        owners = documents["row"].to_numpy().searchsorted(mentions["row"].to_numpy())
        priorities = np.ones(len(documents))
        for selection in self._iter_priorities(documents, positions, mentions, positions[owners]):
            np.minimum.at(priorities, *selection)
        is_kept = priorities[positions] < 1
        self._documents, self.mentions = (
            copy_texts(documents.filter(is_kept)),
            mentions.filter(is_kept[owners]),
        )
        self._ranking = np.lexsort((positions[is_kept], priorities[positions[is_kept]]))

    @property
    def documents(self) -> pl.DataFrame:
        """The sample in descending priority, so that any prefix covers the strata evenly."""
        return self._documents[self._ranking]

    def get_examples(self, **values: int) -> list[str]:
        """Return the most typical texts with these `values` of `cluster`, `topic` or both."""
        if self._examples.is_empty():
            return []
        typicality = "topic_typicality" if "topic" in values else "typicality"
        ranked = _rank_examples(self._examples.filter(**values), typicality)
        return ranked["text"].head(EXAMPLE_COUNT).to_list()

    def _iter_priorities(
        self,
        documents: pl.DataFrame,
        positions: Ints,
        mentions: pl.DataFrame,
        mention_positions: Ints,
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield the positions and priorities of the documents that each kind of stratum keeps."""
        yield _fill_strata(positions, np.zeros_like(positions), MAX_SAMPLE_SIZE)
        yield _fill_strata(positions, _number_strata(documents, "cluster", "topic"), CLUSTER_QUOTA)
        for name, values in self._group_values.items():
            if len(values) <= MAX_STRATIFIED_GROUPS:
                yield _fill_strata(
                    positions, _number_strata(documents, name, "cluster"), GROUP_QUOTA
                )
        strata = mentions["aspect"].to_numpy() * len(SENTIMENTS) + mentions["sentiment"].to_numpy()
        quotas = np.where(
            np.arange(strata.max(initial=0) + 1) % len(SENTIMENTS) == NEGATIVE,
            COMPLAINT_QUOTA,
            MENTION_QUOTA,
        )
        yield _fill_strata(mention_positions, strata, quotas)


def _order_by_key(keys: Ints) -> Ints:
    """Return the argsort of `keys`, with repeats last, so that they cannot fill a stratum."""
    order = np.argsort(keys, kind="stable")
    return order[np.argsort(_rank_within_runs(keys[order]), kind="stable")]


def _rank_within_runs(values: Ints) -> Ints:
    """Return the index of each of the sorted `values` among those that equal it."""
    indices = np.arange(len(values))
    is_first = np.append(True, values[1:] != values[:-1])[: len(values)]
    return indices - np.maximum.accumulate(indices * is_first)


def _number_strata(documents: pl.DataFrame, *columns: str) -> Ints:
    """Return a code for each of `documents`, equal where their `columns` are."""
    return documents.select(pl.struct(columns).hash().rank("dense")).to_series().to_numpy()


def _fill_strata(positions: Ints, strata: Ints, quota: int | Ints) -> tuple[Ints, Floats]:
    """Return the `quota` smallest distinct `positions` of each of `strata`, and their priorities.

    `quota` is one number, or an array indexed by stratum. A priority is rank / quota.
    """
    keys = np.sort(strata.astype(np.int64) << 32 | positions)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    strata = keys >> 32
    priorities = _rank_within_runs(strata) / (quota if isinstance(quota, int) else quota[strata])
    return keys[priorities < 1] & 0xFFFF_FFFF, priorities[priorities < 1]


def _select_examples(documents: pl.DataFrame) -> pl.DataFrame:
    """Keep the most typical `documents` of each cluster and topic."""
    selections = [
        _rank_examples(documents, typicality).filter(
            pl.int_range(pl.len()).over(keys) < EXAMPLE_COUNT
        )
        for typicality, keys in (
            ("typicality", "cluster"),
            ("topic_typicality", ["cluster", "topic"]),
        )
    ]
    return copy_texts(pl.concat(selections))


def _rank_examples(documents: pl.DataFrame, typicality: str) -> pl.DataFrame:
    """Sort the distinct `documents` by preferred length, then by the column `typicality`."""
    sort_keys = ("is_example_length", pl.col(typicality).fill_nan(0), "text_hash")
    return documents.sort(*sort_keys, descending=True).filter(
        pl.col("text_hash").is_first_distinct()
    )
