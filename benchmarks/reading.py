"""Time read_graph against pandas.read_csv alone, on 2 million edges.

Run ``python benchmarks/reading.py``. Times are the best of nine, taken in turn.
"""

import csv
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import twotruths as tt

VERTICES, EDGES, REPEATS = 41_000, 2_000_000, 9


def edges(form: str, weights: str = "counts", n: int = VERTICES) -> pd.DataFrame:
    """Random edges, in no order and with some repeats. `form` makes an id."""
    rng = np.random.default_rng(0)
    ids = np.array([form.format(i) for i in range(n)], dtype=object)
    source, target = ids[rng.integers(n, size=(2, EDGES))]
    table = pd.DataFrame({"source": source, "target": target})
    if weights == "counts":
        table["weight"] = rng.integers(1, 500, EDGES)
    elif weights == "real weights":
        table["weight"] = rng.lognormal(size=EDGES)
    return table


def edge_lists() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Yield a name, the edges, and how `to_csv` writes them."""
    for kind, form in ("Integer ids", "{}"), ("Text ids", "roi_{}"):
        for weights in "counts", "real weights", "no weights":
            yield f"{kind}, {weights}", edges(form, weights), {}
    as_r = {"quoting": csv.QUOTE_NONNUMERIC, "index": True}
    yield "Quoted, with row numbers, as R writes", edges("roi_{}").rename(str), as_r
    windows = {"lineterminator": "\r\n", "encoding": "utf-8-sig"}
    yield "Spaces and accents, from Windows", edges("région {}"), windows
    yield "Long names, with tabs", edges("ctx-lh-superiorfrontal-{}"), {"sep": "\t"}
    yield "Integer ids of 18 digits", edges("9{:017}"), {}
    yield "Integer ids, 500,000 vertices", edges("{}", n=500_000), {}
    yield "Text ids, 500,000 vertices", edges("roi_{}", n=500_000), {}
    yield "Commas inside quoted names", edges("Cortex, {}"), {}


def seconds(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """Return the CPU time and the wall time of one call."""
    cpu, wall = time.process_time(), time.perf_counter()
    read(path)
    return time.process_time() - cpu, time.perf_counter() - wall


def main() -> None:
    """Print a Markdown table."""
    print("| Edge list | read_csv | read_graph | Ratio | Ratio of CPU times |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        for name, table, style in edge_lists():
            table.to_csv(path, **{"index": False} | style)
            readers = partial(pd.read_csv, sep=style.get("sep", ",")), tt.read_graph
            runs = [[seconds(read, path) for read in readers] for _ in range(REPEATS)]
            theirs, ours = np.min(runs, axis=0)
            cpu, wall = ours / theirs
            times = f"{1000 * theirs[1]:.0f} ms | {1000 * ours[1]:.0f} ms"
            print(f"| {name} | {times} | {wall:.1f} | {cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main()
