"""The public `Model`: a fitted model with `predict` and `save`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs

from sentclust.io.options import ReadOptions
from sentclust.model.assignment import assign_corpus
from sentclust.model.model import FittedModel
from sentclust.results.assignment import Assignment, build_assignment
from sentclust.runtime.threads import limit_threads


class Model(FittedModel):
    """A fitted pipeline, which assigns new documents."""

    topics: Model | None

    def predict(
        self,
        documents: Any,
        *,
        vectors: Any = None,
        by: str | Sequence[str] = (),
        jobs: int | None = None,
        redact: bool = True,
    ) -> Assignment:
        """Assign `documents`, in any form that `sentclust.run` takes, on up to `jobs` threads.

        `vectors`, `by` and `redact` are as in `sentclust.run`.
        """
        from sentclust.io.objects import build_corpus
        from sentclust.results.findings import build_groupings, list_grouping_warnings
        from sentclust.results.grouping import list_group_columns, parse_group_specs

        options = ReadOptions(model_text_columns=self.text_columns, excluded=list_group_columns(by))
        corpus = build_corpus(documents, options, vectors=vectors)
        specs = parse_group_specs(by, corpus)
        groupings = build_groupings(specs, corpus.table)
        with limit_threads(jobs):
            assignment = build_assignment(corpus, self, assign_corpus(self, corpus), redact=redact)
        assignment.warnings.extend(list_grouping_warnings(groupings))
        return attrs.evolve(assignment, by=specs, groupings=groupings)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to `path`, for `sentclust.load` and `sentclust predict`."""
        from sentclust.model.serialization import save_model

        save_model(self, Path(path))
