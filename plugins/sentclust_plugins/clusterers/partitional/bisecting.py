"""The bisecting optimizer: k - 1 two-way splits, then an optional k-way refinement."""

from typing import NamedTuple

import attrs
import numpy as np

from sentclust import Floats, Ints, Sparse
from sentclust_plugins.clusterers.partitional import tuning
from sentclust_plugins.clusterers.partitional.greedy import run_greedy_trials
from sentclust_plugins.clusterers.partitional.packing import PackedMatrix, PackedRows, pack_rows
from sentclust_plugins.clusterers.partitional.search import (
    Problem,
    Search,
    add_extra_clusters,
    merge_and_anneal,
)
from sentclust_plugins.clusterers.partitional.trials import Trials, draw_random_labels
from sentclust_plugins.common.numerics.criteria import (
    MIN_DENOMINATOR,
    MINIMIZED_CRITERIA,
    RATIO_CRITERIA,
    compute_terms,
)


def cluster_bisecting(
    matrix: Sparse,
    k: int,
    criterion: str = "i2",
    seed: int = 0,
    split: str = "best",
    refine: bool = True,
    first_duplicates: Ints | None = None,
) -> Ints:
    """Return (n,) labels in [0, `k`) by repeated bisection under `criterion`.

    `matrix` is CSR with n unit rows, of which at least `k` are distinct. `split` selects the next
    leaf: "best" or "large". With `refine` the result is a local optimum; without it, each
    bisection is. `seed` and `first_duplicates` are as in `Problem`.
    """
    plan = tuning.BISECTING_PLAN

    def search_split(row_indices: Ints, packed: PackedMatrix, rng: np.random.Generator) -> Trials:
        labels = draw_random_labels(len(row_indices), 2, tuning.TRIALS_PER_BISECTION, rng)
        trials = Trials(packed, labels, 2, criterion).run_annealing(plan.initial, rng)
        return trials if refine else trials.run_to_convergence()

    def run_search(row_indices: Ints, packed: PackedMatrix, rng: np.random.Generator) -> Trials:
        leaf_count = add_extra_clusters(k, int(refine), len(row_indices))
        bisector = _Bisector(matrix, row_indices, packed.rows, criterion, search_split, rng)
        trial = Trials(packed, bisector.build_leaves(leaf_count, split), leaf_count, criterion)
        if not refine:
            return trial
        trial.run_annealing(plan.intermediate, rng)
        return merge_and_anneal(packed, trial, k, criterion, plan, rng)

    problem = Problem(matrix, criterion, seed, first_duplicates)
    if refine:
        return problem.search_and_refine(run_search, plan, k)
    return problem.search_all_rows(run_search, plan.run_count, k)


def cluster_bisecting_greedy(
    matrix: Sparse,
    k: int,
    criterion: str = "i2",
    seed: int = 0,
    split: str = "best",
    refine: bool = True,
    first_duplicates: Ints | None = None,
) -> Ints:
    """Like `cluster_bisecting`, but with one tree, and greedy passes that may not converge."""

    def search_split(row_indices: Ints, packed: PackedMatrix, rng: np.random.Generator) -> Trials:
        rows = matrix[row_indices]
        return run_greedy_trials(rows, packed, 2, criterion, tuning.GREEDY_TRIAL_COUNT, rng)

    def run_search(row_indices: Ints, packed: PackedMatrix, rng: np.random.Generator) -> Trials:
        bisector = _Bisector(matrix, row_indices, packed.rows, criterion, search_split, rng)
        trial = Trials(packed, bisector.build_leaves(k, split), k, criterion)
        return trial.run_greedy_passes(tuning.GREEDY_MAX_PASSES) if refine else trial

    return Problem(matrix, criterion, seed, first_duplicates).search_all_rows(run_search, 1, k)


class _Bisection(NamedTuple):
    """The two children of a leaf."""

    members: tuple[Ints, Ints]
    sizes: Floats
    terms: Floats
    """Shape (2, 2): each child's terms in the global criterion's numerator and denominator."""


@attrs.frozen
class _Bisector:
    """Repeated bisection of the rows of `matrix` at `row_indices`, which `rows` holds packed."""

    matrix: Sparse
    row_indices: Ints
    rows: PackedRows
    criterion: str
    search_split: Search
    """The two-way optimizer."""
    rng: np.random.Generator

    def build_leaves(self, k: int, split: str) -> Ints:
        """Bisect the leaf that `split` selects until there are `k`. Return each row's leaf."""
        leaves: dict[int, Ints] = {0: np.arange(len(self.row_indices))}
        bisections: dict[int, _Bisection] = {}
        sizes, terms, term_changes = np.zeros(k), np.zeros((k, 2)), np.zeros((k, 2))
        is_splittable = np.arange(k) == 0
        newest_leaves = [0]
        for new_leaf in range(1, k):
            largest_leaf = int(np.where(is_splittable, sizes, -np.inf).argmax())
            for leaf in newest_leaves if split == "best" else [largest_leaf]:
                if is_splittable[leaf]:
                    bisections[leaf] = self._bisect_leaf(leaves[leaf])
                    term_changes[leaf] = bisections[leaf].terms.sum(axis=0) - terms[leaf]
            parent = largest_leaf
            if split == "best":
                scores = self._score_totals(terms.sum(axis=0) + term_changes)
                parent = int(np.where(is_splittable, scores, -np.inf).argmax())
            bisection, newest_leaves = bisections.pop(parent), [parent, new_leaf]
            leaves[parent], leaves[new_leaf] = bisection.members
            sizes[newest_leaves], terms[newest_leaves] = bisection.sizes, bisection.terms
            is_splittable[newest_leaves] = [len(members) > 1 for members in bisection.members]
        labels = np.empty(len(self.row_indices), np.int32)
        for leaf, members in leaves.items():
            labels[members] = leaf
        return labels

    def _bisect_leaf(self, members: Ints) -> _Bisection:
        """Return the best two-way split found for the rows `members`.

        As in CLUTO, the split takes D as the sum of `members`, and `terms` as the sum of all rows.
        """
        row_indices, multiplicities = self.row_indices[members], self.rows.n[members]
        packed = pack_rows(self.matrix, row_indices, 2, multiplicities)
        _, sides, q = self.search_split(row_indices, packed, self.rng).select_best()
        n = np.bincount(sides, multiplicities).astype(np.float64)
        t = np.bincount(sides, self.rows.t[members]).astype(np.float64)
        names = RATIO_CRITERIA.get(self.criterion, (self.criterion, self.criterion))
        terms = np.column_stack([compute_terms(name, q, n, t) for name in names])
        return _Bisection((members[sides == 0], members[sides == 1]), n, terms)

    def _score_totals(self, totals: Floats) -> Floats:
        """Return a score to maximize for each (numerator, denominator) row of `totals`."""
        numerators, denominators = totals[:, 0], totals[:, 1]
        if self.criterion in RATIO_CRITERIA:
            return numerators / np.maximum(denominators, MIN_DENOMINATOR)
        return -numerators if self.criterion in MINIMIZED_CRITERIA else numerators
