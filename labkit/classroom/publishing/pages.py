"""Each student's feedback page and notebook page, and the instructor's page of the whole class."""

import base64
import html
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from labkit._files import replacing, write_bytes, write_text
from labkit.classroom.publishing.cells import Uploads
from labkit.classroom.publishing.summaries import charts, task_summaries
from labkit.classroom.results.counting import history, outcome
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.grades import Grade, days_text
from labkit.classroom.sheets import points
from labkit.grading.feedback import display, rendering
from labkit.grading.reports import Report


def write_student_pages(graded: GradedClass) -> None:
    """Write pages that stand alone, figures included, and tell of no other student."""
    for student, grade in graded.grades.items():
        report, _ = (graded.report(student) if grade.checked else None) or (None, [])
        page = _render("feedback.html", graded, grade=grade, report=report)
        write_text(graded.folder / "feedback" / f"{grade.student.folder}.html", page)


def write_class_page(graded: GradedClass, warnings: list[str], uploads: Uploads) -> None:
    """Write class.html one student at a time. Notebooks and figures lie in folders beside it."""

    def work_of(grade: Grade) -> dict[str, Any] | None:
        # Another lab's notebook, or a lesson, has no answers: its text would only fill the page.
        found = (
            graded.report(grade.student.id, grade.attempt) if grade.status != "wrong-lab" else None
        )
        if found is None:
            return None
        report, questions = found
        _write_notebook_page(graded, grade, report)
        answers = {answer.question: answer for answer in report.answers}
        figures = _save_figures(graded.folder, grade, report)
        others = [answer for answer in report.answers if answer.text and not answer.question]
        return {"questions": questions, "answers": answers, "others": others, "figures": figures}

    pieces = _template("class.html").generate(
        lab=graded.outline,
        state=graded.state,
        grades=graded.grades,
        cases=graded.cases(),
        warnings=warnings,
        uploads=uploads,
        charts=charts(graded),
        tasks=task_summaries(graded),
        work_of=work_of,
    )
    with replacing(graded.folder / "class.html") as file:
        file.writelines(piece.encode("utf-8", "replace") for piece in pieces)


def _write_notebook_page(graded: GradedClass, grade: Grade, report: Report) -> None:
    """Colouring code is slow, so a page is kept for as long as its result is the same."""
    path, job = (
        graded.folder / "notebooks" / f"{grade.student.folder}.html",
        graded.job(grade.student.id, grade.attempt),
    )
    assert job is not None
    stamp = f"<!-- {job.result.stem} {job.result.stat().st_mtime_ns} -->\n"
    if path.exists():
        with path.open("rb") as file:
            if file.readline() == stamp.encode():
                return
    write_text(path, stamp + _render("notebook.html", graded, grade=grade, report=report))


def _save_figures(out: Path, grade: Grade, report: Report) -> list[str]:
    names = []
    whole = (figure for figure in report.figures if len(figure) % 4 == 0)  # else it is not base64
    for count, figure in enumerate(whole, 1):
        names.append(f"figures/{grade.student.folder}-{count}.png")
        write_bytes(out / names[-1], base64.b64decode(figure))
    return names


def _render(name: str, graded: GradedClass, **values: Any) -> str:
    return _template(name).render(lab=graded.outline, state=graded.state, **values)


def with_code(hint: str) -> Markup:
    """Show what stands between backticks as code, and all else as text."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(hint)))


def _template(name: str) -> jinja2.Template:
    return _templates().get_template(name)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=jinja2.FileSystemBytecodeCache(),  # compiling costs as much as a student
    )
    templates.filters.update(
        points=points, days=days_text, outcome=outcome, history=history, with_code=with_code
    )
    # A question and its guide are mostly the same for the whole class.
    templates.filters.update(prose=lru_cache(256)(rendering.text_html))
    templates.globals.update(rendering=rendering, frequencies_box=display.frequencies_box)
    return templates
