"""The term project, as a lab with no tasks. The rubric in its notebook gives the questions.

The lab is written into the release, so a class is marked by the rubric that it was given.
"""

import re
from dataclasses import replace
from pathlib import Path

from labkit import material
from labkit._files import write_text
from labkit.classroom import ClassroomError
from labkit.grading.lab.labs import Lab, load_lab
from labkit.grading.lab.master import Question, questions
from labkit.grading.lab.notebooks import Notebook, dumps, read_notebook
from labkit.grading.lab.variants import Variant

NAME = "project"
FOLDER = Path("private", NAME)
_RUBRIC_ROW = re.compile(r"^\| *([^|\n]+?) *\| *([^|\n]+?) *\| *(\d+) *\| *$", re.MULTILINE)


def notebook_of(source: str) -> Path | None:
    """Find the project's notebook, if what was typed names the course's or an instructor's own."""
    if source.lower().endswith(".ipynb"):
        return Path(source)
    is_ours = source.lower() == NAME and not Path(source, "checks.py").exists()
    return material.lessons_folder() / "term-project.ipynb" if is_ours else None


def project_lab(path: Path, release: Path) -> Lab:
    """Load a release's project. The first time, make it from the notebook at `path`."""
    folder = release / FOLDER
    if not (folder / "checks.py").exists():
        master = read_notebook(path)
        if not (points := _mark_questions(master)):
            raise ClassroomError(
                f"{path} has no rubric. Add a table with the columns Part, A good one and Points, "
                "and for each part a text cell that begins with its name as a heading."
            )
        checks = f'TITLE = "Term project"\nTASKS = []\nQUESTIONS = {points!r}\n'
        write_text(folder / "master.ipynb", dumps(master))
        write_text(folder / "variants.py", "def personal(draws):\n    return {}\n")
        write_text(folder / "checks.py", checks)
    return load_lab(folder)


def _mark_questions(notebook: Notebook) -> dict[str, int]:
    """Make each part's cell an answer, with the rubric's words as its guide. Give the points."""
    texts = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    headed = {
        c["source"].partition("\n")[0].strip("# "): c for c in texts if c["source"][:1] == "#"
    }
    points = {}
    for title, guide, most in _RUBRIC_ROW.findall("\n".join(cell["source"] for cell in texts)):
        if title in headed:
            name = "_".join(re.findall(r"\w+", title.lower()))
            headed[title]["source"] += f"\n\n<!-- ANSWER {name} -->\n{guide}."
            points[name] = int(most)
        elif points:
            raise ClassroomError(
                f"The rubric has the part {title!r}, but no cell has that heading."
            )
    return points


def parts_of(lab: Lab, variant: Variant) -> list[Question]:
    """Give the rubric's parts. Unlike a lab's questions, they have no cell above that asks them."""
    return [replace(question, text="") for question in questions(lab, variant)]
