"""Sort a list of edges into a symmetric sparse matrix, and merge the repeated ones."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from .arrays import Floats, Ints
from .compiler import compiled
from .cores import MANY, in_threads
from .errors import InputError


def merge_edges(
    rows: Ints, columns: Ints, weights: Floats, ids: pd.Index
) -> tuple[sparse.csr_array, Floats, Floats]:
    """Give each pair of vertices its weight of largest modulus. None may be 0.

    Return the hollow matrix, the weights of the loops, and how far apart the weights
    are for each pair that has several.
    """
    matrix = _both_ways(rows, columns, weights, len(ids))
    starts, indices, data = matrix.indptr, matrix.indices, matrix.data
    loops, spreads = np.zeros(len(ids)), np.empty(len(rows))
    unequal, row, column = _merge(starts, indices, data, loops, spreads)
    if row >= 0:
        one, other = ids[[row, column]]
        raise InputError(
            f"The pair {one}, {other} has both a positive and a negative weight. "
            "Keep the signs apart with read_signed and cluster_signed, or the "
            "command `twotruths signed`."
        )
    matrix.prune()
    return matrix, loops, spreads[:unequal]


def _both_ways(rows: Ints, columns: Ints, weights: Floats, n: int) -> sparse.csr_array:
    """Enter each edge in both directions, with every row sorted and its repeats kept.

    Each triangle of the matrix takes a thread, and two passes of a counting sort.
    """
    if not len(rows) == len(columns) == len(weights):
        raise InputError("Every edge needs two ends and one weight.")
    each = partial(in_threads, worthwhile=len(rows) > MANY)

    def end(choose: np.ufunc) -> tuple[Ints, Ints]:
        vertices = choose(rows, columns, dtype=np.uint32, casting="unsafe")
        if len(vertices) and vertices.max() >= n:
            raise InputError(f"An edge ends outside the {n:,} vertices.")
        return vertices, _starts(vertices, n)

    (low, by_low), (high, by_high) = each(end, [np.minimum, np.maximum])
    indices, data = np.empty(2 * len(rows), np.int32), np.empty(2 * len(rows))
    if (weights == weights[:1]).all():
        each(partial(np.copyto, src=weights[:1]), list(data.reshape(2, -1)))
        weights = weights[:0]
    weights = np.require(weights, None, ["C", "W"])  # one type, so one compilation

    def triangle(job: tuple[Ints, Ints, Ints, Ints]) -> None:
        spare = np.empty_like(low), np.empty_like(weights)
        _deal(*job, weights, *spare, indices, data)

    # A row holds its entries left of the diagonal, then those to the right.
    left, right = by_low + by_high, by_low[:-1] + by_high[1:]
    each(triangle, [(low, high, by_low, left), (high, low, by_high, right)])
    return sparse.csr_array((data, indices, left.astype(np.int32)), shape=(n, n))


@compiled
def _starts(keys: Ints, n: int) -> Ints:
    """Where each of n keys would begin, were they sorted; and where the last ends."""
    starts = np.zeros(n + 1, np.uint32)
    for key in keys:
        starts[key + 1] += 1
    for i in range(n):
        starts[i + 1] += starts[i]
    return starts


@compiled
def _deal(
    columns: Ints,
    rows: Ints,
    by_column: Ints,
    by_row: Ints,
    weights: Floats,
    grouped_rows: Ints,
    grouped_weights: Floats,
    indices: Ints,
    data: Floats,
) -> None:
    """Group the entries by column, then deal them out to their rows in that order.

    `by_column` and `by_row` say where each begins. With no weights, data is left alone.
    """
    places = by_column.copy()
    for i in range(len(rows)):
        place = places[columns[i]]
        places[columns[i]] += 1
        grouped_rows[place] = rows[i]
        if len(weights):
            grouped_weights[place] = weights[i]
    places = by_row.copy()
    for column in range(len(by_column) - 1):
        for i in range(by_column[column], by_column[column + 1]):
            place = places[grouped_rows[i]]
            places[grouped_rows[i]] += 1
            indices[place] = column
            if len(weights):
                data[place] = grouped_weights[i]


@compiled
def _merge(
    starts: Ints, indices: Ints, data: Floats, loops: Floats, spreads: Floats
) -> tuple[int, int, int]:
    """Close up the repeats and the loops, in place.

    Return the number of spreads, then the row and column of the first pair that has
    both signs. The work stops there; with no such pair, both are -1.
    """
    kept = unequal = at = 0
    for row in range(len(loops)):
        stop = starts[row + 1]
        while at < stop:
            column = indices[np.uint64(kept)] = indices[np.uint64(at)]
            weight = least = most = data[np.uint64(at)]
            at += 1
            while at < stop and indices[np.uint64(at)] == column:
                least, most = min(least, data[at]), max(most, data[at])
                weight = most if most > 0 else least
                at += 1
            if least < most and row <= column:
                if least < 0 < most:
                    return unequal, row, int(column)
                spreads[unequal] = most - least
                unequal += 1
            if row == column:
                loops[row] = weight
            else:
                data[np.uint64(kept)] = weight
                kept += 1
        starts[row + 1] = kept
    return unequal, -1, -1
