"""A lecture's slides, made from the stored lesson, which stays the only copy.

`reading` takes the lesson apart, and `frames` moves its explorers. `script` keeps what a room can
be shown, and knows what each piece needs. `choosing` picks pieces, `outline` puts them on slides,
and `page` writes one file. `fitting` knows what a slide holds, and `wording` what a sentence does.
"""

import re
from pathlib import Path

from labkit import material
from labkit.grading.lab.labs import LabError
from labkit.grading.lab.notebooks import read_notebook
from labkit.slides import choosing, frames, page, reading

__all__ = ["deck", "find_lesson"]


def find_lesson(name: str) -> Path:
    """Find a lesson of the course by its number, or take the path of a notebook of one's own."""
    if name.lower().endswith(".ipynb"):
        return Path(name)
    lessons = {int(path.name[:2]): path for path in material.lessons_folder().glob("[0-9]*.ipynb")}
    if not re.fullmatch("[0-9]{1,4}", name.strip()) or int(name) not in lessons:
        raise LabError(f"There is no lesson {name!r}. Give a number from 0 to {max(lessons)}.")
    return lessons[int(name)]


def deck(lesson: Path) -> tuple[str, int]:
    """Give a lesson's slides as a page of HTML, and their number."""
    cells = read_notebook(lesson)["cells"]
    pieces = reading.pieces(cells)
    if not any(piece.kind == "heading" for piece in pieces):
        raise LabError(f"{lesson} has no headings, so it cannot be cut into slides.")
    frames.add_frames(pieces, cells)
    slides = choosing.lecture(pieces)
    return page.as_html(slides), len(slides)
