"""Products with tall blocks of vectors, shared among threads by rows.

The rows are cut into chunks that depend on the matrix alone, and partial sums are
added in a fixed order, so the number of threads cannot change a single bit.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints
from .kernel import recurrence

ROW_COST = 100  # the dense work on a row, counted in entries of the sparse matrix
CHUNK_COST = 1_000_000  # enough work to repay handing it to another thread


@dataclass(frozen=True)
class Columns:
    """A tall matrix kept in chunks of rows, so that any run of columns is contiguous.

    ``np.dot`` then copies nothing. Unlike ``@``, it lets other threads run even when
    its result is small.
    """

    parts: dict[int, Floats]  # by their first rows

    def __getitem__(self, chunk: slice) -> Floats:
        return self.parts[chunk.start]

    def between(self, first: int, last: int) -> "Columns":
        """A view of the columns from first up to last."""
        return Columns({i: part[:, first:last] for i, part in self.parts.items()})


@dataclass(frozen=True)
class Rows:
    """The chunks of rows, and the threads that work on them."""

    chunks: list[slice]
    pool: ThreadPoolExecutor
    threads: int

    def map(self, task: Callable[[slice], Any]) -> list[Any]:
        """Run the task on every chunk; the calling thread takes its share."""
        if self.threads == 1:
            return [task(chunk) for chunk in self.chunks]
        results: list[Any] = [None] * len(self.chunks)
        waiting = iter(range(len(self.chunks)))

        def work() -> None:
            for i in waiting:
                results[i] = task(self.chunks[i])

        others = [self.pool.submit(work) for _ in range(self.threads - 1)]
        work()
        for other in others:
            other.result()
        return results

    def columns(self, count: int, dtype: Any) -> Columns:
        """Room for so many columns."""
        whole = np.empty((self.chunks[-1].stop, count), dtype)
        return Columns({c.start: whole[c].reshape(count, -1).T for c in self.chunks})

    def store(self, U: Columns, W: Floats) -> None:
        """Copy W into U."""
        self.map(lambda rows: np.copyto(U[rows], W[rows]))

    def inner(self, U: Floats | Columns, V: Floats) -> Floats:
        """U' V, in double precision."""
        parts = self.map(lambda rows: np.dot(U[rows].T, V[rows]))
        return sum(parts[1:], parts[0].astype(float))

    def times(self, U: Floats | Columns, C: Floats) -> Floats:
        """U C, for a small matrix C, laid out for the sparse product."""
        C = C.astype(U[self.chunks[0]].dtype)
        out = aligned((self.chunks[-1].stop, C.shape[1]), C.dtype)
        self.map(lambda rows: np.dot(U[rows], C, out=out[rows]))
        return out

    def project_out(self, U: Floats | Columns, W: Floats) -> Floats:
        """Subtract U U' W from W in place, and return U' W."""
        overlap = self.inner(U, W)
        C = overlap.astype(W.dtype)
        self.map(lambda rows: np.subtract(W[rows], np.dot(U[rows], C), out=W[rows]))
        return overlap

    def product(
        self,
        A: sparse.csr_array,
        X: Floats,
        Y: Floats,
        coefficients: tuple[float, float, float] = (1, 0, 0),
    ) -> Floats:
        """a A X + b X + c Y, for C-contiguous blocks of the same type as A."""
        out = aligned(X.shape, X.dtype)
        arguments = *arrays_of(A), X, Y, np.array(coefficients, X.dtype)
        lanes = (0,) * X.shape[1]
        self.map(lambda rows: recurrence(*arguments, out, rows.start, rows.stop, lanes))
        return out


@contextmanager
def shared_rows(A: sparse.csr_array, threads: int) -> Iterator[Rows]:
    """Cut the rows of A into a power of two of chunks, of about equal work."""
    work = A.indptr + ROW_COST * np.arange(len(A.indptr))
    count = 2 ** int(work[-1] // (2 * CHUNK_COST)).bit_length()
    bounds = np.searchsorted(work, np.linspace(0, work[-1], count + 1)).tolist()
    with ThreadPoolExecutor(threads) as pool:
        chunks = [slice(*ends) for ends in pairwise(sorted(set(bounds)))]
        yield Rows(chunks, pool, min(threads, count))


def arrays_of(A: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    """The row starts, columns and entries, as the compiled loops need them."""
    contiguous = np.ascontiguousarray
    return contiguous(A.indptr), contiguous(A.indices), contiguous(A.data)


def aligned(shape: tuple[int, ...], dtype: Any) -> Floats:
    """An empty block that starts on a cache line, so that no row straddles two."""
    size = shape[0] * shape[1]
    spare = np.empty(size + 16, dtype)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + size].reshape(shape)


def block_from(columns: Floats, width: int, dtype: Any) -> Floats:
    """The columns laid out for the sparse product, and padded with zeros."""
    block = aligned((len(columns), width), dtype)
    block[:, : columns.shape[1]] = columns
    block[:, columns.shape[1] :] = 0
    return block
