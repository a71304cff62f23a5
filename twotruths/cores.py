"""Share work among as many threads as the package may use."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import scipy.linalg  # noqa: F401  (SciPy brings a BLAS of its own, to be found too)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

MANY = 100_000  # items of a single pass, such as cells or edges, that repay a thread


@cache
def blas() -> ThreadpoolController:
    """Finding the libraries takes longer than a small problem, so it is done once."""
    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """As many threads as BLAS is allowed at this moment.

    The usual environment variables, threadpoolctl and joblib all set that limit.
    """
    limits = (library.num_threads for library in blas().lib_controllers)
    return min(filter(None, limits), default=os.cpu_count() or 1)


def in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool = True
) -> list[Result]:
    """Apply ``function`` to the items, and return the results in the items' order."""
    workers = min(len(items), thread_count()) if worthwhile and len(items) > 1 else 1
    if workers == 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))
