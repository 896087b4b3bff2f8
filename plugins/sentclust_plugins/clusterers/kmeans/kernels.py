"""Kernels of Euclidean k-means for several starts at once.

A lane is one cluster of one start. `sums` has shape (width + 2, lanes) and holds each lane's sum of
rows, so one scan of a row's nonzeros gives its dot product with every lane. The last two rows of
`sums` accumulate the `stored` and `shifted` coordinates of `project_on_offset`. For a lane, q is
the squared norm of its sum and n its row count.
"""

import numpy as np

from sentclust import Floats, Ints, native_kernel, native_options

type RowArrays = tuple[Ints, Ints, Floats, Floats, Floats, Floats]
"""A CSR matrix's indptr, indices and data; then each row's stored, shifted and squared norm."""

# A move must gain this fraction of the row's squared norm, so rounding cannot cause a cycle.
_RELATIVE_TOLERANCE = 1e-10


@native_options(fastmath=("contract",))
def _compute_dots(rows: RowArrays, row: int, sums: Floats, dots: Floats) -> None:
    """Set `dots` to the dot product of `row` with every lane of `sums`."""
    indptr, indices, data, stored, shifted, _ = rows
    last = len(sums) - 1
    for lane in range(len(dots)):
        dots[lane] = shifted[row] * sums[last, lane] - stored[row] * sums[last - 1, lane]
    # Unrolled by four to amortize the overhead of the short inner loop.
    entry, stop = np.int64(indptr[row]), indptr[row + 1]
    while entry + 4 <= stop:
        j0, j1 = np.uint32(indices[entry]), np.uint32(indices[entry + 1])
        j2, j3 = np.uint32(indices[entry + 2]), np.uint32(indices[entry + 3])
        x0, x1, x2, x3 = data[entry], data[entry + 1], data[entry + 2], data[entry + 3]
        for lane in range(len(dots)):
            dots[lane] += (
                x0 * sums[j0, lane]
                + x1 * sums[j1, lane]
                + x2 * sums[j2, lane]
                + x3 * sums[j3, lane]
            )
        entry += 4
    for remainder in range(entry, stop):
        column, value = np.uint32(indices[remainder]), data[remainder]
        for lane in range(len(dots)):
            dots[lane] += value * sums[column, lane]


def _add_row(rows: RowArrays, row: int, sums: Floats, lane: int, sign: float) -> None:
    """Add `sign` times `row` to `lane` of `sums`."""
    indptr, indices, data, stored, shifted, _ = rows
    for entry in range(indptr[row], indptr[row + 1]):
        sums[np.uint32(indices[entry]), lane] += sign * data[entry]
    sums[len(sums) - 2, lane] += sign * stored[row]
    sums[len(sums) - 1, lane] += sign * shifted[row]


@native_kernel
def accumulate_sums(rows: RowArrays, labels: Ints, sums: Floats) -> None:
    """Add each row to its lanes of `sums`. `labels` is (starts, rows), with -1 for unassigned."""
    k = sums.shape[1] // len(labels)
    for row in range(labels.shape[1]):
        for start in range(len(labels)):
            if labels[start, row] >= 0:
                _add_row(rows, row, sums, start * k + labels[start, row], 1.0)


@native_kernel
def compute_distances(rows: RowArrays, centres: Ints, scratch: Floats, out: Floats) -> None:
    """Set `out` (rows, centres) to the squared distances to the rows at the indices `centres`.

    `scratch` has the shape of `sums`, and is zero on entry and on return.
    """
    squared_norms = rows[5]
    for lane in range(len(centres)):
        _add_row(rows, centres[lane], scratch, lane, 1.0)
    for row in range(len(out)):
        _compute_dots(rows, row, scratch, out[row])
        for lane in range(len(centres)):
            distance = squared_norms[row] + squared_norms[centres[lane]] - 2 * out[row, lane]
            out[row, lane] = max(distance, 0.0)
    for lane in range(len(centres)):
        _add_row(rows, centres[lane], scratch, lane, -1.0)


@native_kernel
def run_hartigan_pass(
    rows: RowArrays, order: Ints, labels: Ints, sums: Floats, statistics: Floats, margins: Floats
) -> int:
    """Move each row in `order` to the cluster that lowers the error most. Return the move count.

    `statistics` (4, lanes) holds q, n and two scratch rows. `margins` receives the absolute gain
    of each visited row's best move.
    """
    q, sizes, dots, costs = statistics[0], statistics[1], statistics[2], statistics[3]
    k, move_count = len(q) // len(labels), 0
    for row in order:
        squared_norm = rows[5][row]
        _compute_dots(rows, row, sums, dots)
        for lane in range(len(q)):
            n = sizes[lane]
            # The cost of joining the lane: n / (n + 1) * |row - mean|^2.
            costs[lane] = (n * (n * squared_norm - 2 * dots[lane]) + q[lane]) / (n * (n + 1))
        for start in range(len(labels)):
            first_lane, source, current_cost = start * k, -1, np.inf
            if labels[start, row] >= 0:
                source = first_lane + labels[start, row]
                if sizes[source] < 2:
                    continue
                current_cost = costs[source] * (sizes[source] + 1) / (sizes[source] - 1)
                current_cost -= _RELATIVE_TOLERANCE * squared_norm
                costs[source] = np.inf
            target, min_cost = first_lane, np.inf
            for lane in range(first_lane, first_lane + k):
                if costs[np.uint64(lane)] < min_cost:
                    target, min_cost = lane, costs[np.uint64(lane)]
            margins[row] = abs(min_cost - current_cost)
            if min_cost < current_cost:
                for lane, sign in ((source, -1.0), (target, 1.0)):
                    if lane >= 0:
                        q[lane] += squared_norm + 2 * sign * dots[lane]
                        sizes[lane] += sign
                        _add_row(rows, row, sums, lane, sign)
                labels[start, row] = target - first_lane
                move_count += 1
    return move_count


@native_kernel
def run_lloyd_iteration(
    rows: RowArrays, labels: Ints, nearest: Ints, sums: Floats, statistics: Floats
) -> int:
    """Move every row to its nearest mean, then update `sums` and n. Return the move count.

    `statistics` is as in `run_hartigan_pass`, but q is not updated. `nearest` is scratch space
    with the shape of `labels`. The last row of a cluster does not move, so none becomes empty.
    """
    q, sizes, dots, costs = statistics[0], statistics[1], statistics[2], statistics[3]
    k, move_count = len(q) // len(labels), 0
    for row in range(labels.shape[1]):
        _compute_dots(rows, row, sums, dots)
        for lane in range(len(q)):
            # |row - mean|^2 - |row|^2
            costs[lane] = (q[lane] / sizes[lane] - 2 * dots[lane]) / sizes[lane]
        for start in range(len(labels)):
            target = labels[start, row]
            min_cost = costs[start * k + target] - _RELATIVE_TOLERANCE * rows[5][row]
            for cluster in range(k):
                if costs[start * k + cluster] < min_cost:
                    target, min_cost = cluster, costs[start * k + cluster]
            nearest[start, row] = target
    for start in range(len(labels)):
        for row in range(labels.shape[1]):
            source, target = start * k + labels[start, row], start * k + nearest[start, row]
            if source != target and sizes[source] > 1:
                for lane, sign in ((source, -1.0), (target, 1.0)):
                    sizes[lane] += sign
                    _add_row(rows, row, sums, lane, sign)
                labels[start, row] = nearest[start, row]
                move_count += 1
    return move_count
