"""Cut the points into chunks, so that no result depends on the number of threads."""

# Fewer points than this are not worth a second thread.
SMALL = 5_000
CHUNK = 10_000


def chunks(n: int) -> list[slice]:
    """Cut n rows into one chunk or an even number, by a rule that looks at n alone."""
    count = 1 if n <= SMALL else 2 * -(-n // (2 * CHUNK))
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]
