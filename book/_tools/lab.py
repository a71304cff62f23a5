"""Copy the notebooks to lab/, for a reader to run and change. No copy is replaced."""

import sys
from pathlib import Path

import nbformat

sys.path.insert(0, str(Path(__file__).parents[1]))
from _tools import chapters  # noqa: E402
from _tools.standalone import standalone  # noqa: E402

# For jupyterlab-myst. The equations that the text refers to carry their own numbers.
SETTINGS = "---\nnumbering:\n  equation: false\n---\n"


def copy_notebooks(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in chapters.names():
        if not (path := folder / f"{name}.ipynb").exists():
            notebook = standalone(chapters.read_notebook(name), name)
            notebook.cells[0].source = SETTINGS + notebook.cells[0].source
            nbformat.write(notebook, path)


if __name__ == "__main__":
    copy_notebooks(chapters.ROOT / "lab")
