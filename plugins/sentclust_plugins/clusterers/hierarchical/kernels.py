"""Greedy agglomeration on a read-only matrix of cosines.

Clusters are listed in order of creation, and each searches for its best partner among the older
ones. Its candidates can then only disappear, so a stale result is an upper bound under any
criterion, and only the cluster with the highest bound has to search again.

A link is the similarity of two clusters: a maximum, minimum or sum of cosines. A document's links
are its row of `cosines`. A merged cluster gets a row of `pool`, written once, so the link between
two clusters is in the row of the newer one. `x` and `y` are indices in the list of clusters.
"""

import numpy as np

from sentclust import Floats, Ints, native_kernel, native_options
from sentclust_plugins.common.numerics.criteria import MIN_DENOMINATOR

# Values of `scheme`. The criteria h1 and h2 are I1 and I2 with `is_ratio`.
SCHEME_NAMES = ("slink", "clink", "upgma", "i1", "i2", "e1", "g1", "g1p")
SLINK, CLINK, UPGMA, I1, I2, E1, G1, G1P = range(len(SCHEME_NAMES))

# Rows of `statistics`, which has a column per cluster. Q, N and T are as in criteria.py. NUM is the
# cluster's term in the sum to maximize, or infinity once it is merged, which excludes it as a
# partner. DEN is its term in a ratio's denominator. BOUND is an upper bound on the score of its
# merges, and the rest are the corners A and B of `_store_corners`.
Q, N, T, NUM, DEN, BOUND, NUM_A, DEN_A, NUM_B, DEN_B = STATISTIC_FIELDS = range(10)
# Rows of `ids`. NODE is the cluster's index in the linkage matrix, SLOT its column in a row of
# links, and POOL_ROW its row in `pool`, or -1 for a document.
NODE, SLOT, POOL_ROW = ID_FIELDS = range(3)
# Rows of `scratch`, which has a column per candidate partner.
LINK, TEMPORARY, NUM_DELTA, DEN_DELTA, SCORE = SCRATCH_FIELDS = range(5)

# All bits of a float64 except the sign.
_MAGNITUDE_MASK = 2**63 - 1


@native_options(inline=False)
def _find_argmax(values: Floats, stop: int) -> int:
    """Return the index of the first maximum of `values[:stop]`."""
    # LLVM vectorizes an integer maximum but not a float one, so compare order-preserving bits.
    max_bits, argmax = -_MAGNITUDE_MASK, max(stop - 1, 0)
    for i in range(stop):
        bits = int(np.float64(values[i]).view(np.int64))
        max_bits = max(max_bits, bits ^ (bits >> 63 & _MAGNITUDE_MASK))
    max_bits ^= max_bits >> 63 & _MAGNITUDE_MASK
    for i in range(stop):
        argmax = min(argmax, i if np.float64(values[i]).view(np.int64) == max_bits else stop)
    return argmax


@native_options(inline=False)
def _gather_links(
    cosines: Floats, pool: Floats, ids: Ints, x: int, start: int, stop: int, out: Floats
) -> None:
    """Set `out[start:stop]` to the links from cluster `x` to those clusters."""
    slots, pool_rows = ids[SLOT], ids[POOL_ROW]
    links = cosines[slots[x]] if pool_rows[x] < 0 else pool[pool_rows[x]]
    for y in range(np.uint64(start), np.uint64(stop)):
        out[y] = links[np.uint64(slots[y])]
    for y in range(np.uint64(x + 1), np.uint64(stop)):
        if pool_rows[y] >= 0:
            out[y] = pool[pool_rows[y], slots[x]]


@native_options(inline=False)
def _compute_deltas(
    scheme: int, statistics: Floats, x: int, links: Floats, out: Floats, field: int
) -> None:
    """Set `out[y]` to the change in the sum of `field` (NUM or DEN) if `x` merges with y < `x`."""
    q, n, t, terms = statistics[Q], statistics[N], statistics[T], statistics[field]
    q_x, n_x, t_x, term_x = q[x], n[x], t[x], terms[x]
    # One loop per scheme, so that each is vectorized.
    if scheme <= CLINK:
        for y in range(x):
            out[y] = links[y] - terms[y]
    elif scheme == UPGMA:
        for y in range(x):
            out[y] = links[y] / (n_x * n[y]) - terms[y]
    elif scheme == I1:
        for y in range(x):
            merged_q = max(q_x + q[y] + 2 * links[y], MIN_DENOMINATOR)
            out[y] = merged_q / (n_x + n[y]) - term_x - terms[y]
    elif scheme == I2:
        for y in range(x):
            merged_q = max(q_x + q[y] + 2 * links[y], MIN_DENOMINATOR)
            out[y] = np.sqrt(merged_q) - term_x - terms[y]
    elif scheme == E1:
        sign = -1.0 if field == NUM else 1.0
        for y in range(x):
            merged_q = max(q_x + q[y] + 2 * links[y], MIN_DENOMINATOR)
            out[y] = sign * (n_x + n[y]) * (t_x + t[y]) / np.sqrt(merged_q) - term_x - terms[y]
    else:
        for y in range(x):
            merged_q = max(q_x + q[y] + 2 * links[y], MIN_DENOMINATOR)
            size = 1.0 if scheme == G1 else n_x + n[y]
            out[y] = -(size * size * (t_x + t[y]) / merged_q) - term_x - terms[y]


def _store_corners(statistics: Floats, x: int, partner: int, scratch: Floats) -> None:
    """Store two virtual merges of `x`, of which one always has as high a ratio as any real one.

    As points (DEN_DELTA, NUM_DELTA), the merges lie below the maximum NUM_DELTA, right of the
    minimum DEN_DELTA, and under the line of constant ratio through the best `partner`. For any
    totals, the ratio over that region is highest at one of its two corners.
    """
    num_deltas, den_deltas, negated = scratch[NUM_DELTA], scratch[DEN_DELTA], scratch[TEMPORARY]
    for y in range(x):
        den_delta = den_deltas[y]
        negated[y] = -den_delta if num_deltas[y] > -np.inf else -np.inf
    max_num_delta = num_deltas[_find_argmax(num_deltas, x)]
    min_den_delta = den_deltas[_find_argmax(negated, x)]
    slope = max(scratch[SCORE, partner], MIN_DENOMINATOR)
    statistics[NUM_A, x] = max_num_delta
    statistics[DEN_A, x] = den_deltas[partner] + (max_num_delta - num_deltas[partner]) / slope
    statistics[NUM_B, x] = num_deltas[partner] - (den_deltas[partner] - min_den_delta) * slope
    statistics[DEN_B, x] = min_den_delta


@native_options(inline=False)
def _find_partner(
    scheme: int,
    is_ratio: bool,
    cosines: Floats,
    pool: Floats,
    statistics: Floats,
    ids: Ints,
    scratch: Floats,
    x: int,
    numerator: float,
    denominator: float,
) -> int:
    """Return the best older partner of `x`, and make the BOUND of `x` exact."""
    _gather_links(cosines, pool, ids, x, 0, x, scratch[LINK])
    num_deltas, den_deltas = scratch[NUM_DELTA], scratch[DEN_DELTA]
    scores = scratch[SCORE] if is_ratio else num_deltas
    _compute_deltas(scheme, statistics, x, scratch[LINK], num_deltas, NUM)
    if is_ratio:
        _compute_deltas(E1, statistics, x, scratch[LINK], den_deltas, DEN)
        for y in range(x):
            merged_denominator = max(denominator + den_deltas[y], MIN_DENOMINATOR)
            scores[y] = (numerator + num_deltas[y]) / merged_denominator
    partner = _find_argmax(scores, x)
    statistics[BOUND, x] = scores[partner] if x > 0 else -np.inf
    statistics[NUM_A, x] = statistics[NUM_B, x] = -np.inf
    if is_ratio and statistics[BOUND, x] > -np.inf:
        _store_corners(statistics, x, partner, scratch)
    return partner


def _update_bounds(statistics: Floats, stop: int, numerator: float, denominator: float) -> None:
    """Recompute the first `stop` bounds of a ratio for the totals `numerator` and `denominator`."""
    for x in range(stop):
        denominator_a = max(denominator + statistics[DEN_A, x], MIN_DENOMINATOR)
        denominator_b = max(denominator + statistics[DEN_B, x], MIN_DENOMINATOR)
        ratio_a = (numerator + statistics[NUM_A, x]) / denominator_a
        ratio_b = (numerator + statistics[NUM_B, x]) / denominator_b
        statistics[BOUND, x] = max(ratio_a, ratio_b)


def _merge_pair(
    scheme: int,
    cosines: Floats,
    pool: Floats,
    statistics: Floats,
    ids: Ints,
    scratch: Floats,
    x: int,
    y: int,
    merged: int,
    pool_row: int,
) -> None:
    """Replace clusters `x` and `y` by `merged`, whose links are written to `pool_row`.

    `scratch` must hold the result of `_find_partner` for `x`.
    """
    links, y_links, slots, terms = scratch[LINK], scratch[TEMPORARY], ids[SLOT], statistics[NUM]
    statistics[Q, merged] = statistics[Q, x] + statistics[Q, y] + 2 * links[y]
    statistics[N, merged] = statistics[N, x] + statistics[N, y]
    statistics[T, merged] = statistics[T, x] + statistics[T, y]
    terms[merged] = 0 if scheme <= UPGMA else terms[x] + terms[y] + scratch[NUM_DELTA, y]
    statistics[DEN, merged] = statistics[DEN, x] + statistics[DEN, y] + scratch[DEN_DELTA, y]
    _gather_links(cosines, pool, ids, x, x, merged, links)
    _gather_links(cosines, pool, ids, y, 0, merged, y_links)
    for child in (x, y):
        terms[child] = np.inf
        statistics[BOUND, child] = statistics[NUM_A, child] = statistics[NUM_B, child] = -np.inf
        ids[POOL_ROW, child] = -1
    ids[POOL_ROW, merged], slots[merged] = pool_row, slots[x]
    for other in range(merged):
        a, b = links[other], y_links[other]
        links[other] = max(a, b) if scheme == SLINK else min(a, b) if scheme == CLINK else a + b
    # Of the clusters that have had a slot, the active one is the newest, so it is written last.
    merged_links = pool[pool_row]
    for other in range(merged):
        merged_links[np.uint64(slots[other])] = links[other]


def _compact_list(statistics: Floats, ids: Ints, stop: int) -> int:
    """Remove the merged clusters among the first `stop`. Return the new length of the list."""
    length = 0
    for x in range(stop):
        if statistics[NUM, x] < np.inf:
            for field in range(len(statistics)):
                statistics[field, length] = statistics[field, x]
            for field in range(len(ids)):
                ids[field, length] = ids[field, x]
            length += 1
    return length


@native_kernel
def run_agglomeration(
    scheme: int,
    is_ratio: bool,
    cosines: Floats,
    pool: Floats,
    statistics: Floats,
    ids: Ints,
    scratch: Floats,
    free_rows: Ints,
    merges: Floats,
    numerator: float,
    denominator: float,
) -> None:
    """Fill each row of `merges` (n - 1, 4) with two nodes, their score and the merged size.

    `free_rows` is a stack of the unused rows of `pool`. `numerator` and `denominator` are the
    initial sums of NUM and DEN.
    """
    n, state = len(cosines), (cosines, pool, statistics, ids, scratch)
    length, free_count = n, len(free_rows)
    for x in range(n):
        _find_partner(scheme, is_ratio, *state, x, numerator, denominator)
    for step in range(n - 1):
        x, y, argmax = -1, -1, _find_argmax(statistics[BOUND], length)
        while argmax != x:
            x = argmax
            y = _find_partner(scheme, is_ratio, *state, x, numerator, denominator)
            argmax = _find_argmax(statistics[BOUND], length)
        merges[step, 0], merges[step, 1] = ids[NODE, y], ids[NODE, x]
        merges[step, 2], merges[step, 3] = statistics[BOUND, x], statistics[N, x] + statistics[N, y]
        numerator += scratch[NUM_DELTA, y]
        denominator += scratch[DEN_DELTA, y]
        for child in (x, y):
            if ids[POOL_ROW, child] >= 0:
                free_rows[free_count] = ids[POOL_ROW, child]
                free_count += 1
        free_count -= 1
        _merge_pair(scheme, *state, x, y, length, free_rows[free_count])
        ids[NODE, length] = n + step
        if is_ratio:
            _update_bounds(statistics, length, numerator, denominator)
        _find_partner(scheme, is_ratio, *state, length, numerator, denominator)
        length += 1
        if 8 * length > 9 * (n - step):  # More than a ninth of the list is inactive.
            length = _compact_list(statistics, ids, length)
