"""Sharing work among threads so that the result does not depend on their number."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from twotruths.cores import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

# Fewer points than this are not worth a second thread.
SMALL = 5_000
CHUNK = 10_000


def chunks(n: int) -> list[slice]:
    """Cut n rows into one chunk or an even number, by a rule that looks at n alone."""
    count = 1 if n <= SMALL else 2 * -(-n // (2 * CHUNK))
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool = True
) -> list[Result]:
    """Apply ``function`` to the items, and return the results in the items' order."""
    workers = min(len(items), thread_count()) if worthwhile and len(items) > 1 else 1
    if workers == 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))
