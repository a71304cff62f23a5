"""The leading eigenpairs of the tridiagonal matrices that Lanczos makes.

T holds the diagonal and, in its second row, what joins each entry to the one before.
"""

import numpy as np
from scipy.linalg import lapack, solve_banded

from ..arrays import Floats, Ints
from ..compiler import compiled
from .ordering import TIE, Order, ranking, sizes

MARGIN = 100 * TIE


def leading_pairs(
    T: Floats, count: int, cut: float, order: Order
) -> tuple[Floats, Floats]:
    """The first pair, and up to `count` in all that are past the cut, by value.

    Any that all but tie with the last are kept too.
    """
    m = T.shape[1]
    if m == 1:
        return T[0], np.ones((1, 1))
    ranks = np.arange(m)
    wanted = (ranks >= m - count - 1) | (ranks < (count + 1) * (order == "modulus"))
    values = _bisect(T[0], T[1], ranks[wanted])
    values = values[ranking(values, order)]
    size = sizes(values, order)
    cut = max(cut, size[:count][-1] - MARGIN * max(np.abs(T).max(), abs(values[0])))
    values = np.sort(values[: max(1, (size >= cut).sum())])
    block = np.ones(m), np.full(m, m)  # the matrix is one block, which ends at m
    return values, lapack.dstein(T[0], T[1, 1:], values, *block)[0]


def peak_at(T: Floats, point: float) -> Floats:
    """The unit vector that obeys all but the last row of T y = point y."""
    bands = [T[1], T[0] - point, np.roll(T[1], -1)]
    last = np.arange(T.shape[1]) == T.shape[1] - 1
    y: Floats = solve_banded((1, 1), bands, last.astype(float))
    return y / np.linalg.norm(y)


@compiled
def _bisect(alpha: Floats, beta: Floats, ranks: Ints) -> Floats:
    """The eigenvalues that have so many others below them.

    T - x has a negative pivot for each eigenvalue below x. The searches advance
    together, which vectorises them, and makes this several times as fast as LAPACK.
    """
    step = np.abs(alpha).max() + 2 * np.abs(beta).max()
    x, pivots, below = np.zeros(len(ranks)), np.ones(len(ranks)), np.zeros_like(ranks)
    for _ in range(54):
        pivots[:], below[:] = 1, 0
        for i in range(len(alpha)):
            diagonal, square = alpha[i], beta[i] ** 2
            for j in range(len(x)):
                pivot = diagonal - x[j] - square / pivots[j]
                pivots[j] = pivot if pivot else 1e-300
                below[j] += pivot < 0
        step /= 2
        for j in range(len(x)):
            x[j] += step if below[j] <= ranks[j] else -step
    return x
