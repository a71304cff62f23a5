"""The leading eigenpairs of a large sparse matrix, by filtered block Lanczos.

A round has three parts. A few plain Lanczos steps survey the spectrum, and settle
any eigenvalues that stand well apart. Lanczos on a Chebyshev filter, placed by that
survey, finds the rest. Rayleigh-Ritz on the matrix itself, in double precision,
then measures the true residuals. One round is enough unless an eigenvalue is
repeated many times or the filter was misplaced.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Floats, Ints
from ..errors import ConvergenceError
from .blocks import Rows, block_from, shared_rows
from .chebyshev import Filter, damping
from .lanczos import Lanczos, Ritz
from .ordering import Order, ranking, sizes

MAX_STEPS = 5_000  # of Lanczos, in one round
MAX_FAILURES = 8  # rounds that may end short of the tolerance
AIMS = {True: 1e-11, False: 3e-6}  # for the residuals, by whether to be precise
SURVEY_STEPS = 12
SURPLUS = 1.2  # the filter aims to leave this many times the wanted values undamped
MARGIN = 0.002  # from a Ritz value down to the filter's cut, as a share of the top


@dataclass(frozen=True)
class Plan:
    """How to solve one problem. Residuals are relative to the largest modulus."""

    count: int
    order: Order
    dtype: type
    width: int
    aim: float  # the estimated residual at which Lanczos stops
    tolerance: float  # the true residual that is accepted

    @property
    def capacity(self) -> int:
        """The most vectors that the basis holds."""
        return max(16 * self.width, 3 * self.count + 4 * self.width)


def _plan(count: int, order: Order, precise: bool) -> Plan:
    """Use single precision unless asked otherwise, and wider blocks for more pairs."""
    if precise:
        return Plan(count, order, np.float64, 4, AIMS[precise], 1e-10)
    width = 4 if count <= 6 else 8 if count <= 40 else 16
    return Plan(count, order, np.float32, width, AIMS[precise], 3e-5)


def iterate(
    A: sparse.csr_array, count: int, order: Order, precise: bool, threads: int
) -> tuple[Floats, Floats]:
    """Return ranked eigenpairs: those asked for, then any that may tie with them."""
    plan, rng = _plan(count, order, precise), np.random.default_rng(0)
    data = A.data.astype(plan.dtype, copy=False)
    working = sparse.csr_array((data, A.indices, A.indptr), shape=A.shape)
    locked, scale, failures = np.empty((A.shape[0], 0)), 0.0, 0
    with shared_rows(A, threads) as rows:
        while failures < MAX_FAILURES:
            surplus = SURPLUS * 4**failures
            vectors = _round(rows, working, plan, locked, scale, surplus, rng)
            values, residuals = _rayleigh_ritz(rows, A, vectors, plan)
            scale = max(scale, np.abs(values).max())
            good = _leading(residuals[: plan.count] <= plan.tolerance * scale)
            crowd = _end_of_crowd(values[:good], locked.shape[1], plan, scale)
            if not crowd and good == plan.count:
                return values, vectors
            if crowd == plan.count:  # one more pair will show whether there is a tie
                plan = replace(plan, count=count + 1)
            failures += not crowd
            locked = vectors[:, : crowd or good]
    raise _failure(plan)


def _round(
    rows: Rows,
    A: sparse.csr_array,
    plan: Plan,
    locked: Floats,
    scale: float,
    surplus: float,
    rng: np.random.Generator,
) -> Floats:
    """Return the locked vectors, followed by approximations to those still wanted."""
    n, width = A.shape[0], plan.width
    wanted = plan.count - locked.shape[1]
    noise = rng.random((n, width), np.float32) - 0.5
    space = Lanczos(rows, A, Filter(), locked, noise, plan.capacity, rng)
    steps = max(SURVEY_STEPS, wanted // width + 4)
    ritz, error, chosen = _converge(space, plan, wanted, scale, steps)
    scale, guessed = max(scale, np.abs(ritz.values).max()), False
    if error > plan.aim**0.5:  # not yet half way, so a filter will pay
        settled = _leading(ritz.residuals[: wanted - 1] <= plan.aim * scale)
        polynomial, guessed = _place_filter(ritz, A, plan, settled, wanted, surplus)
        if polynomial.degree > 1:
            locked = np.hstack([locked, space.vectors(ritz.coordinates[:, :settled])])
            rest = ritz.coordinates[:, settled : wanted + width]
            start = space.vectors(rest @ rng.normal(size=(rest.shape[1], width)))
            start += noise / n**0.5  # in case the survey overlooked something
            wanted -= settled
            del space  # so that the two bases are never held at once
            space = Lanczos(rows, A, polynomial, locked, start, plan.capacity, rng)
    if error > plan.aim:
        ritz, error, chosen = _converge(space, plan, wanted, scale, MAX_STEPS, guessed)
    if error > plan.aim and not guessed:
        raise _failure(plan)
    return np.hstack([locked, space.vectors(ritz.coordinates[:, chosen])])


def _converge(
    space: Lanczos,
    plan: Plan,
    wanted: int,
    scale: float,
    steps: int,
    guessed: bool = False,
) -> tuple[Ritz, float, Ints]:
    """Take steps until the wanted pairs converge; return the pairs, assessed.

    Give up early if a guessed filter proves to damp some of them.
    """
    keep = (wanted + plan.capacity) // 2 - plan.width
    if space.full:
        space.restart(space.ritz(plan.order), keep)
    due = 1.5 * wanted + 2 * plan.width  # the size of the basis at the next test
    for left in reversed(range(steps)):
        space.step()
        if left and not space.full and space.size < due:
            continue
        ritz = space.ritz(plan.order)
        if space.polynomial.degree == 1:
            scale = max(scale, np.abs(ritz.values).max())
        best = space.purify(ritz, wanted - 1, plan.order)
        error, chosen = _assess(best, space.polynomial, plan, wanted, scale)
        last = sizes(ritz.values, plan.order)[wanted - 1]
        misplaced = guessed and space.full and last <= 1
        if error <= plan.aim or misplaced or not left:
            break
        if space.full:
            space.restart(ritz, keep)
            due = 0
        if 50 * space.size**3 > space.A.nnz:  # a test is dear beside a product
            digits = np.log10(error / plan.aim)  # and a step seldom gains over 1.5
            due = space.size + plan.width * min(digits // 1.5, 4)
    return best, error, chosen


def _assess(
    ritz: Ritz, polynomial: Filter, plan: Plan, wanted: int, scale: float
) -> tuple[float, Ints]:
    """The worst relative residual that matters, and the ranks of the pairs to keep.

    The pairs just past the last one wanted matter while they might yet equal it,
    unless one has converged to it already. Any that have are kept.
    """
    size = sizes(ritz.values, plan.order)
    errors = polynomial.residuals(size, ritz.residuals) / scale
    ranks, last = np.arange(len(size)), size[wanted - 1]
    tied = (ranks >= wanted) & (errors <= plan.aim) & (last - size <= 1e-3 * abs(last))
    watched = ranks < wanted
    if not (ritz.values[tied] * ritz.values[wanted - 1] > 0).any():
        watched |= (ranks < wanted + 2) & (size + ritz.residuals >= last)
    return float(errors[watched].max()), ranks[watched | tied]


def _place_filter(
    ritz: Ritz,
    A: sparse.csr_array,
    plan: Plan,
    settled: int,
    wanted: int,
    surplus: float,
) -> tuple[Filter, bool]:
    """Choose a filter from a survey; also say whether its cut is only a guess.

    By interlacing, no Ritz value is larger than the eigenvalue of the same rank,
    which gives a safe cut. When many pairs are wanted it is far too low. But the
    Ritz values are also the nodes of a Gauss quadrature for the density of the
    eigenvalues, whose weights tell roughly how many lie beyond each node.
    """
    n, values = A.shape[0], ritz.values[settled:]
    size = sizes(values, plan.order)
    weights = n * (ritz.coordinates[: plan.width, settled:] ** 2).mean(axis=0)
    safe = wanted - settled
    guess = int(np.searchsorted(np.cumsum(weights), surplus * safe))
    rank = guess + plan.width // 2 if guess < safe else safe + plan.width
    cut = size[rank] - MARGIN * np.abs(values).max()
    low = -cut if plan.order == "modulus" else values[-1] - ritz.residuals[-1]
    worthwhile = 5 + 3 * plan.capacity * n / A.nnz  # products for each step saved
    polynomial = damping(low, cut, size[0], worthwhile)
    return polynomial, rank < safe and polynomial.degree > 1


def _rayleigh_ritz(
    rows: Rows, A: sparse.csr_array, V: Floats, plan: Plan
) -> tuple[Floats, Floats]:
    """Turn V into the best eigenvectors in its span; return values and residuals."""
    width = min(plan.width, 8)
    image = np.empty_like(V)
    for first in range(0, V.shape[1], width):
        columns = V[:, first : first + width]
        block = block_from(columns, width, float)
        product = rows.product(A, block, block)
        image[:, first : first + width] = product[:, : columns.shape[1]]
    whiten = np.linalg.inv(np.linalg.cholesky(rows.inner(V, V))).T
    values, Y = np.linalg.eigh(whiten.T @ rows.inner(V, image) @ whiten)
    ranks = ranking(values, plan.order)
    values, Y = values[ranks], whiten @ Y[:, ranks]

    def rotate(chunk: slice) -> Floats:
        V[chunk] = V[chunk] @ Y
        errors = image[chunk] @ Y
        errors -= V[chunk] * values
        return np.einsum("ij,ij->j", errors, errors)

    return values, np.sqrt(sum(rows.map(rotate)))


def _end_of_crowd(values: Floats, known: int, plan: Plan, scale: float) -> int:
    """Where the first block's width of equal values ends, among the new ones; or 0.

    A round can find no more copies of a repeated eigenvalue than its block is wide.
    If it found that many there may be others, so what follows must be sought again.
    """
    size = sizes(values, plan.order)
    for end in range(known + plan.width, len(values) + 1):
        if size[end - plan.width] - size[end - 1] <= plan.tolerance * scale:
            return end
    return 0


def _leading(flags: NDArray[np.bool]) -> int:
    """How many flags are true before the first that is false."""
    return int(np.logical_and.accumulate(flags).sum())


def _failure(plan: Plan) -> ConvergenceError:
    return ConvergenceError(
        f"The leading {plan.count} eigenpairs did not reach a relative residual of "
        f"{plan.tolerance:g}. The eigenvalues near the last may be too crowded: try "
        "another dimension. Also check that the matrix is symmetric."
    )
