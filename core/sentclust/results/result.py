"""The result of a run."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.data.answers import CrossValidation
from sentclust.data.arrays import Bools, Floats, Ints
from sentclust.data.clustering import Outcome
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.model.baseline import Baseline
from sentclust.pipeline.evaluate import compute_baselines
from sentclust.pipeline.output import RunOutput, TrainingData
from sentclust.pipeline.runner import Runner
from sentclust.results.assignment import Assignment
from sentclust.results.predictor import Model
from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics

if TYPE_CHECKING:
    import polars as pl

    from sentclust.report.data import ReportData
    from sentclust.results.topic_table import TopicRow

EXAMPLES_PER_CLUSTER = 3


@attrs.frozen
class Cluster:
    """One group of documents."""

    number: int
    name: str
    size: int
    keywords: tuple[str, ...]
    examples: tuple[int, ...]
    """Row indices in the corpus, most typical first."""
    details: Mapping[str, float | str]


@attrs.frozen(eq=False, repr=False, slots=False)
class Result(Assignment):
    """A fitted model, its assignment of the training corpus, and the evaluators' scores."""

    model: Model
    topics: Result | None
    scores: dict[str, float]
    """By evaluator."""
    outcome: Outcome
    """The evaluators' input; `outcome.table` is the confusion matrix."""
    fit: TrainingData
    seconds: dict[str, float]
    """By stage."""
    cross_validation: CrossValidation | None = None
    """With `learn_from`, the accuracy on the known rows while their answers were hidden."""

    @property
    def pipeline(self) -> Pipeline:
        return self.model.pipeline

    @cached_property
    def rating_column(self) -> str | None:
        """A column of ratings that `learn_from` could use, if the run had no known answers."""
        from sentclust.io.columns import find_rating_column

        can_learn = self.pipeline.scores_polarity and self.pipeline.cluster.method.takes_answers
        is_unused = self.corpus.answers is None
        return find_rating_column(self.corpus.table) if can_learn and is_unused else None

    @cached_property
    def is_noise(self) -> Bools:
        """A mask of the documents that had a vector, and that the clusterer left out as noise."""
        clusterer, mask = self.pipeline.cluster.method, np.zeros(len(self.labels), bool)
        # Other clusterers with a rule of their own return -1 for text that they cannot read.
        if clusterer.finds_k or not clusterer.has_custom_assign:
            mask[self.fit.rows] = self.labels[self.fit.rows] < 0
        return mask

    @cached_property
    def clusters(self) -> tuple[Cluster, ...]:
        return tuple(
            Cluster(
                number=number,
                name=name.text,
                size=int(size),
                keywords=name.keywords,
                examples=self.find_examples(number, EXAMPLES_PER_CLUSTER),
                details=name.details,
            )
            for number, (name, size) in enumerate(zip(self.model.names, self.sizes, strict=True))
        )

    def find_examples(self, cluster: int, count: int) -> tuple[int, ...]:
        """Return the rows of the `count` most typical distinct documents of `cluster`."""
        rows = np.flatnonzero(self.labels == cluster)
        typicality = np.nan_to_num(self.typicality[rows])
        texts = self.corpus.documents
        if isinstance(texts, Counts):
            return tuple(rows[np.argsort(-typicality, kind="stable")[:count]].tolist())
        # Sorting text is slow, so try a shortlist first. It may hold only duplicates.
        is_shortlisted = typicality >= np.sort(typicality)[::-1][: 10 * count].min(initial=np.inf)
        ranked_rows = _rank_distinct_rows(texts, rows[is_shortlisted], typicality[is_shortlisted])
        if len(ranked_rows) < count:
            ranked_rows = _rank_distinct_rows(texts, rows, typicality)
        return tuple(ranked_rows.head(count))

    def get_excerpt(self, row: int, max_length: int = 300) -> str:
        """Return up to `max_length` characters of `row` on one line; for a matrix, its number."""
        return self._get_excerpts(np.array([row]), max_length)[0]

    def _get_excerpts(self, rows: Ints, max_length: int) -> list[str]:
        from sentclust.results.aspect_quotes import format_quote

        if isinstance(self.corpus.documents, Counts):
            return [f"row {row + 1}" for row in rows]
        texts = self.get_display_texts(rows)
        return [format_quote(text[: 4 * max_length], max_length) for text in texts]

    @cached_property
    def baselines(self) -> dict[str, float]:
        """For each accuracy in `scores`, the score of always predicting the majority class."""
        return compute_baselines(self.pipeline, self.outcome, self.scores)

    @cached_property
    def topic_table(self) -> list[TopicRow]:
        """For each topic, in order: its size, negative share, and a positive and negative quote."""
        from sentclust.results.topic_table import build_topic_table

        return [] if self.topics is None else build_topic_table(self, self.topics)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to `path`, for `sentclust.load` and `sentclust predict`."""
        self._validate_output_path(path)
        self.model.save(path)

    def _build_report_data(self) -> ReportData:
        from sentclust.report.data import Tree
        from sentclust.results.document_map import MAX_TOOLTIP_LENGTH, project_documents
        from sentclust.results.report_data import ReportBuilder, build_confusion, explain_scores

        def get_tooltips(rows: Ints) -> list[str]:
            return self._get_excerpts(rows, MAX_TOOLTIP_LENGTH)

        builder = ReportBuilder(self.model, self.redact)
        builder.add_batch(self)
        topic_quotes = {row.number: (row.complaint, row.praise) for row in self.topic_table}
        probabilities = self.cluster_scores if self.pipeline.scores_polarity else None
        linkage = self.fit.tree
        return attrs.evolve(
            builder.build_data(self, topic_quotes, is_training_data=True),
            document_map=project_documents(self.fit, self.labels, probabilities, get_tooltips),
            tree=None if linkage is None else Tree(linkage, self.labels[self.fit.rows]),
            scores=explain_scores(self.pipeline, self.scores, self.baselines),
            confusion=build_confusion(self.outcome, self.redact),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the summary that `run --json` prints."""
        from sentclust.results.sheets import describe_findings

        summary = {
            "pipeline": self.pipeline.to_settings(),
            "input": self.corpus.source,
            "documents": len(self.labels),
            "unplaced": self.unassigned_count,
            "noise": int(self.is_noise.sum()),
            "clusters": [self._describe_cluster(cluster) for cluster in self.clusters],
            "scores": self.scores,
            "majority_baselines": self.baselines,
            "warnings": self.warnings,
            "seconds": self.seconds,
        }
        if self.pipeline.scores_polarity:
            summary["doubtful"] = self.doubtful_count
        if self.cross_validation is not None:
            summary["cross_validation"] = attrs.asdict(self.cross_validation)
        if self.rating_column is not None:
            summary["rating_column"] = self.rating_column
        if k_scores := self.fit.k_scores:
            summary["k_candidates"] = [{"k": k, "merit": score} for k, score in k_scores.items()]
        if self.topics is not None:
            summary["topics"] = [
                self.topics._describe_cluster(cluster) | attrs.asdict(topic_row)
                for cluster, topic_row in zip(self.topics.clusters, self.topic_table, strict=True)
            ]
        return summary | describe_findings(self)

    def _sample_new_documents(self) -> None:
        """Return None: the training corpus is not compared with its own model."""

    def _describe_cluster(self, cluster: Cluster) -> dict[str, Any]:
        examples = [{"row": row, "text": self.get_excerpt(row)} for row in cluster.examples]
        share = cluster.size / max(len(self.labels) - self.unassigned_count, 1)
        facts = {"share": share, "keywords": list(cluster.keywords), "examples": examples}
        return attrs.asdict(cluster) | facts


def compute_result(
    corpus: Corpus, pipeline: Pipeline, *, by: str | Sequence[str] = (), redact: bool = True
) -> Result:
    """Run `pipeline` on `corpus`. `by` and `redact` are as in `sentclust.run`."""
    from sentclust.results.findings import build_groupings, list_grouping_warnings
    from sentclust.results.grouping import parse_group_specs

    # Before the fit, so that an unknown column or an ambiguous date fails quickly.
    specs = parse_group_specs(by, corpus)
    groupings = build_groupings(specs, corpus.table)
    diagnostics = Diagnostics([*corpus.warnings, *list_grouping_warnings(groupings)])
    with record_diagnostics(diagnostics):
        result = _build_result(corpus, Runner(corpus).run_pipeline(pipeline), diagnostics, redact)
    complained_aspects, aspect_count = (
        result.observations.complaints[1],
        len(result.model.aspect_names),
    )
    baseline = Baseline(
        document_count=len(corpus),
        cluster_sizes=result.sizes,
        topic_sizes=result.topics.sizes if result.topics else (),
        complaint_counts=np.bincount(complained_aspects, minlength=aspect_count),
    )
    model = attrs.evolve(result.model, baseline=baseline)
    return attrs.evolve(result, model=model, by=specs, groupings=groupings)


def _build_result(
    corpus: Corpus, output: RunOutput, diagnostics: Diagnostics, redact: bool
) -> Result:
    topics = _build_result(corpus, output.topics, diagnostics, redact) if output.topics else None
    documents = corpus.stage_input
    model = Model(
        pipeline=output.pipeline,
        vectorizer=output.vectorizer,
        state=output.state,
        numbers=output.numbers,
        names=output.names,
        fitted_on=len(documents.terms) if isinstance(documents, Counts) else corpus.text_columns,
        topics=topics.model if topics else None,
        aspects=output.aspects,
    )
    return Result(
        corpus=corpus,
        model=model,
        labels=output.labels,
        cluster_scores=output.cluster_scores,
        typicality=output.typicality,
        warnings=diagnostics.warnings,
        topics=topics,
        scores=output.scores,
        outcome=output.outcome,
        fit=output.training_data,
        seconds=diagnostics.seconds,
        mentions=output.mentions,
        cross_validation=output.cross_validation,
        redact=redact,
    )


def _rank_distinct_rows(texts: pl.Series, rows: Ints, typicality: Floats) -> pl.Series:
    """Sort `rows` by descending `typicality`, keeping one row for each of their `texts`."""
    members = texts.gather(rows).alias("text").to_frame()
    members = members.with_columns(row=rows, typicality=typicality)
    # The text breaks ties, so that the input order cannot.
    ranked = members.sort("typicality", "text", descending=[True, False], maintain_order=True)
    return ranked["row"].filter(ranked["text"].ne_missing(ranked["text"].shift()))
