"""Time read_graph against pandas.read_csv alone, on 2 million edges.

Run ``python benchmarks/reading.py``. Times are the best of seven, taken in turn.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import twotruths as tt

VERTICES, EDGES, REPEATS = 41_000, 2_000_000, 7


def edge_lists() -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield random edges, in no order and with some repeats, in several forms."""
    rng = np.random.default_rng(0)
    source, target = rng.integers(VERTICES, size=(2, EDGES))
    names = np.array([f"roi_{i}" for i in range(VERTICES)], dtype=object)
    weights: dict[str, dict[str, object]] = {
        "counts": {"weight": rng.integers(1, 500, EDGES)},
        "real weights": {"weight": rng.lognormal(size=EDGES)},
        "no weights": {},
    }
    for kind, ids in (("integer ids", np.arange(VERTICES)), ("text ids", names)):
        for name, weight in weights.items():
            ends = {"source": ids[source], "target": ids[target]}
            yield f"{kind}, {name}", pd.DataFrame(ends | weight)


def seconds(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """Return the CPU time and the wall time of one call."""
    cpu, wall = time.process_time(), time.perf_counter()
    read(path)
    return time.process_time() - cpu, time.perf_counter() - wall


def main() -> None:
    """Print a Markdown table."""
    print("| Edge list | read_csv, CPU s | read_graph, CPU s | Ratio | Wall ratio |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        for name, edges in edge_lists():
            edges.to_csv(path, index=False)
            runs = [
                [seconds(read, path) for read in (pd.read_csv, tt.read_graph)]
                for _ in range(REPEATS)
            ]
            theirs, ours = np.min(runs, axis=0)
            cpu, wall = ours / theirs
            print(
                f"| {name} | {theirs[0]:.2f} | {ours[0]:.2f} | {cpu:.1f} | {wall:.1f} |"
            )


if __name__ == "__main__":
    main()
