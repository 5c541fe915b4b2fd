"""Execute lessons and store them clean: python tools/run_lessons.py [NOTEBOOK ...]

With no arguments it runs every notebook in notebooks/. One that fails is left as it was.
"""

import argparse
import sys
from base64 import b64decode, b64encode
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from PIL import Image

LESSONS = Path(__file__).resolve().parents[1] / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(notebook: NotebookNode) -> None:
    """Run every cell in an empty folder, so that a lesson cannot depend on where it lives."""
    with TemporaryDirectory() as folder:
        NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=1800,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
        ).execute()


def clean(notebook: NotebookNode) -> None:
    """Keep only what a reader needs and what comes out the same on every run."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    taken = set()
    for cell in notebook.cells:
        cell.id = sha256(cell.source.encode()).hexdigest()[:8]
        while cell.id in taken:
            cell.id = sha256(cell.id.encode()).hexdigest()[:8]
        taken.add(cell.id)
        cell.metadata = {key: cell.metadata[key] for key in ("tags",) if cell.metadata.get(key)}
        if cell.cell_type == "code":
            cell.outputs = [kept for output in cell.outputs for kept in stored(output)]


def stored(output: NotebookNode) -> list[NotebookNode]:
    """Return the outputs that stand for `output` in the stored lesson."""
    if output.output_type == "stream":
        if output.name == "stdout":
            return [output]
        if "Warning" in output.text:
            print(output.text, file=sys.stderr)
        return []
    data = output.get("data", {})
    if WIDGET in data and "explorer" not in output.metadata:
        return []  # a progress bar
    data.pop(WIDGET, None)
    if "image/png" not in data:
        return [output] if data else []
    data["image/png"] = shrink(data["image/png"])
    if "alt" not in output.metadata.get("image/png", {}):
        return [output]
    data.pop("text/html", None)  # a second copy of the picture
    return [output, words_under(output.metadata)]


def words_under(metadata: NotebookNode) -> NotebookNode:
    """Describe a stored picture, since JupyterLab ignores the alt text of a plain PNG."""
    html = (
        '<details class="labkit-description"><summary><small>Picture in words</small></summary>'
        f"{escape(metadata['image/png'].alt)}</details>"
    )
    note = ""
    if explorer := metadata.get("explorer"):
        settings = f" ({'; '.join(explorer.settings)})" if explorer.settings else ""
        note = f"A still of an explorer{settings}. Run the cell to use its controls."
        html += f"<p>{escape(explorer.caption)}</p><p><i>{escape(note)}</i></p>"
        note = f"{explorer.caption}\n{note}".strip()
    return nbformat.v4.new_output("display_data", {"text/html": html, "text/plain": note})


def shrink(png: str) -> str:
    """Store a picture with 256 colours, which takes about a third of the space."""
    picture = Image.open(BytesIO(b64decode(png))).convert("RGB")
    small = BytesIO()
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(small, "png", optimize=True)
    return b64encode(small.getvalue()).decode("ascii")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path)
    failed = False
    for path in parser.parse_args().notebooks or sorted(LESSONS.glob("*.ipynb")):
        if not path.is_file():
            parser.error(f"there is no notebook {path}")
        notebook = nbformat.read(path, as_version=4)
        try:
            execute(notebook)
        except CellExecutionError as error:
            print(f"{path.name} failed and is unchanged.\n{error}", file=sys.stderr)
            failed = True
            continue
        clean(notebook)
        draft = path.with_suffix(".tmp")
        draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
        draft.replace(path)
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")
    return failed


if __name__ == "__main__":
    sys.exit(main())
