"""Write the executed notebooks without their solutions, to _build/handouts."""

import re
import shutil
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

sys.path.insert(0, str(Path(__file__).parents[1]))
from _tools import chapters  # noqa: E402
from _tools.standalone import standalone  # noqa: E402

SOLUTION = re.compile(
    r"^:{3,}\{solution-start\}.*?^:{3,}\{solution-end\}\n:{3,}$"  # around cells
    r"|^(:{3,})\{solution\}.*?^\1$",  # prose alone
    flags=re.MULTILINE | re.DOTALL,
)


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """Cut the solutions out, whether they lie within a cell or across several."""
    text = "".join(f"\n\0{i}\0\n{cell.source}" for i, cell in enumerate(notebook.cells))
    # A solution's last cell may go on to the next exercise, so its mark is kept.
    text = SOLUTION.sub(lambda cut: "".join(re.findall(r"\0\d+\0", cut[0])[-1:]), text)
    _, *pieces = text.split("\0")
    cells = [
        NotebookNode(notebook.cells[int(number)], source=source.strip())
        for number, source in zip(pieces[::2], pieces[1::2], strict=True)
        if source.strip()
    ]
    return NotebookNode(notebook, cells=cells)


def main() -> None:
    folder = chapters.BUILD / "handouts"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name in chapters.names():
        handout = without_solutions(chapters.read_notebook(name))
        nbformat.write(standalone(handout, name), folder / f"{name}.ipynb")
    print(f"The handouts are in {folder}")


if __name__ == "__main__":
    main()
