"""The compiled loops of Lanczos from a single vector. Vectors are rows."""

import numpy as np

from ..arrays import Floats
from ..compiler import compiled
from .kernel import Sparse, recurrence

RISK = 1e-5  # roughly the chance that a random vector overlooks a given eigenvector


@compiled
def _dot(x: Floats, y: Floats) -> float:
    total = 0.0
    for i in range(len(x)):
        total += x[i] * y[i]
    return total


@compiled
def _add(w: Floats, factor: float, x: Floats) -> None:
    for i in range(len(w)):
        w[i] += factor * x[i]


@compiled
def _project_out(U: Floats, w: Floats) -> None:
    for j in range(len(U)):
        _add(w, -_dot(U[j], w), U[j])


@compiled
def _normalize(w: Floats) -> float:
    length = float(np.sqrt(_dot(w, w)))
    factor = 1 / length
    for i in range(len(w)):
        w[i] *= factor
    return length


@compiled
def _step(
    A: Sparse,
    locked: Floats,
    before: Floats,
    beta: float,
    q: Floats,
    w: Floats,
) -> float:
    """Set w to A q - alpha q - beta before, less its locked part; return alpha."""
    indptr, indices, data = A
    if len(q) > 4000 and len(data) < 20 * len(q):  # too many short rows to predict
        recurrence(A, q, before, (1.0, 0.0, -beta), w, 0, len(q), (0,))
    else:
        for i in range(len(q)):
            total = 0.0
            for j in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
                total += data[j] * q[np.uint32(indices[j])]  # unsigned: no wrapping
            w[i] = total - beta * before[i]
    alpha = _dot(q, w)
    _add(w, -alpha, q)
    _project_out(locked, w)
    return alpha


@compiled
def extend(
    A: Sparse,
    locked: Floats,
    V: Floats,
    T: Floats,
    sketch: Floats,
    drift: float,
    first: int,
    last: int,
) -> int:
    """Multiply rows `first` up to `last` of the basis V, each giving the next.

    T receives the diagonal of V A V' and, in its second row, what joins each vector
    to the one before. `sketch` is an irregular sum of the basis: one product with it
    shows whether a new vector must be orthogonalised. Returns `last`, or the size of
    the basis if that spans an invariant subspace.
    """
    if first == 0:
        for _ in range(2):  # as the start may lie almost wholly among the locked
            _project_out(locked, V[0])
        _normalize(V[0])
    again = True
    for m in range(first, last):
        q, w = V[m], V[m + 1]
        T[0, m] = _step(A, locked, V[max(m - 1, 0)], T[1, m], q, w)
        _add(sketch, np.cos(m * m), q)
        drifted = abs(_dot(sketch, w)) > drift * np.sqrt(_dot(w, w))
        if drifted or again:
            _project_out(V[: m + 1], w)
        again = drifted and not again  # the recurrence remembers two vectors
        T[1, m + 1] = _normalize(w)
        if T[1, m + 1] <= 1e-12 * (abs(T[0, m]) + T[1, m]):
            return m + 1
    return last


@compiled
def nothing_beyond(
    A: Sparse,
    locked: Floats,
    q: Floats,
    cut: float,
    sides: Floats,
    steps: int,
) -> bool:
    """Whether every eigenvalue, but those locked, times each side is below the cut.

    Any eigenvector beyond the cut must overlap q at least as a standard normal would.
    Lanczos from q makes unit vectors p(A) q, for polynomials p whose roots are the
    Ritz values. While no root passes the cut, |p| rises beyond it, so that overlap is
    at most 1 / |p(cut)|. Once this is far below 1, there is no such eigenvector.
    """
    q = q.copy()
    _project_out(locked, q)
    length = _normalize(q)
    if length < RISK:
        return True
    before, w, beta = q.copy(), q.copy(), 0.0
    p, p_before = np.ones_like(sides), np.zeros_like(sides)
    for _ in range(steps):
        alpha = _step(A, locked, before, beta, q, w)
        following = (cut - sides * alpha) * p - beta * p_before
        least, beta = following.min(), _normalize(w)
        if least <= 0:
            return False
        if least * RISK > beta * length:
            return True
        before, q, w = q, w, before
        shrink = np.maximum(p / 1e100, 1)  # lest the side that is long settled overflow
        p, p_before = following / beta / shrink, p / shrink
    return False
