"""Decide how to solve a problem: with what precision, and which kind of Lanczos."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .ordering import Order


@dataclass(frozen=True)
class Plan:
    """How to solve one problem. Residuals are relative to the largest modulus."""

    count: int
    order: Order
    runs: int  # from single vectors, side by side, to be tried first
    pauses: tuple[int, ...]  # the steps after which they stop, unless near the end
    dtype: type  # of the blocks of vectors that come next
    width: int
    aim: float  # the estimated residual at which Lanczos stops
    tolerance: float  # the true residual that is accepted

    @property
    def capacity(self) -> int:
        """The most vectors that a basis of blocks holds."""
        return max(16 * self.width, 3 * self.count + 4 * self.width)

    @property
    def drift(self) -> float:
        """The loss of orthogonality at which a single vector's basis is mended."""
        return min(self.aim / 10, 1e-8)


def plan_for(A: sparse.csr_array, count: int, order: Order) -> Plan:
    """Single vectors suit small or easy problems, and wider blocks suit more pairs."""
    n = A.shape[0]
    precise = n <= 10_000 and count <= 10
    light = A.nnz <= 200_000 + 150 * n  # too little work for a second thread

    pauses: tuple[int, ...]
    if light and (precise or n <= 1500):
        runs, pauses = int(count <= 150) + (n > 6500), (600,)
    elif precise:
        runs, pauses = 2, (96, 192)
    else:  # a longer vector outgrows the cache, and blocks then win from the start
        runs, pauses = 2 * (count <= 6 and n <= 30_000), (32, 64, 96)
    if precise:
        return Plan(count, order, runs, pauses, np.float64, 4, 2e-11, 1e-10)
    width = 4 if count <= 6 else 8 if count <= 40 else 16
    return Plan(count, order, runs, pauses, np.float32, width, 3e-6, 3e-5)
