"""A few eigenpairs by Lanczos from a single vector, checked for any that it missed."""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from ..arrays import Floats
from .blocks import arrays_of
from .ordering import TIE, Order, ranking, sizes
from .recurrences import extend, nothing_beyond

MAX_STEPS = 600  # harder problems are better left to a filter
ROUNDS = 3  # each finds one copy of a repeated eigenvalue


def try_single(
    A: sparse.csr_array, count: int, order: Order, aim: float
) -> tuple[Floats, Floats] | None:
    """Return the leading eigenpairs and any that tie with them, or None if in doubt.

    One vector cannot see the copies of a repeated eigenvalue, so a fresh one then
    looks among the remaining directions. Residuals are within ten times the aim.
    """
    rng, n = np.random.default_rng(0), A.shape[0]
    sides = np.array([1.0, -1.0] if order == "modulus" else [1.0])
    values, U, cut = np.empty(0), np.empty((0, n)), -np.inf
    for _ in range(ROUNDS):
        if not (found := _lanczos(A, U, count, cut, order, aim, rng)):
            return None
        values, U = np.concatenate([values, found[0]]), np.vstack([U, found[1]])
        scale = np.abs(values).max()
        cut = np.sort(sizes(values, order))[-count] - 10 * TIE * scale
        if nothing_beyond(arrays_of(A), U, rng.normal(size=n), cut, sides, MAX_STEPS):
            errors = np.linalg.norm(A @ U.T - U.T * values, axis=0) / scale
            skew = np.abs(U @ U.T - np.eye(len(U))).max()
            return (values, U.T) if errors.max() <= 10 * aim and skew < 1e-11 else None
    return None


def _lanczos(
    A: sparse.csr_array,
    locked: Floats,
    count: int,
    cut: float,
    order: Order,
    aim: float,
    rng: np.random.Generator,
) -> tuple[Floats, Floats] | None:
    """Find up to `count` more pairs, past the cut; the vectors are rows.

    The whole basis is kept, as a restart would nearly double the products.
    """
    n = A.shape[0]
    most = min(MAX_STEPS, n - len(locked))
    V, T, sketch = np.empty((most + 1, n)), np.zeros((2, most + 1)), np.zeros(n)
    V[0], m, due = rng.normal(size=n), 0, 2 * count + 10
    while m < most:
        due = min(due, most)
        m = extend(arrays_of(A), locked, V, T, sketch, m, due)
        if m < max(count, 2):
            break
        values, Y = _ritz(T[0, :m], T[1, 1:m], count, cut, order)
        error = T[1, m] * np.abs(Y[-1]).max() / np.abs(T).max()
        if error <= aim:
            return values, Y.T @ V[:m]
        if m < due:  # the space is exhausted
            break
        digits = np.log10(error / aim)  # the last of them come the fastest
        due = m + 3 + int(digits**1.3 * m / 20)
    return None


def _ritz(
    alpha: Floats, beta: Floats, count: int, cut: float, order: Order
) -> tuple[Floats, Floats]:
    """A tridiagonal matrix's leading pairs: the first, and those past the cut."""
    values = lapack.dsterf(alpha, beta)[0]
    values = values[ranking(values, order)[:count]]
    values = np.sort(values[: max(1, (sizes(values, order) >= cut).sum())])
    m = len(alpha)  # the matrix is one block, which ends at m
    return values, lapack.dstein(alpha, beta, values, np.ones(m), np.full(m, m))[0]
