"""One run of Lanczos from a single vector, which can be paused and taken up again."""

import numpy as np
from scipy import sparse

from ..arrays import Floats
from .blocks import arrays_of
from .plan import Plan
from .recurrences import extend
from .tridiagonal import leading_pairs, peak_at

EARLY = 60  # steps, within which only the values that stand far apart converge
TEST_COST = 200_000  # of a look at the residuals, in entries of the sparse matrix


class Run:
    """Lanczos for the leading pairs that are past the cut and not locked.

    The whole basis V is kept, as rows, since a restart would nearly double the
    products. `values` and `Y` are the leading eigenpairs of the tridiagonal V A V'.
    """

    def __init__(
        self,
        A: sparse.csr_array,
        plan: Plan,
        start: Floats,
        most: int,
        locked: Floats,
        cut: float = -np.inf,
    ) -> None:
        self.A, self.plan, self.locked, self.cut = A, plan, locked, cut
        self.size, self.most = 0, min(most, len(start) - len(locked))
        self.V = np.empty((self.most + 1, len(start)))
        self.T, self.sketch = np.zeros((2, self.most + 1)), np.zeros_like(start)
        self.V[0], self.avoided = start, locked
        self.values: Floats = np.empty(0)
        self.Y: Floats = np.empty((0, 0))
        self.short: dict[int, float] = {}  # the digits still to gain, at each test

    @property
    def ended(self) -> bool:
        """Whether the pairs have reached the aim. There may be too few of them."""
        return self.short.get(self.size) == 0

    def advance(self, size: int) -> None:
        """Take steps until the pairs converge, or the basis has this size."""
        A, plan, T = self.A, self.plan, self.T
        lull = min(1 + TEST_COST // (A.nnz + 10 * A.shape[0]), 12)
        while (m := self.size) < min(size, self.most) and not self.ended:
            # The last digits come the fastest.
            steps = int(self.short[m] ** 1.3 * m / 24) if m else 2 * plan.count + 6
            due = min(m + steps + lull, size, self.most)
            state = self.avoided, self.V, T, self.sketch, plan.drift
            m = self.size = extend(arrays_of(A), *state, m, due)
            pairs = leading_pairs(T[:, :m], plan.count, self.cut, plan.order)
            self.values, self.Y = pairs
            scale = max(np.abs(T).max(), np.abs(self.values).max())
            errors = T[1, m] * np.abs(self.Y[-1]) / (scale or 1)
            self.short[m] = np.log10(max(errors.max() / plan.aim, 1))
            if m <= EARLY and self.short[m] > 2:
                self._avoid(self.Y[:, errors < 1e-7])
            if m < due:  # the space is exhausted
                self.most = m

    def _avoid(self, Y: Floats) -> None:
        """Keep clear of vectors that converged early, as rounding brings them back."""
        if len(self.locked) + Y.shape[1] > len(self.avoided):
            self.avoided = np.vstack([self.locked, self.vectors(Y).T])

    def promises(self, steps: int) -> bool:
        """Whether it would converge in so many more steps, at its best recent pace."""
        m, now = self.size, self.short[self.size]
        recent = [i for i in self.short if m / 2 <= i < m]
        paces = [(self.short[i] - now) / (m - i) for i in recent]
        return now <= steps * max(paces, default=0)

    def vectors(self, coordinates: Floats) -> Floats:
        """The combinations of the basis with these coordinates, as columns."""
        return (coordinates.T @ self.V[: self.size]).T

    def damped(self, cuts: Floats) -> Floats:
        """A start of unit variance, rid of nearly all that lies short of the cuts.

        This is f(A) times the start, for a polynomial f that is 1 at each of `values`
        and 0 at the other Ritz values. For a cut with none of the former near it, the
        polynomial that is 1 there and leaves the least of the start is added.
        """
        near = 1e-3 * np.abs(self.values).max() / self.size
        bare = [cut for cut in cuts if np.abs(self.values - cut).min() > near]
        peaks = [peak_at(self.T[:, : self.size], cut) for cut in bare]
        Y = np.column_stack([self.Y, *peaks])
        return self.vectors(Y @ Y[0] * self.V.shape[1] ** 0.5)
