"""Reading the known answers of `--learn-from` into a corpus."""

from collections.abc import Iterable
from typing import Any

import attrs

from sentclust.data.corpus import Corpus
from sentclust.errors import UsageError
from sentclust.io.columns import MISSING_MARKERS, find_column, normalize_labels
from sentclust.io.objects import align_values


def attach_answers(
    corpus: Corpus, learn_from: str | Iterable[Any], documents: Any = None
) -> Corpus:
    """Return `corpus` with the answers in `learn_from`: a column name, or a value for each row.

    If `corpus` was built from the pandas object `documents`, a Series is aligned to its index.
    """
    source = corpus.source
    if isinstance(learn_from, str):
        origin = source.get("input", "the input")
        name = find_column(corpus.table.columns, learn_from, "--learn-from", origin)
        if name in corpus.text_columns:
            raise UsageError(
                f"{origin}: {name!r} cannot be both --text and --learn-from. Change one."
            )
        column, source = corpus.table[name], source | {"learn_from": name}
    else:
        column = align_values("learn_from answers", learn_from, documents, len(corpus))
    answers = normalize_labels(column).replace(MISSING_MARKERS, None)
    if not answers.count():
        raise UsageError("--learn-from: every cell is empty. Give an answer for some rows.")
    return attrs.evolve(corpus, answers=answers, source=source)
