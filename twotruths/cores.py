"""How many threads the package may use."""

import os
from functools import cache

import scipy.linalg  # noqa: F401  (SciPy brings a BLAS of its own, to be found too)
from threadpoolctl import ThreadpoolController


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
