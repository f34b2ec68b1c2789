"""Runs notebooks on their real data, and stores them with their outputs.

    python tutorials/store.py book_en de_cnn

The Chinese chapter has the same code as the English one, and gets its outputs.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import nbclient
import nbformat
from nbformat import NotebookNode

FOLDER = Path(__file__).parent


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run(notebook: NotebookNode) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for file in (FOLDER / "pictures.py", *FOLDER.glob("*.csv")):
            shutil.copy(file, scratch)
        nbclient.execute(notebook, cwd=scratch, record_timing=False, coalesce_streams=True)
    for cell in code_cells(notebook):
        if "quotes-corpus" in cell.metadata.get("tags", []):  # the corpora are not ours to publish
            cell.outputs = []
        # Warnings and progress name this computer's folders and times.
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]


def store(name: str) -> None:
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", 4)
    run(notebook)
    nbformat.write(notebook, FOLDER / f"{name}.ipynb")
    if name == "book_en":
        translation = nbformat.read(FOLDER / "book_zh.ipynb", 4)
        for cell, original in zip(code_cells(translation), code_cells(notebook), strict=True):
            cell.update(outputs=original.outputs, execution_count=original.execution_count)
        nbformat.write(translation, FOLDER / "book_zh.ipynb")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        store(name)
