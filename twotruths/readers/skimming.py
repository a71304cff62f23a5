"""Read a long, plain table without decoding more than its two ends."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..errors import InputError
from .cells import bytes_of
from .dialect import SAMPLE, HeaderTest
from .files import decoded
from .table import Table, read_table, split_rows

END = 2**16  # bytes at each end of the file


@dataclass(frozen=True)
class Skimmed:
    """A file's first `lines` lines and its last few, as `text`, and the rest."""

    text: str
    lines: int
    path: Path
    middle: range

    def table(self, is_header: HeaderTest) -> Table | None:
        """Return what `read_table` makes of the whole file, or None if in doubt."""
        try:
            ends = read_table(self.text, is_header)
        except InputError:
            return None
        first = int(ends.lines.searchsorted(self.lines, "right"))
        if first < SAMPLE or ends.lines[0] + first - 1 != self.lines:
            return None
        if not all(_plain(column[1:].combine_chunks()) for column in ends.columns):
            return None
        tabs = ends.separator == " " and " " not in self.text[-END // 2 :]
        separator = "\t" if tabs else ends.separator  # " " stands for either
        with pa.OSFile(str(self.path)) as file:
            stream = file.get_stream(self.middle.start, len(self.middle))
            middle = split_rows(stream, separator, len(ends.columns), quote=False)
        chunks = [chunk for column in middle for chunk in column.chunks]
        if not middle or not all(map(_plain, chunks)):
            return None
        columns = [
            pa.chunked_array(end[:first].chunks + between.chunks + end[first:].chunks)
            for end, between in zip(ends.columns, middle, strict=True)
        ]
        count = len(middle[0])
        lines = np.arange(len(columns[0])) + ends.lines[0]
        lines[first + count :] = ends.lines[first:] + count
        return replace(ends, columns=columns, lines=lines)


def skim(path: Path) -> Skimmed | None:
    """Read the whole lines at each end of a UTF-8 file, if it is long."""
    size = path.stat().st_size
    if size < 4 * END:
        return None
    with path.open("rb") as file:
        head = b"".join(file.readlines(END))
        file.seek(size - END)
        _, tail = file.readline(), file.read()
    if len(head) > 2 * END or not tail.strip():
        return None
    try:
        head_text, text = decoded(head, None), decoded(head + tail, None)
    except InputError:
        return None
    return Skimmed(
        text, head_text.count("\n"), path, range(len(head), size - len(tail))
    )


def _plain(cells: Any) -> bool:
    """Whether no cell is empty, or has a space, quote, comment mark or accent."""
    offsets, text = bytes_of(cells)
    least = text[offsets[0] : offsets[-1]].min(initial=127)
    return bool(least >= ord("+") and (offsets[1:] > offsets[:-1]).all())
