"""The cluster of each document in a corpus."""

from functools import cached_property, partial
from itertools import chain, count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

import attrs
import numpy as np

from sentclust.data.arrays import Floats, Ints
from sentclust.data.aspects import NEGATIVE, POSITIVE, Mentions
from sentclust.data.corpus import Corpus
from sentclust.errors import UsageError
from sentclust.model.assignment import Predictions
from sentclust.model.model import FittedModel

if TYPE_CHECKING:
    import polars as pl

    from sentclust.report.data import ReportData
    from sentclust.results.aspect_summary import AspectSummary
    from sentclust.results.grouping import Grouping, GroupSpec
    from sentclust.results.new_phrases import NonPositiveSample
    from sentclust.results.observations import Observations

MIN_CONFIDENCE = 0.7
"""A negative or positive row is doubtful if the probability of its side is lower."""


@attrs.frozen(eq=False, repr=False, slots=False)
class Assignment:
    """The cluster and score of each document of a corpus, in the corpus's order."""

    corpus: Corpus
    model: FittedModel
    labels: Ints
    """Each document's cluster, or -1 if it is unassigned."""
    cluster_scores: Floats
    """The probability of being positive or, for most methods, the cosine to the centroid."""
    typicality: Floats
    """Higher for a more representative member of its cluster."""
    warnings: list[str]
    topics: Assignment | None
    """The second grouping, with `--topics`."""
    redact: bool = attrs.field(default=True, kw_only=True)
    """Whether quotes and reports mask personal data. `table` and `mentions` never do."""
    by: tuple[GroupSpec, ...] = attrs.field(default=(), kw_only=True)
    groupings: dict[str, Grouping] = attrs.field(factory=dict, kw_only=True)
    """The groups of each of `by`. Empty for one batch of a larger input."""
    _mentions: Mentions | None = attrs.field(default=None, kw_only=True)

    @property
    def names(self) -> list[str | None]:
        """Each document's cluster name, or None."""
        return self._build_name_column().to_list()

    @property
    def sizes(self) -> Ints:
        """The number of documents in each cluster."""
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.model.names))

    @property
    def unassigned_count(self) -> int:
        return int(np.count_nonzero(self.labels < 0))

    @property
    def doubtful_count(self) -> int:
        """For sentiment, the rows whose side has a probability below `MIN_CONFIDENCE`."""
        if not self.model.pipeline.scores_polarity:
            return 0
        sides = [number for number, name in enumerate(self.model.names) if name.text != "neutral"]
        confidence = np.maximum(self.cluster_scores, 1 - self.cluster_scores)
        return int(np.count_nonzero(np.isin(self.labels, sides) & (confidence < MIN_CONFIDENCE)))

    @cached_property
    def aspects(self) -> AspectSummary | None:
        """The mentions as arrays, with `--aspects`."""
        if self._mentions is None or self.model.aspects is None:
            return None
        from sentclust.results.aspect_summary import AspectSummary

        names, documents = self.model.aspects.names, cast("pl.Series", self.corpus.documents)
        return AspectSummary(names, self._mentions, documents, self.redact)

    @cached_property
    def mentions(self) -> pl.DataFrame | None:
        """With `--aspects`, a row per mention: the table that `--mentions` writes."""
        return self.aspects.to_frame() if self.aspects else None

    @cached_property
    def aspect_table(self) -> pl.DataFrame | None:
        """With `--aspects`, a row per aspect with its counts and quotes, ranked by complaints."""
        if self.aspects is None:
            return None
        from sentclust.results.aspect_summary import AspectTotals

        totals = AspectTotals(self.model)
        totals.add_batch(self.aspects)
        return totals.build_table()

    @cached_property
    def observations(self) -> Observations:
        from sentclust.results.observations import Observations

        empty = np.empty(0, np.int64)
        complaints = self.aspects.find_pairs(NEGATIVE) if self.aspects else (empty, empty)
        return Observations(self.labels, self.topics.labels if self.topics else empty, complaints)

    @cached_property
    def breakdowns(self) -> dict[str, pl.DataFrame]:
        """For each `by` column, a row per group with its size, sentiment and complaints."""
        from sentclust.results.findings import build_breakdowns

        return build_breakdowns(self.model, self.observations, self.groupings)

    @cached_property
    def changes(self) -> pl.DataFrame:
        """The shares that changed since the model was fitted, or in the latest `by` period."""
        from sentclust.results.findings import find_changes

        sample = self._sample_new_documents()
        return find_changes(
            self.model, self.observations, self.groupings, self.aspect_table, sample, self.redact
        )

    def _sample_new_documents(self) -> NonPositiveSample | None:
        from sentclust.results.new_phrases import NonPositiveSample

        sample = NonPositiveSample(self.model)
        sample.add_batch(self.corpus.documents, self.labels)
        return sample

    @cached_property
    def table(self) -> pl.DataFrame:
        """Every input row and column, with `cluster`, `cluster_name` and `cluster_score`."""
        import polars as pl

        scores = pl.Series(self.cluster_scores.astype(np.float64).round(6)).fill_nan(None)
        new_columns = {
            "cluster": self._build_number_column(),
            "cluster_name": self._build_name_column(),
            "cluster_score": scores,
        }
        if self.topics is not None:
            new_columns["topic"] = self.topics._build_number_column()
            new_columns["topic_name"] = self.topics._build_name_column()
        if self.aspects is not None:
            new_columns["negative_aspects"] = self.aspects.join_names(NEGATIVE)
            new_columns["positive_aspects"] = self.aspects.join_names(POSITIVE)
        columns = self.corpus.table.get_columns()
        for name, column in new_columns.items():
            # Workbooks and databases ignore case in column names.
            used_names = {existing.name.lower() for existing in columns}
            candidates = chain([name], (f"{name}_{suffix}" for suffix in count(2)))
            columns.append(
                column.alias(next(item for item in candidates if item not in used_names))
            )
        return pl.DataFrame(columns)

    def write(self, path: str | PathLike[str]) -> None:
        """Write `table` to `path` as `-o` does. The extension selects the format."""
        from sentclust.io.writers.tables import write_tables
        from sentclust.results.sheets import build_sheets

        self._validate_output_path(path)
        layout, extra_sheets = self.corpus.layout, partial(build_sheets, self)
        write_tables(Path(path), [self.table], layout=layout, extra_sheets=extra_sheets)

    def write_mentions(self, path: str | PathLike[str]) -> None:
        """Write `mentions` to `path` as `--mentions` does. The extension selects the format."""
        from sentclust.io.writers.tables import write_tables

        if self.mentions is None:
            raise UsageError("There are no mentions without aspects. Run with aspects='auto'.")
        self._validate_output_path(path)
        write_tables(Path(path), [self.mentions])

    def get_display_texts(self, rows: Ints) -> pl.Series:
        """Return the whole documents at `rows` for quoting: masked, if `redact` is set."""
        from sentclust.data.redaction import redact_texts

        texts = cast("pl.Series", self.corpus.documents).gather(rows)
        return redact_texts(texts) if self.redact else texts

    def report(self, path: str | PathLike[str]) -> None:
        """Write a self-contained HTML page about the documents to `path`, as `--report` does."""
        from sentclust.report.render import write_report

        self._validate_output_path(path)
        write_report(self._build_report_data(), Path(path))

    def _repr_html_(self) -> str:
        from sentclust.report.render import render_notebook_view

        data = attrs.evolve(self._build_report_data(), documents=())
        return render_notebook_view(data, self.model.pipeline.format_summary())

    def _build_report_data(self) -> ReportData:
        from sentclust.results.report_data import ReportBuilder

        builder = ReportBuilder(self.model, self.redact)
        builder.add_batch(self)
        return builder.build_data(self)

    def _validate_output_path(self, path: str | PathLike[str]) -> None:
        from sentclust.io.atomic import check_output_path

        check_output_path(Path(path), self.corpus.paths)

    def _build_number_column(self) -> pl.Series:
        import polars as pl

        return pl.Series(self.labels, dtype=pl.Int64).replace(-1, None)

    def _build_name_column(self) -> pl.Series:
        import polars as pl

        cluster_names = pl.Series([name.text for name in self.model.names])
        return cluster_names.gather(self._build_number_column())

    def __repr__(self) -> str:
        pairs = zip(self.model.names, self.sizes, strict=True)
        clusters = ", ".join(f"{name.text!r}: {size}" for name, size in pairs)
        return f"<{type(self).__name__} of {len(self.labels)} documents: {clusters}>"


def build_assignment(
    corpus: Corpus, model: FittedModel, predictions: Predictions, *, redact: bool = True
) -> Assignment:
    """Attach `corpus` and `model` to the `predictions` that they produced."""
    topics = None
    if model.topics and predictions.topics:
        topics = build_assignment(corpus, model.topics, predictions.topics, redact=redact)
    return Assignment(
        corpus=corpus,
        model=model,
        labels=predictions.labels,
        cluster_scores=predictions.cluster_scores,
        typicality=predictions.typicality,
        warnings=predictions.warnings,
        topics=topics,
        mentions=predictions.mentions,
        redact=redact,
    )
