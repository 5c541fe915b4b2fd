"""The pieces of the page that hold students' text. All of it goes through `rendering`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from labkit.classroom.desk.live import LiveClass, case_key
from labkit.classroom.desk.names import Names, without_paths
from labkit.classroom.intake.submissions import Submission
from labkit.classroom.publishing.pages import with_code
from labkit.classroom.publishing.publish import Published
from labkit.classroom.results.cases import Case, Choice
from labkit.classroom.results.grades import Grade
from labkit.classroom.sheets import points
from labkit.grading.feedback import rendering
from labkit.grading.lab.notebooks import without_packed_checks
from labkit.grading.reports import CellRun, Report
from labkit.grading.verdicts import clip

MAX_CELLS, MAX_CHARACTERS = 200, 20_000  # of a file that is shown as it was handed in

_prose = lru_cache(256)(rendering.text_html)  # A question is mostly the same for the whole class.


@dataclass(frozen=True)
class Viewer:
    """Shows a class to a marker, for whom names may be `hidden`."""

    graded: LiveClass
    names: Names
    hidden: bool

    # The pieces.

    def answer(self, grade: Grade, question: str) -> str:
        """Show a question, its guide and the answer; with no question named, the whole report."""
        student = grade.student.id
        found = self.graded.report(student, grade.attempt)
        report, asked = found or (None, self.graded.outline.questions)
        answers = report.answers if report else []
        names = {each.name for each in asked}
        return self._render(
            "answer.html",
            student=student,
            has_report=report is not None,
            questions=[each for each in asked if question in ("", each.name)],
            answers={answer.question: answer for answer in answers},
            others=[answer for answer in answers if answer.text and answer.question not in names],
            earlier=self._earlier(grade, question),
        )

    def _earlier(self, grade: Grade, question: str) -> dict[str, Any] | None:
        """Find the answer that was marked in another attempt, if this one's differs from it."""
        student = grade.student.id
        edit = grade.outdated.get(f"answer {question}") or grade.outdated.get("report")
        if edit is None:
            return None
        subjects = self.graded.subjects[student]
        number = subjects.number(edit)
        found = self.graded.report(student, subjects.attempts[number - 1]) if number else None
        comment = grade.outdated.get(f"comment {question}")
        return {
            "number": number,
            "edit": edit,
            "comment": comment.value if comment else "",
            "answers": [
                a for a in (found[0].answers if found else []) if question in ("", a.question)
            ],
        }

    def work(self, grade: Grade) -> str:
        """Show the code with what it printed and drew, and what the checks said of it."""
        student = grade.student.id
        report, _ = self.graded.report(student, grade.attempt) or (Report([]), [])
        return self._render(
            "work.html",
            student=student,
            cells=report.cells,
            verdicts={verdict.name: verdict for verdict in report.tasks},
            beside=[file for file in grade.attempt.files if file.kept],
        )

    def cases(self) -> str:
        """Show all that is held, and all that has been settled."""
        return self._render("cases.html", held=self.graded.cases(), settled=self.graded.settled())

    def file(self, case: Case, number: int) -> str:
        """Show a file as it was handed in, less the cells that the case's other files have too."""
        file = case.files[number]
        books = [self.graded.notebook(each) for each in case.files]
        ours = books.pop(number)
        others = [{cell["source"] for cell in book["cells"]} for book in books if book]
        shared = set.intersection(*others) if others else set()
        cells = list(enumerate(ours["cells"] if ours else [], 1))
        own = [(n, cell) for n, cell in cells if cell["source"] not in shared]
        return self._render(
            "file.html",
            student=case.student or next(iter(file.suspects), ""),
            cells=[(n, c, clip(c["source"], MAX_CHARACTERS)) for n, c in own[:MAX_CELLS]],
            alike=len(cells) - len(own),
            cut=len(own) > MAX_CELLS or any(len(c["source"]) > MAX_CHARACTERS for _, c in own),
        )

    def outcome(self, published: Published | None, marker: str) -> str:
        """Say where the results are and, once they have been written, what is to be uploaded."""
        folder, copying = self.graded.folder.resolve(), self.graded.state.copying
        return self._render(
            "outcome.html", published=published, folder=folder, copying=copying, marker=marker
        )

    # What they are made of.

    def label(self, student: str) -> str:
        """Say what a student is called."""
        return self.names.label(student, self.hidden)

    def text(self, text: str, student: str = "") -> str:
        """Give something that a student wrote or printed."""
        return self.names.blotted(text, student) if self.hidden else text

    def told(self, text: str, student: str = "", files: Sequence[Submission] = ()) -> str:
        """Give one of labkit's own messages, which may name a student's files."""
        return self.text(without_paths(text, files), student) if self.hidden else text

    def choice(self, case: Case, choice: Choice) -> str:
        """Say what a choice does."""
        if not case.student and choice.student:
            return f"Grade it as {self.label(choice.student)}"
        return self.briefly(choice.label, case)

    def briefly(self, text: str, case: Case) -> str:
        """Give a message about a case, without the folder that all its files are in."""
        folder, *others = {file.path.rpartition("/")[0] for file in case.files} or [""]
        text = self.told(text, case.student, case.files)
        return text.replace(f"{folder}/", "") if folder and not others else text

    def prose(self, text: str, student: str, attachments: Any = None) -> Markup:
        """Lay out Markdown."""
        text = self.text(text, student)
        return rendering.text_html(text, attachments) if attachments else _prose(text)

    def code(self, source: str, student: str) -> Markup:
        """Colour code."""
        return rendering.code_html(self.text(without_packed_checks(source), student))

    def cell(self, cell: CellRun, student: str) -> Markup:
        """Show a cell as the grader ran it."""
        outputs = [
            each if each.kind == "figure" else replace(each, data=self.text(each.data, student))
            for each in cell.outputs
        ]
        error = cell.error and replace(cell.error, message=self.text(cell.error.message, student))
        source = self.text(without_packed_checks(cell.source), student)
        return rendering.cell_html(replace(cell, source=source, outputs=outputs, error=error))

    def _render(self, name: str, **values: Any) -> str:
        return _templates().get_template(name).render(see=self, lab=self.graded.outline, **values)


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.filters.update(points=points, case_key=case_key, with_code=with_code)
    return templates
