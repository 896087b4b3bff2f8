"""Cross-fitted ridge regression: each row is predicted by a model fitted without its fold."""

import numpy as np

from sentclust import Bools, Floats, Ints, Sparse, native_kernel, parallel_map, split_row_blocks

FOLD_COUNT = 8
_BLOCK_ENTRIES = 1 << 20


def assign_folds(matrix: Sparse) -> Ints:
    """Return a fold for each row of `matrix`, hashed from its columns so `assign` repeats it."""
    is_filled = np.diff(matrix.indptr) > 0
    hashes = np.zeros(matrix.shape[0], np.int64)
    hashes[is_filled] = np.bitwise_xor.reduceat(matrix.indices, matrix.indptr[:-1][is_filled])
    scrambled: Ints = hashes * 2654435761 % 1000003
    return scrambled % FOLD_COUNT


def fit_ridge(
    matrix: Sparse, targets: Floats, has_target: Bools, penalty: float, iterations: int
) -> tuple[Floats, Floats]:
    """Return weights (columns, folds) and intercepts that predict the centred `targets`.

    Only the rows of `matrix` in `has_target` are fitted. It runs `iterations` steps of conjugate
    gradients, and all folds share each pass over the matrix. `scipy.sparse.linalg.cg` would need
    one solve per fold, and its BLAS sums depend on the thread count.
    """
    in_other_fold = assign_folds(matrix)[:, None] != np.arange(FOLD_COUNT)
    is_training = (in_other_fold & has_target[:, None]).astype(np.float32)
    training_sizes = np.maximum(is_training.sum(0), 1)

    def centre_columns(values: Floats) -> Floats:
        means = (values * is_training).sum(0) / training_sizes
        return np.asarray((values - means) * is_training, np.float32)

    residual = _multiply_transposed(matrix, centre_columns(targets[:, None]))
    weights, direction = np.zeros_like(residual), residual.copy()
    squared_norm = _dot_columns(residual, residual)
    for _ in range(iterations):
        product = _multiply_transposed(matrix, centre_columns(_multiply_dense(matrix, direction)))
        product += penalty * direction
        step = squared_norm / np.maximum(_dot_columns(direction, product), 1e-20)
        weights += step * direction
        residual -= step * product
        previous_norm, squared_norm = squared_norm, _dot_columns(residual, residual)
        direction = residual + squared_norm / np.maximum(previous_norm, 1e-20) * direction
    return weights, -(_multiply_dense(matrix, weights) * is_training).sum(0) / training_sizes


def predict_ridge(matrix: Sparse, weights: Floats, intercepts: Floats) -> Floats:
    """Return the prediction for each row of `matrix` by the model that left out its fold."""
    by_fold = _multiply_dense(matrix, weights) + intercepts
    return np.asarray(by_fold[np.arange(len(by_fold)), assign_folds(matrix)], np.float64)


def _dot_columns(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", left, right))


def _multiply_dense(matrix: Sparse, right: Floats) -> Floats:
    """Return `matrix @ right` for one float32 column per fold, computed on all threads."""
    if right.shape != (matrix.shape[1], FOLD_COUNT):
        raise ValueError(f"weights must have {matrix.shape[1]} rows; got shape {right.shape}")
    product = np.zeros((matrix.shape[0], FOLD_COUNT), np.float32)
    arrays = (matrix.indptr, matrix.indices, matrix.data, right.ravel(), product.ravel())
    parallel_map(
        lambda rows: _add_products(*arrays, *rows, False),
        split_row_blocks(matrix.indptr, _BLOCK_ENTRIES),
    )
    return product


def _multiply_transposed(matrix: Sparse, right: Floats) -> Floats:
    """Return `matrix.T @ right`. Its blocks are fixed, so the thread count changes no sum."""

    def multiply_block(rows: tuple[int, int]) -> Floats:
        product = np.zeros((matrix.shape[1], FOLD_COUNT), np.float32)
        arrays = (matrix.indptr, matrix.indices, matrix.data, right.ravel(), product.ravel())
        _add_products(*arrays, *rows, True)
        return product

    blocks = split_row_blocks(matrix.indptr, _BLOCK_ENTRIES)
    return np.asarray(sum(parallel_map(multiply_block, blocks)))


@native_kernel
def _add_products(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    right: Floats,
    product: Floats,
    start_row: int,
    stop_row: int,
    is_transposed: bool,
) -> None:
    """Add the terms of some rows to `product`. All folds fit one SIMD register, unlike in SciPy."""
    for row in range(start_row, stop_row):
        for entry in range(np.uint32(indptr[row]), np.uint32(indptr[row + 1])):
            column = np.int64(indices[entry])
            source, target = (row, column) if is_transposed else (column, row)
            for fold in range(FOLD_COUNT):
                term = data[entry] * right[np.uint64(source * FOLD_COUNT + fold)]
                product[np.uint64(target * FOLD_COUNT + fold)] += term
