"""The leading eigenpairs of the tridiagonal matrices that Lanczos makes.

T holds the diagonal and, in its second row, what joins each entry to the one before.
"""

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats, Ints
from ..compiler import compiled
from .ordering import TIE, Order

MARGIN = 100 * TIE


def leading_pairs(
    T: Floats, count: int, cut: float, order: Order
) -> tuple[Floats, Floats, float]:
    """The first pair, and up to `count` in all that are past the cut, by value.

    Any that all but tie with the last are kept too. Last comes the gap from these to
    the next in size.
    """
    m = T.shape[1]
    if m == 1:
        return T[0], np.ones((1, 1)), 0.0
    values, gap = _leading_values(T[0], T[1], count, cut, order == "modulus")
    block = np.ones(m), np.full(m, m)  # the matrix is one block, which ends at m
    return values, lapack.dstein(T[0], T[1, 1:], values, *block)[0], gap


def peak_at(T: Floats, point: float) -> Floats:
    """The unit vector that obeys all but the last row of T y = point y."""
    last: Floats = np.eye(1, T.shape[1], T.shape[1] - 1)[0]
    if len(last) == 1:
        return last
    y: Floats = lapack.dgtsv(T[1, 1:], T[0] - point, T[1, 1:], last)[3]
    return y / np.linalg.norm(y)


@compiled
def _leading_values(
    alpha: Floats, beta: Floats, count: int, cut: float, by_modulus: bool
) -> tuple[Floats, float]:
    m = len(alpha)
    ranks = np.arange(min((count + 1) * (1 + by_modulus), m))
    ranks[max(len(ranks) - count - 1, 0) :] += m - len(ranks)  # some from each end
    values = np.sort(_bisect(alpha, beta, ranks))  # rounding can swap equal ones
    scale = max(np.abs(values).max(), np.abs(beta).max())
    low, high, last, gap = 0, len(values), np.inf, 0.0  # those between are left out
    for rank in range(len(values)):
        lowest = by_modulus and -values[low] > values[high - 1]
        size = -values[low] if lowest else values[high - 1]
        if rank and size < cut:
            gap = last - size
            break
        if rank == count - 1:
            cut = max(cut, size - MARGIN * scale)
        low, high, last = low + lowest, high - (not lowest), size
    return np.concatenate((values[:low], values[high:])), gap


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
