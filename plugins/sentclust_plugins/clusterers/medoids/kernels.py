"""Kernels of k-medoids. They maximize the sum of each document's cosine to its nearest medoid.

`nearest` has shape (3, documents), with the rows FIRST, SECOND and LABEL. `swap_table` has shape
(k + 1, candidates): adding candidate c as a medoid gains `swap_table[k, c]`, and then removing
medoid m loses `swap_table[m, c]`.
"""

import numpy as np

from sentclust import Floats, Ints, native_kernel, native_options

# The cosines to the nearest and the second nearest medoid, and the index of the nearest.
FIRST, SECOND, LABEL = NEAREST_FIELDS = range(3)
# Below any cosine. It is every document's SECOND when k is 1.
_NO_COSINE = -2.0
# A smaller gain may be a rounding error.
MIN_GAIN = 1e-7

_allow_vectorized_sums = native_options(fastmath=("reassoc", "nsz", "nnan"))


@native_kernel
@_allow_vectorized_sums
def update_nearest(cosines: Floats, medoids: Ints, nearest: Floats) -> float:
    """Fill `nearest` from the rows of `cosines` at `medoids`. Return the sum of FIRST."""
    first, second, labels = nearest[FIRST], nearest[SECOND], nearest[LABEL]
    for i in range(len(labels)):
        labels[i], first[i], second[i] = 0, _NO_COSINE, _NO_COSINE
    for medoid in range(len(medoids)):
        row = cosines[medoids[medoid]]
        for i in range(len(labels)):
            cosine, max_cosine, label = row[i], first[i], labels[i]
            second[i] = max(second[i], min(cosine, max_cosine))
            labels[i] = np.float32(medoid) if cosine > max_cosine else label
            first[i] = max(cosine, max_cosine)
    score = 0.0
    for i in range(len(labels)):
        score += first[i]
    return score


@native_kernel
@_allow_vectorized_sums
def accumulate_swaps(
    cosines: Floats, start: int, stop: int, nearest: Floats, sign: float, swap_table: Floats
) -> None:
    """Add `sign` times the contributions of documents [`start`, `stop`) to `swap_table`.

    `cosines` has shape (documents, candidates).
    """
    for i in range(start, stop):
        row = cosines[i]
        gains, losses = swap_table[len(swap_table) - 1], swap_table[int(nearest[LABEL, i])]
        first, second = np.float64(nearest[FIRST, i]), np.float64(nearest[SECOND, i])
        for candidate in range(len(row)):
            cosine = np.float64(row[candidate])
            clipped = min(cosine, first)
            gains[candidate] += sign * (cosine - clipped)
            losses[candidate] += sign * (first - max(clipped, second))


@native_kernel
@_allow_vectorized_sums
def apply_best_swaps(
    cosines: Floats,
    transposed: Floats,
    medoids: Ints,
    nearest: Floats,
    updated: Floats,
    swap_table: Floats,
) -> float:
    """Apply the best swap to `medoids` until none gains. Return the final score.

    `cosines` has shape (candidates, documents) and `transposed` is its transpose. `nearest` and
    `swap_table` must agree with each other, but may describe other medoids. `updated` is scratch
    space with the shape of `nearest`.
    """
    k, score = len(medoids), -np.inf
    while True:
        previous_score, score = score, update_nearest(cosines, medoids, updated)
        for i in range(len(transposed)):
            if (
                updated[FIRST, i] != nearest[FIRST, i]
                or updated[SECOND, i] != nearest[SECOND, i]
                or updated[LABEL, i] != nearest[LABEL, i]
            ):
                accumulate_swaps(transposed, i, i + 1, nearest, -1.0, swap_table)
                accumulate_swaps(transposed, i, i + 1, updated, 1.0, swap_table)
                for field in range(len(nearest)):
                    nearest[field, i] = updated[field, i]
        max_gain, removed, added = MIN_GAIN, -1, -1
        for medoid in range(k):
            for candidate in range(len(cosines)):
                gain = swap_table[k, candidate] - swap_table[medoid, candidate]
                if gain > max_gain:
                    max_gain, removed, added = gain, medoid, candidate
        if added < 0 or score <= previous_score:
            return score
        medoids[removed] = added


@native_kernel
@_allow_vectorized_sums
def try_swaps(
    candidate_cosines: Floats,
    candidates: Ints,
    replaced: Ints,
    medoid_cosines: Floats,
    medoid_range: Ints,
    medoids: Ints,
    nearest: Floats,
    failure_count: int,
    max_failures: int,
) -> int:
    """Try replacing `medoids[replaced[i]]` by `candidates[i]`, and keep every swap that gains.

    `candidate_cosines` and `medoid_cosines` have a row per candidate and per medoid, and
    `medoid_range` is `arange(k)`. Return the updated `failure_count` of consecutive failed swaps.
    No swap is tried once it reaches `max_failures`.
    """
    first, second, labels = nearest[FIRST], nearest[SECOND], nearest[LABEL]
    for trial in range(len(candidates)):
        is_medoid = False
        for medoid in medoids:
            is_medoid |= medoid == candidates[trial]
        if is_medoid or failure_count >= max_failures:
            continue
        row, removed, gain = candidate_cosines[trial], replaced[trial], 0.0
        for i in range(len(row)):
            first_cosine, second_cosine = first[i], second[i]
            remaining = second_cosine if labels[i] == np.float32(removed) else first_cosine
            gain += np.float64(max(row[i], remaining)) - first_cosine
        failure_count += 1
        if gain > MIN_GAIN:
            medoids[removed], failure_count = candidates[trial], 0
            for i in range(len(row)):
                medoid_cosines[removed, i] = row[i]
            update_nearest(medoid_cosines, medoid_range, nearest)
    return failure_count
