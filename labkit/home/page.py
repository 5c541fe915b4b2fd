"""The front page: which exercises and labs are done, and where to go on."""

import json
from dataclasses import dataclass
from datetime import datetime
from html import escape
from pathlib import Path
from urllib.parse import quote

import nbformat
from IPython.display import HTML
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from labkit import place, progress
from labkit.home import contents, copying

FILE = "front-page.ipynb"
CODE = "# Your progress\nfrom labkit import home\n\nhome.front_page()"
CLOSING = """\
An exercise or a task counts once you have run its check. A lab's written questions are not counted
here. Your progress is kept in this folder, and is not sent anywhere.

To finish for today, save your notebooks and choose **File ▸ Shut Down**. To come back, type the
command that you started with. Python will have forgotten the cells that you ran. So click the cell
where you want to go on, and choose **Run ▸ Run All Above Selected Cell**."""
DISC = "display: inline-block; width: 18px; line-height: 18px; text-align: center"
# Each result has a shape of its own, so that colour is never the only sign.
MARKS = {
    True: ("✓", "done", "background: #007a59; color: white; border: 1px solid #007a59"),
    False: ("✗", "not right yet", "border: 1px solid #D55E00"),
    None: ("&nbsp;", "not tried", "border: 1px solid #767676"),
}


@dataclass(frozen=True)
class Row:
    """A step of the course, with what this learner has done in it."""

    step: contents.Step
    files: list[str]  # the learner's editions of it, oldest first
    results: list[bool | None]
    changed: float  # when a result last changed, or 0

    @property
    def link(self) -> str:
        """Its title, as a link to its newest edition."""
        return _link(self.files[-1], self.step.title)


def front_page() -> HTML:
    """Show your progress through the course. Put this last in a cell."""
    return HTML(as_html(progress.course_folder() or Path()))


def notebook(folder: Path) -> bytes:
    """Make the front page's notebook, with the present state of `folder` as its stored output."""
    fixed = {"editable": False, "deletable": False}
    shown = new_output("display_data", {"text/html": as_html(folder)})
    hidden = fixed | {"jupyter": {"source_hidden": True}}
    cells = [
        new_markdown_cell("# Genetic algorithms", metadata=fixed),
        new_code_cell(CODE, outputs=[shown], metadata=hidden),
        new_markdown_cell(CLOSING, metadata=fixed),
    ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})).encode()


def has_notes(notebook: bytes) -> bool:
    """Tell whether a learner typed in this front page. Our cells, in any release, are locked."""
    try:
        cells = json.loads(notebook)["cells"]
        unlocked = [cell for cell in cells if cell.get("metadata", {}).get("editable", True)]
        return any("".join(cell["source"]).strip() for cell in unlocked)
    except (ValueError, KeyError, TypeError, AttributeError):
        return True  # we cannot tell, so the file must stay


def as_html(folder: Path) -> str:
    """Write the page for the learner who works in `folder`."""
    troubles: set[str] = set()
    rows = [_row(step, folder, troubles) for step in contents.steps()]
    course = [row for row in rows if row.results]
    others = " · ".join(row.link for row in rows if not row.results)
    done = sum(all(row.results) for row in course)
    refresh = place.button("Refresh", "", "command('notebook:run-all-cells')")
    key = " &nbsp; ".join(f"{_mark(result)} {words}" for result, (_, words, _) in MARKS.items())
    return (
        '<div class="labkit-front-page">'
        f'<p style="font-size: 1.3em"><b>{_where_to_go_on(course)}</b></p>'
        f"<p>On {datetime.now():%Y-%m-%d at %H:%M} you had finished {done} of {len(course)} "
        f"lessons and labs. {refresh}</p>"
        + "".join(f"<p><b>{escape(trouble)}</b></p>" for trouble in sorted(troubles))
        + '<table style="margin: 0 0 1em 0; font-size: 1em; table-layout: auto">'
        f"{''.join(map(_table_row, course))}</table><p>{key}</p><p>Also here: {others}</p></div>"
    )


def _row(step: contents.Step, folder: Path, troubles: set[str]) -> Row:
    known, owners = {}, {part.owner for part in step.parts}
    for owner in owners:
        try:
            known[owner] = progress.read(folder, step.kind, owner)
        except progress.ProgressError as error:
            troubles.add(str(error))
    results = [known.get(part.owner, {}).get(part.name) for part in step.parts]
    changed = max((progress.changed(folder, step.kind, owner) for owner in owners), default=0)
    return Row(step, copying.editions(folder, step.file), results, changed)


def _where_to_go_on(course: list[Row]) -> str:
    """Point to the first unfinished step from the latest work on, so a skipped one never nags."""
    if not any(row.changed for row in course):
        return f"Begin with {course[0].link}"
    latest = max(range(len(course)), key=lambda place: (course[place].changed, place))
    for row in course[latest:] + course[:latest]:
        if not all(row.results):
            return f"Go on with {row.link}"
    return "You have finished every lesson and lab."


def _table_row(row: Row) -> str:
    is_lab = row.step.kind == "lab"
    earlier = "".join(
        f"<br><small>Your work in an earlier edition: {_link(file, file)}</small>"
        for file in row.files[:-1]
    )
    marks = " ".join(map(_mark, row.results, (part.title for part in row.step.parts)))
    count = f"{row.results.count(True)} of {len(row.results)} {'tasks' if is_lab else 'exercises'}"
    cells = [
        f'<div style="margin-left: {2 * is_lab}em">{row.link}{earlier}</div>',
        "<b>Done</b>" if all(row.results) else f'<span style="white-space: nowrap">{count}</span>',
        marks,
    ]
    style = "text-align: left; padding: 4px 10px"
    return "<tr>" + "".join(f'<td style="{style}">{cell}</td>' for cell in cells) + "</tr>"


def _mark(result: bool | None, title: str = "") -> str:
    sign, words, look = MARKS[result]
    name = escape(f"{title}: {words}" if title else words)
    style = f"{DISC}; border-radius: 50%; {look}"
    return f'<span role="img" aria-label="{name}" title="{name}" style="{style}">{sign}</span>'


def _link(file: str, text: str) -> str:
    return f'<a href="{quote(file)}">{escape(text)}</a>'
