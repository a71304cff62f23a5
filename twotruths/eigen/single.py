"""A few eigenpairs by Lanczos from a single vector, checked for any that it missed.

One vector cannot see the copies of a repeated eigenvalue, so a second looks among the
remaining directions. On a large matrix, that one first makes a run of its own, on
another thread, which leaves little to look through.
"""

from functools import partial

import numpy as np
from scipy import sparse

from ..arrays import Floats
from .blocks import Rows, arrays_of
from .ordering import TIE, sizes
from .plan import Plan
from .recurrences import nothing_beyond
from .run import Run

ROUNDS = 3  # each finds one copy of a repeated eigenvalue


def first_runs(rows: Rows, A: sparse.csr_array, plan: Plan) -> list[Run]:
    """Run from random vectors, going on after each pause if the end is near."""
    n, most = A.shape[0], plan.pauses[-1]
    starts = [_random(n, seed) for seed in range(plan.runs)]
    runs = [Run(A, plan, start, most, np.empty((0, n))) for start in starts]
    for size in plan.pauses:
        rows.each(partial(Run.advance, size=size), runs)
        done = all(run.ended for run in runs)
        if done or not any(run.promises(plan.pauses[0]) for run in runs):
            break
    return sorted(runs, key=lambda run: not run.ended)


def complete(
    rows: Rows, run: Run, twin: Run | None = None
) -> tuple[Floats, Floats] | None:
    """Return the leading eigenpairs and any that tie with them, or None if in doubt."""
    A, plan, most = run.A, run.plan, run.plan.pauses[-1]
    sides = np.array([1.0, -1.0] if plan.order == "modulus" else [1.0])
    values, U = np.empty(0), run.locked
    for attempt in range(ROUNDS):
        values = np.concatenate([values, run.values])
        if not run.ended or len(values) < plan.count:
            break
        U = np.vstack([U, run.vectors(run.Y).T])
        U -= (U @ U.T - np.eye(len(U))) / 2 @ U  # the basis was only nearly orthogonal
        scale = np.abs(values).max()
        cut = np.sort(sizes(values, plan.order))[-plan.count] - 10 * TIE * scale
        if twin and twin.ended and not attempt:
            probe = twin.damped(cut * sides)
        else:
            probe = _random(A.shape[0], plan.runs + attempt)
        if nothing_beyond(arrays_of(A), U, probe, cut, sides, 2 * most):
            images = rows.each(A.dot, U, twin is not None)
            error = np.linalg.norm(images - values[:, None] * U, axis=1).max()
            skew = np.abs(U @ U.T - np.eye(len(U))).max()
            sound = error <= plan.tolerance * scale and skew < 1e-11
            return (values, U.T) if sound else None
        run = Run(A, plan, probe, most, U, cut)
        run.advance(most)
    return None


def _random(n: int, seed: int) -> Floats:
    """A vector whose overlap with any unit vector has variance 1."""
    return np.random.default_rng(seed).uniform(-(3**0.5), 3**0.5, n)
