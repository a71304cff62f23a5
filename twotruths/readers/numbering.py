"""Number the vertices that the columns of an edge list name."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arrays import Ints
from ..compiler import compiled
from ..cores import MANY, in_threads
from .cells import bytes_of, to_ids


def number_ids(columns: list[Any]) -> tuple[list[Ints], pd.Index]:
    """Return each cell's place among the distinct ids, and those ids, sorted."""
    each = partial(in_threads, worthwhile=len(columns[0]) > MANY)
    seen = np.zeros(2 * len(columns[0]), bool)
    numbers = [n for n in each(partial(_integers, seen), columns) if n is not None]
    if len(numbers) == len(columns):  # ticking off is four times as fast as hashing
        ids = np.flatnonzero(seen)
        if ids[-1] >= len(ids):
            places = np.cumsum(seen[: ids[-1] + 1], dtype=np.int32) - 1
            numbers = each(places.take, numbers)
        return numbers, pd.Index(ids)
    coded = each(lambda column: column.dictionary_encode().combine_chunks(), columns)
    words = pa.concat_arrays([part.dictionary for part in coded]).dictionary_encode()
    places, names = to_ids(words.dictionary).factorize(sort=True)
    places = places.astype(np.int32).take(words.indices)
    tables = np.split(places, np.cumsum([len(part.dictionary) for part in coded]))
    return each(lambda i: tables[i].take(coded[i].indices), range(len(coded))), names


def _integers(seen: Any, cells: Any) -> Ints | None:
    """Read cells as integers, and tick them in `seen`, if all are plain and fit."""
    values, done = np.empty(len(cells), np.int32), 0
    for chunk in cells.chunks:
        if not _read_digits(*bytes_of(chunk), values[done:], seen):
            return None
        done += len(chunk)
    return values


@compiled
def _read_digits(offsets: Ints, text: Ints, values: Ints, seen: Any) -> bool:
    for i in range(len(offsets) - 1):
        start, stop, value = np.uint64(offsets[i]), np.uint64(offsets[i + 1]), 0
        size = offsets[i + 1] - offsets[i]
        if not 0 < size < 10 or (size > 1 and text[start] == ord("0")):  # 007 is text
            return False
        for j in range(start, stop):
            if not ord("0") <= text[j] <= ord("9"):
                return False
            value = 10 * value + text[j] - ord("0")
        if value >= len(seen):
            return False
        values[i] = value
        if not seen[np.uint64(value)]:  # so that the threads seldom write to one place
            seen[value] = True
    return True
