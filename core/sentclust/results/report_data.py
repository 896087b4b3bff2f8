"""Building a report's `ReportData` from the batches of a run or a prediction."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import PurePath
from typing import Protocol, Self

import numpy as np
import polars as pl

from sentclust.config.pipeline import Pipeline
from sentclust.data.arrays import Floats, Ints, concatenate_ranges, split_slices
from sentclust.data.clustering import Name, Outcome
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.data.redaction import redact_text, redact_texts
from sentclust.io.values import cast_to_text
from sentclust.model.model import FittedModel
from sentclust.report.data import (
    ClusterSummary,
    Confusion,
    Document,
    ReportData,
    Score,
    Subject,
)
from sentclust.results.aspect_summary import AspectSummary
from sentclust.results.document_sample import MAX_SAMPLE_SIZE, MENTION_SCHEMA, DocumentSample
from sentclust.results.grouping import Grouping, GroupSpec
from sentclust.results.observations import Observations, find_polarity_clusters
from sentclust.results.report_groups import convert_breakdown, convert_changes
from sentclust.results.sheets import Totals

MAX_QUOTED_CLUSTERS = 60
"""A report lists no more, so the others need no quote."""
MAX_QUOTE_LENGTH = 1000
_SAMPLED_BLOCK_ROWS = 1 << 17
"""Documents that are merged into the sample at a time, which bounds the memory."""
_LISTED_BLOCK_ROWS = 500
"""Documents that are masked at a time. A page often has space for only part of the sample."""


class Batch(Protocol):
    """The part of an `Assignment` that a report reads."""

    @property
    def corpus(self) -> Corpus: ...
    @property
    def labels(self) -> Ints: ...
    @property
    def typicality(self) -> Floats: ...
    @property
    def by(self) -> tuple[GroupSpec, ...]: ...
    @property
    def topics(self) -> Self | None: ...
    @property
    def aspects(self) -> AspectSummary | None: ...


class ReportTotals(Totals, Protocol):
    """The figures over all batches: an `Assignment` or `RunningTotals`."""

    @property
    def groupings(self) -> dict[str, Grouping]: ...
    @property
    def observations(self) -> Observations: ...
    @property
    def warnings(self) -> Collection[str]: ...


class ReportBuilder:
    """Accumulates what a report shows of the predictions of `model`, in bounded memory.

    With `redact`, every string that comes from the input has its personal data masked.
    """

    def __init__(self, model: FittedModel, redact: bool = True) -> None:
        self._model, self._redact = model, redact
        self._row_count = 0
        self._source: dict[str, str] = {}
        self._sample = DocumentSample()

    def add_batch(self, batch: Batch) -> None:
        """Add `batch`, whose rows follow those of the previous batch."""
        # Documents from memory have only a placeholder for a name.
        source = batch.corpus.source | ({} if batch.corpus.paths else {"input": ""})
        self._source = self._source or source
        if not isinstance(batch.corpus.documents, Counts):
            topic_labels = batch.topics.labels if batch.topics else np.full(len(batch.labels), -1)
            columns = {
                "row": self._row_count + np.arange(len(batch.labels)),
                "text": batch.corpus.documents,
                "cluster": batch.labels.astype(np.int64),
                "topic": topic_labels.astype(np.int64),
                "typicality": batch.typicality.astype(np.float64),
                "topic_typicality": (batch.topics or batch).typicality.astype(np.float64),
            }
            for index, spec in enumerate(batch.by):
                columns[f"group {index}"] = cast_to_text(batch.corpus.table[spec.column])
            documents = pl.DataFrame(columns)
            for rows in split_slices(len(documents), _SAMPLED_BLOCK_ROWS):
                self._sample.add_batch(
                    documents[rows], self._tabulate_mentions(batch.aspects, rows)
                )
        self._row_count += len(batch.labels)

    def build_data(
        self,
        totals: ReportTotals,
        topic_quotes: Mapping[int, tuple[str, str]] = {},
        is_training_data: bool = False,
    ) -> ReportData:
        """Return the report's data, with the figures of `totals`.

        `topic_quotes` has a complaint and a praise for each topic; without one, a typical document
        is quoted. Unless `is_training_data`, the documents were compared with the model's baseline.
        """
        model, source = self._model, dict(self._source)
        # The page is for sharing, so it names the files but not their directories.
        file_names = (PurePath(name).name for name in source.pop("input", "").split(", "))
        topic_names = model.topics.names if model.topics else ()
        cluster_names = [name.text for name in model.names]
        aspect_table, groupings = totals.aspect_table, totals.groupings
        contingency = totals.observations.count_topics_by_cluster(model)
        was_compared = (model.baseline is not None and not is_training_data) or any(
            grouping.period and grouping.regular_count > 1 for grouping in groupings.values()
        )
        return ReportData(
            title=self._mask_text(", ".join(file_names)),
            document_count=self._row_count,
            clusters=self._summarize_clusters(model.names, contingency.sum(0), "cluster"),
            topics=self._summarize_clusters(topic_names, contingency.sum(1), "topic"),
            subjects=self._list_topics(contingency, topic_quotes)
            if aspect_table is None
            else self._list_aspects(aspect_table),
            subject_kind="aspect" if model.aspects else "topic",
            complaining_count=len(np.unique(totals.observations.complaints[0])),
            breakdowns=[
                convert_breakdown(totals.breakdowns[key], grouping, cluster_names, self._mask_text)
                for key, grouping in groupings.items()
            ],
            changes=convert_changes(totals.changes, self._mask_text) if was_compared else None,
            documents=self._iter_documents(totals),
            notes=self._mask_texts(totals.warnings),
            settings=model.pipeline.to_settings(include_defaults=True),
            source={key: self._mask_text(value) for key, value in source.items()},
            is_redacted=self._redact,
        )

    def _mask_text(self, text: str) -> str:
        return redact_text(text) if self._redact else text

    def _mask_texts(self, texts: Iterable[str]) -> list[str]:
        return [self._mask_text(text) for text in texts]

    def _tabulate_mentions(self, aspects: AspectSummary | None, rows: slice) -> pl.DataFrame:
        """Return the mentions of `aspects` in the `rows` of the current batch."""
        if aspects is None:
            return pl.DataFrame(schema=MENTION_SCHEMA)
        mentions = aspects.mentions
        block = slice(*mentions.rows.searchsorted(np.array([rows.start, rows.stop], np.int32)))
        fields = (mentions.aspects, mentions.sentiments, mentions.starts, mentions.ends)
        columns = [mentions.rows[block].astype(np.int64) + self._row_count]
        return pl.DataFrame(
            columns + [field[block] for field in fields], MENTION_SCHEMA, orient="col"
        )

    def _select_quotes(self, **values: int) -> list[str]:
        """Return the typical documents with these `values`, each on one line."""
        if max(values.values()) >= MAX_QUOTED_CLUSTERS:
            return []
        texts = self._mask_texts(self._sample.get_examples(**values))
        return [" ".join(text[:MAX_QUOTE_LENGTH].split()) for text in texts]

    def _summarize_clusters(
        self, names: tuple[Name, ...], sizes: Ints, column: str
    ) -> list[ClusterSummary]:
        return [
            ClusterSummary(
                index=index,
                name=self._mask_text(name.text),
                size=int(sizes[index]),
                keywords=self._mask_texts(name.keywords),
                evidence=self._mask_texts(name.evidence),
                details=name.details,
                quotes=self._select_quotes(**{column: index}),
            )
            for index, name in enumerate(names)
        ]

    def _list_aspects(self, table: pl.DataFrame) -> list[Subject]:
        columns = ("name", "documents", "negative", "positive", "quotes", "positive_quotes")
        names = self._model.aspect_names
        return [Subject(names.index(row[0]), *row) for row in table.select(columns).rows()]

    def _list_topics(
        self, contingency: Ints, quotes: Mapping[int, tuple[str, str]]
    ) -> list[Subject]:
        """Cross the second grouping with the main one, if that is by polarity."""
        clusters = find_polarity_clusters(self._model)
        if self._model.topics is None or not clusters:
            return []

        def select_quotes(topic: int, polarity: str) -> list[str]:
            if sentence := quotes.get(topic, ("", ""))[polarity == "positive"]:
                return [sentence]
            return self._select_quotes(topic=topic, cluster=clusters[polarity])

        return [
            Subject(
                index=topic,
                name=self._mask_text(name.text),
                document_count=int(contingency[topic].sum()),
                negative_count=int(contingency[topic, clusters["negative"]]),
                positive_count=int(contingency[topic, clusters["positive"]]),
                negative_quotes=select_quotes(topic, "negative"),
                positive_quotes=select_quotes(topic, "positive"),
            )
            for topic, name in enumerate(self._model.topics.names)
        ]

    def _iter_documents(self, totals: ReportTotals) -> Iterator[Document]:
        documents = self._sample.documents.head(MAX_SAMPLE_SIZE)
        if documents.is_empty():
            return
        group_columns = [
            grouping.map_values(documents[f"group {index}"])
            .replace_strict(
                {value: row for row, value in enumerate(totals.breakdowns[key]["value"])}
            )
            .alias(f"group {index}")
            for index, (key, grouping) in enumerate(totals.groupings.items())
        ]
        documents = documents.select("row", "text", "cluster", "topic", *group_columns)
        mention_rows, *fields = (column.to_numpy() for column in self._sample.mentions)
        for block in documents.iter_slices(_LISTED_BLOCK_ROWS):
            if self._redact:
                block = block.with_columns(redact_texts(block["text"]))
            rows = block["row"].to_numpy()
            firsts, lasts = mention_rows.searchsorted([rows, rows + 1])
            indices = concatenate_ranges(firsts, lasts - firsts)
            mentions = zip(*(field[indices].tolist() for field in fields), strict=True)
            for (row, text, cluster, topic, *groups), count in zip(
                block.rows(), (lasts - firsts).tolist(), strict=True
            ):
                yield Document(row, text, cluster, topic, groups, list(islice(mentions, count)))


def build_confusion(outcome: Outcome, redact: bool) -> Confusion | None:
    """Return the confusion matrix of `outcome`, if it has classes. `redact` masks their names."""
    names = [redact_text(name) if redact else name for name in outcome.class_names]
    return Confusion(outcome.table, names) if names else None


def explain_scores(
    pipeline: Pipeline, scores: Mapping[str, float], baselines: Mapping[str, float]
) -> list[Score]:
    """Attach to each of `scores` its baseline, and the summary of its evaluator in `pipeline`."""
    explanations = {
        step.to_spec(): f"{step.method.get_summary()} "
        f"{'Higher' if step.method.higher_is_better else 'Lower'} is better."
        for step in pipeline.evaluate
    }
    return [
        Score(key, value, baselines.get(key), explanations[key]) for key, value in scores.items()
    ]
