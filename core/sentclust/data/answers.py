"""Known answers: the labels of `--learn-from`, which are the only labels that reach a fit."""

from collections.abc import Iterator

import attrs
import numpy as np

from sentclust.data.arrays import Bools, Ints, draw_sample_mask

FOLD_COUNT = 5
POLARITY_NAMES = ("negative", "positive", "neutral")
"""The answer names of a clusterer whose `score_kind` is `polarity`. With k = 2, the first two."""


@attrs.frozen(eq=False)
class Answers:
    """The clusters that the user gave for some rows."""

    names: tuple[str, ...]
    """The names of the first clusters: answer i is cluster i."""
    labels: Ints
    """For each row, an index into `names`, or -1 if its answer is unknown."""
    folds: Ints
    """For each known row, its cross-validation fold, which equal texts share. Otherwise -1."""

    @classmethod
    def from_labels(cls, names: tuple[str, ...], labels: Ints, document_ids: Ints) -> Answers:
        """Assign stratified folds to `labels`. Rows with equal `document_ids` share a fold."""
        rows = np.flatnonzero(labels >= 0)
        _, first, inverse = np.unique(document_ids[rows], return_index=True, return_inverse=True)
        ranks = np.argsort(np.argsort(labels[rows[first]], kind="stable"))
        folds = np.full(len(labels), -1)
        folds[rows] = ranks[inverse] % FOLD_COUNT
        return cls(names, labels, folds)

    @property
    def is_known(self) -> Bools:
        return self.labels >= 0

    def select_rows(self, rows: Bools | Ints) -> Answers:
        """Return the answers of `rows`, which is a mask or an array of indices."""
        return Answers(self.names, self.labels[rows], self.folds[rows])

    def keep_known(self, mask: Bools) -> Answers:
        """Return these answers with every row outside `mask` made unknown."""
        return Answers(self.names, np.where(mask, self.labels, -1), np.where(mask, self.folds, -1))

    def iter_folds(self) -> Iterator[tuple[Bools, Answers]]:
        """Yield the mask of each non-empty fold, and the answers without that fold."""
        for fold in np.unique(self.folds[self.is_known]):
            yield self.folds == fold, self.keep_known(self.folds != fold)

    def extend_sample(self, is_sampled: Bools, max_known_count: int, seed: int) -> Bools:
        """Return `is_sampled` with the known rows added, until it has `max_known_count` of them.

        The first row of each answer is always added, so that no rare answer is lost.
        """
        is_added = self.is_known & ~is_sampled
        free_count = max_known_count - int(np.count_nonzero(self.is_known & is_sampled))
        is_added[is_added] = draw_sample_mask(int(is_added.sum()), free_count, seed)
        values, first_rows = np.unique(self.labels, return_index=True)
        is_added[first_rows[values >= 0]] = True
        return is_sampled | is_added


@attrs.frozen
class CrossValidation:
    """How well a fit predicts the known answers that were hidden from it."""

    known_count: int
    """The rows with a known answer."""
    tested_count: int
    """Those that took part in the fit: they have a usable word, and are in its sample."""
    accuracy: float
    majority_baseline: float
    """The accuracy of giving every tested row the commonest answer."""
