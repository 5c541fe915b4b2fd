"""The front page: which exercises and labs are done, and where to go on."""

from dataclasses import dataclass
from datetime import datetime
from html import escape
from pathlib import Path
from urllib.parse import quote

from IPython.display import HTML

from labkit import place, progress
from labkit.home import contents, copying
from labkit.questions import bank, mastery

_REOPEN = "If you have worked since, close this page and open it again."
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
    files: list[str]  # the learner's copies of it, and last the one to work in
    results: list[bool | None]
    changed: float  # when a result last changed, or 0

    @property
    def link(self) -> str:
        """Its title, as a link to the copy to work in."""
        return _link(self.files[-1], self.step.title)


def front_page() -> HTML:
    """Show your progress through the course. Put this last in a cell."""
    if folder := progress.course_folder():
        return HTML(as_html(folder))
    if not place.here().keeps_files:
        return HTML(
            f"<p>{place.here().name} gives each notebook a computer of its own, so no page can "
            "count your progress. In a lab, <code>lab.summary()</code> shows your score.</p>"
        )
    return HTML(
        "<p>This notebook is not in a course folder, so no progress is kept. "
        "<code>labkit start</code> makes such a folder.</p>"
    )


def as_html(folder: Path) -> str:
    """Write the page for the learner who works in `folder`."""
    troubles: set[str] = set()
    labs = copying.own_labs(folder)
    rows = [_row(step, folder, labs, troubles) for step in contents.steps()]
    practised = _practised(folder, troubles)
    course = [row for row in rows if row.results]
    others = " · ".join(row.link for row in rows if not row.results)
    done = sum(all(row.results) for row in course)
    refresh = place.button("Refresh", _REOPEN, "command('docmanager:reload')", on_return=True)
    key = " &nbsp; ".join(f"{_mark(result)} {words}" for result, (_, words, _) in MARKS.items())
    return (
        '<div class="labkit-front-page">'
        f'<p style="font-size: 1.3em"><b>{_where_to_go_on(course)}</b></p>'
        f"<p>On {datetime.now():%Y-%m-%d at %H:%M} you had finished {done} of {len(course)} "
        f"lessons and labs. {refresh}</p>"
        + "".join(f"<p><b>{escape(trouble)}</b></p>" for trouble in sorted(troubles))
        + '<table style="margin: 0 0 1em 0; font-size: 1em; table-layout: auto">'
        + "".join(_table_row(row, practised.get(row.step.file[:2], "")) for row in course)
        + f"</table><p>{key}</p><p>Also here: {others}</p></div>"
    )


def _row(step: contents.Step, folder: Path, labs: dict[str, list[str]], troubles: set[str]) -> Row:
    known, owners = {}, {part.owner for part in step.parts}
    files = copying.editions(folder, step.file)
    for owner in owners:
        if step.kind == "lab":
            files += [file for file in labs.get(owner, []) if file not in files]
        try:
            known[owner] = progress.read(folder, step.kind, owner)
            if worked_in := progress.notebook(folder, step.kind, owner):
                files = [*(file for file in files if file != worked_in), worked_in]
        except progress.ProgressError as error:
            troubles.add(str(error))
    results = [known.get(part.owner, {}).get(part.name) for part in step.parts]
    changed = max((progress.changed(folder, step.kind, owner) for owner in owners), default=0)
    return Row(step, files, results, changed)


def _practised(folder: Path, troubles: set[str]) -> dict[str, str]:
    """Say what is mastered in each lesson that has been practised, by its file's two digits."""
    try:
        records = mastery.read(folder)
    except progress.ProgressError as error:
        troubles.add(str(error))
        records = {}
    told, practice = {}, copying.editions(folder, "practice.ipynb")[-1]
    for lesson in bank.lessons().values() if records else ():
        if any(question.name in records for question in lesson.questions):
            count, total = mastery.mastered(records, lesson.number)
            words = "All" if count == total else f"{count} of"
            told[f"{lesson.number:02}"] = _link(practice, f"{words} {total} questions mastered")
    return told


def _where_to_go_on(course: list[Row]) -> str:
    """Point to the first unfinished step from the latest work on, so a skipped one never nags."""
    if not any(row.changed for row in course):
        return f"Begin with {course[0].link}"
    latest = max(range(len(course)), key=lambda number: (course[number].changed, number))
    for row in course[latest:] + course[:latest]:
        if not all(row.results):
            return f"Go on with {row.link}"
    return "You have finished every lesson and lab."


def _table_row(row: Row, practised: str) -> str:
    is_lab = row.step.kind == "lab"
    others = ", ".join(_link(file, file) for file in row.files[:-1])
    copies = f"<br><small>This is {escape(row.files[-1])}. You also have {others}</small>"
    marks = " ".join(map(_mark, row.results, (part.title for part in row.step.parts)))
    count = f"{row.results.count(True)} of {len(row.results)} {'tasks' if is_lab else 'exercises'}"
    cells = [
        f'<div style="margin-left: {2 * is_lab}em">{row.link}{copies * bool(others)}</div>',
        "<b>Done</b>" if all(row.results) else f'<span style="white-space: nowrap">{count}</span>',
        f"{marks} &nbsp; {practised}" if practised else marks,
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
