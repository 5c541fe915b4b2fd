"""Build the course as a static site: python tools/build_site.py [FOLDER]

It needs the `site` extra. The lessons are shown as they are stored, so nothing is executed.
"""

import argparse
import gc
import pkgutil
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "labkit"
# What the pages may link to. The labs' masters hold solutions, so they stay out.
FOLDERS = ("notebooks", "docs", "benchmarks", "tools", "labkit")
FILES = ("README.md", "CHANGELOG.md", "LICENSE", "environment.yml", "pyproject.toml", "run.py")
LEFT_OUT = (".*", "__*", "front-page.ipynb")
WITHOUT_REFERENCE = ("cli", "classroom", "lessons")

LIVE_ONLY = re.compile(r'<span class="jupyterlab">.*?</span>', re.DOTALL)
EXERCISE = re.compile(r"^exercises\.\w+\.\w+\.check\(", re.MULTILINE)
# The classes of the lines that say how to wake something, and what the site says in their place.
ASLEEP = {
    "labkit-wake": "A still of an explorer. In the installed course, you can change its settings.",
    "labkit-no-practice": "In the installed course, the questions appear here.",
}


def gather(pages: Path) -> None:
    """Lay the sources out as in the repository, so that their links still hold."""
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, pages / folder, ignore=shutil.ignore_patterns(*LEFT_OUT))
    for name in (*FILES, "tools/site/index.md"):
        shutil.copy(ROOT / name, pages)
    for path in pages.glob("notebooks/*.ipynb"):
        nbformat.write(for_reading(nbformat.read(path, as_version=4)), path)


def for_reading(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Take out what makes sense only in JupyterLab."""
    notebook.cells = [x for x in notebook.cells if "jupyterlab" not in x.metadata.get("tags", ())]
    for cell in notebook.cells:
        if cell.cell_type != "code":
            cell.source = LIVE_ONLY.sub("", cell.source)
        elif EXERCISE.search(cell.source):
            cell.outputs = []  # "Not answered yet", which it cannot be here
        else:
            for data in (output.get("data", {}) for output in cell.outputs):
                for kind in ASLEEP:
                    if kind in data.get("text/html", ""):
                        data["text/html"] = without_wake_button(data["text/html"], kind)
    return notebook


def without_wake_button(still: str, kind: str) -> str:
    html = BeautifulSoup(still, "html.parser")
    for line in html.select(f".{kind}"):
        line.string = ASLEEP[kind]
    return str(html)


def reference_pages() -> dict[str, dict[str, str]]:
    """For each page, its sections: the name that a reader types, and the module that this is."""
    names = [name for name in public_modules(PACKAGE) if name not in WITHOUT_REFERENCE]
    pages = {name: {name: name} for name in names}
    pages["grading"]["grading.authoring"] = "grading.authoring"
    pages["plots"] |= {f"plots.{x}": f"plots.{x}" for x in public_modules(PACKAGE / "plots")}
    for topic in public_modules(PACKAGE / "lessons"):
        for name in public_modules(PACKAGE / "lessons" / topic):
            if name == "plots":
                pages["plots"][f"plots.{topic}"] = f"lessons.{topic}.plots"
            elif name not in ("exercises", "explorers"):  # a toy problem, such as `moths`
                pages.setdefault(name, {name: f"lessons.{topic}.{name}"})
    return pages


def write_reference(folder: Path) -> None:
    """Write the reference's pages, for Sphinx to fill from the docstrings."""
    folder.mkdir()
    for page, sections in reference_pages().items():
        parts = [section(x, module, "=" if x == page else "-") for x, module in sections.items()]
        (folder / f"{page}.rst").write_text("".join(parts), encoding="utf-8")


def public_modules(package: Path) -> list[str]:
    return [found.name for found in pkgutil.iter_modules([package]) if found.name[0] != "_"]


def section(name: str, module: str, rule: str) -> str:
    title = f"labkit.{name}"
    return f"{title}\n{rule * len(title)}\n\n.. automodule:: labkit.{module}\n\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "site")
    site = parser.parse_args().folder
    with TemporaryDirectory() as scratch:
        pages, built = Path(scratch, "pages"), Path(scratch, "built")
        gather(pages)
        write_reference(pages / "reference")
        options = ["--quiet", "--fail-on-warning", "--conf-dir", ROOT / "tools/site"]
        options += ["--doctree-dir", Path(scratch, "doctrees")]
        gc.set_threshold(1_000_000)  # Sphinx makes millions of nodes, and frees few
        status = build_main([*map(str, options), str(pages), str(built)])
        shutil.copytree(built, site, dirs_exist_ok=True)
    print(f"Open {site / 'index.html'}" + " (but see the warnings above)" * bool(status))
    return status


if __name__ == "__main__":
    sys.exit(main())
