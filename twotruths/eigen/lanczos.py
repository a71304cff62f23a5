"""Block Lanczos, with full reorthogonalisation and thick restarts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..arrays import Floats
from ..errors import ConvergenceError
from .blocks import Rows
from .chebyshev import Filter
from .ordering import Order, ranking, sizes


@dataclass(frozen=True)
class Ritz:
    """Approximate eigenpairs, ranked. The vectors are given by their coordinates."""

    values: Floats
    coordinates: Floats
    residuals: Floats


class Lanczos:
    """An orthonormal basis V of a block Krylov space of p(A), and V' p(A) V.

    The basis is kept orthogonal to the ``locked`` vectors, which are eigenvectors
    that have been found already.
    """

    def __init__(
        self,
        rows: Rows,
        A: sparse.csr_array,
        polynomial: Filter,
        locked: Floats,
        start: Floats,
        capacity: int,
        rng: np.random.Generator,
    ) -> None:
        self.rows, self.A, self.polynomial, self.rng = rows, A, polynomial, rng
        self.locked = np.ascontiguousarray(locked, A.dtype)
        self.width = start.shape[1]
        self.V = rows.columns(capacity, A.dtype)
        self.H = np.zeros((capacity, capacity))
        self.size = 0
        self.recent = 0  # in exact arithmetic, only columns from here overlap p(A) V
        self.next, _, self.coupling = self._orthonormalize(start.astype(A.dtype, "C"))

    @property
    def full(self) -> bool:
        """Whether another step needs a restart first."""
        return self.size + self.width > len(self.H)

    def step(self) -> None:
        """Add one block to the basis."""
        new = slice(self.size, self.size + self.width)
        self.rows.store(self.V.between(new.start, new.stop), self.next)
        self.size = new.stop
        image = self.polynomial.apply(self.rows, self.A, self.next, self.locked)
        self.next, self.H[: self.size, new], self.coupling = self._orthonormalize(image)
        self.recent = new.start

    def ritz(self, order: Order) -> Ritz:
        """The best approximations that the basis holds, at no sparse product."""
        values, Y = np.linalg.eigh(self.H[: self.size, : self.size], UPLO="U")
        ranks = ranking(values, order)
        return self._with_residuals(values[ranks], Y[:, ranks])

    def purify(self, ritz: Ritz, rank: int, order: Order) -> Ritz:
        """Rotate the pairs that equal the one at this rank, to put the best first.

        Rounding splits a repeated eigenvalue, and lets in ever more copies of it,
        which share their errors with the rest. But all residuals lie in one block,
        so a rotation can gather the errors into that many vectors.
        """
        size = sizes(ritz.values, order)
        blur = 4 * np.finfo(self.A.dtype).eps * self.polynomial.degree**2
        equal = np.abs(size - size[rank]) <= blur * abs(size[rank])
        if equal.sum() <= self.width:
            return ritz
        values, Y = ritz.values.copy(), ritz.coordinates.copy()
        values[equal], parts = np.sort(values[equal])[::-1], []
        for side in ritz.values > 0, ritz.values <= 0:
            part = Y[:, equal & side]
            axes = np.linalg.svd(self.coupling @ part[-self.width :])[2]
            parts.append(part @ axes[::-1].T)
        Y[:, equal] = np.hstack(parts)
        return self._with_residuals(values, Y)

    def vectors(self, coordinates: Floats) -> Floats:
        """The combinations of the basis with these coordinates."""
        return self.rows.times(self.V.between(0, self.size), coordinates)

    def restart(self, ritz: Ritz, keep: int) -> None:
        """Shrink the basis to the leading Ritz vectors."""
        self.rows.store(
            self.V.between(0, keep), self.vectors(ritz.coordinates[:, :keep])
        )
        self.H[:keep, :keep] = np.diag(ritz.values[:keep])
        self.size, self.recent = keep, 0

    def _with_residuals(self, values: Floats, Y: Floats) -> Ritz:
        return Ritz(values, Y, np.linalg.norm(self.coupling @ Y[-self.width :], axis=0))

    def _orthonormalize(self, W: Floats) -> tuple[Floats, Floats, Floats]:
        """Write W = V C + Q B, with Q orthonormal and orthogonal to V; return Q, C, B.

        The first pass removes the large overlaps, and the second what rounding left.
        More follow only where W had fewer new directions than columns, as happens
        when an invariant subspace is exhausted. Noise at the level of rounding then
        grows into the missing ones.
        """
        precision = np.finfo(W.dtype)
        C, B = np.zeros((self.size, self.width)), np.eye(self.width)
        for attempt in range(20):
            first = 0 if attempt else self.recent
            if attempt > 1:
                W += self.rng.normal(0, precision.eps / len(W) ** 0.5, W.shape)
            if self.locked.size:
                self.rows.project_out(self.locked, W)
            C[first:] += self.rows.project_out(self.V.between(first, self.size), W) @ B
            squares, axes = np.linalg.eigh(self.rows.inner(W, W))
            floor = max(precision.eps * squares[-1], precision.tiny**0.5)
            lengths = np.sqrt(np.maximum(squares, floor))
            W = self.rows.times(W, axes / lengths)
            B = (axes * lengths).T @ B
            if attempt and lengths[0] > 0.5 and lengths[-1] < 2:
                return W, C, B
        raise ConvergenceError("The eigensolver could not keep its basis orthogonal.")
