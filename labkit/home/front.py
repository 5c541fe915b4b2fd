"""The front page as a notebook file. It is written again whenever the learner's progress changes.

So it is current when it opens, in any editor, with no cell run.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from ipykernel.ipkernel import IPythonKernel
from jupyter_client.kernelspec import KernelSpecManager
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from labkit import _files
from labkit.home import page

FILE = "front-page.ipynb"
CODE = "# Your progress\nfrom labkit import home\n\nhome.front_page()"
CLOSING = """\
An exercise or a task counts once you have run its check. A lab's written questions are not counted
here. Your progress is kept in this folder, and is not sent anywhere. On Colab, which gives each
notebook a computer of its own, this page cannot follow your work.

Save your notebooks before you leave. When you come back, Python will have forgotten the cells that
you ran. So click the cell where you want to go on, and first run all the cells above it."""


def write(folder: Path) -> None:
    """Write the page anew, unless the learner has typed notes of their own into it."""
    path = folder / FILE
    if not (path.exists() and has_notes(path.read_bytes())):
        notebook = _notebook(folder)
        _files.write_bytes(path, notebook)
        trust([notebook])


def refresh(folder: Path) -> None:
    """Bring the page up to date, if the folder has one."""
    if (folder / FILE).exists():
        write(folder)


def has_notes(notebook: bytes) -> bool:
    """Tell whether a learner typed in this front page. Our cells, in any release, are locked."""
    try:
        cells = json.loads(notebook)["cells"]
        unlocked = [cell for cell in cells if cell.get("metadata", {}).get("editable", True)]
        return any("".join(cell["source"]).strip() for cell in unlocked)
    except (ValueError, KeyError, TypeError, AttributeError):
        return True  # we cannot tell, so the file must stay


def trust(notebooks: Iterable[bytes]) -> None:
    """Sign our own notebooks, or JupyterLab strips the styles and buttons from their outputs."""
    notary = NotebookNotary()
    Path(notary.data_dir).mkdir(parents=True, exist_ok=True)
    for content in notebooks:
        notary.sign(nbformat.reads(content.decode("utf-8"), as_version=4))


def _notebook(folder: Path) -> bytes:
    fixed = {"editable": False, "deletable": False}
    shown = new_output("display_data", {"text/html": page.as_html(folder)})
    hidden = fixed | {"jupyter": {"source_hidden": True}}
    cells = [
        new_markdown_cell("# Genetic algorithms", metadata=fixed, id="title"),
        new_code_cell(CODE, outputs=[shown], metadata=hidden, id="progress"),
        new_markdown_cell(CLOSING, metadata=fixed, id="closing"),
    ]
    return nbformat.writes(new_notebook(cells=cells, metadata=_about_the_kernel())).encode()


def _about_the_kernel() -> dict[str, Any]:
    """Say what JupyterLab would fill in. It then has no change to save over a newer page."""
    name = KernelSpecManager().get_kernel_spec("python3").display_name
    kernel = {"display_name": name, "language": "python", "name": "python3"}
    return {"kernelspec": kernel, "language_info": IPythonKernel.language_info}
