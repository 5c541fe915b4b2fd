"""From a folder of results to two pages: the students' sheets, and the examiner's keys."""

from dataclasses import dataclass, replace
from pathlib import Path

import jinja2
from markupsafe import Markup

from labkit._files import write_text
from labkit.classroom import ClassroomError
from labkit.classroom.defence.sheets import Sheet, Talk, fresh_question, make_sheet
from labkit.classroom.release.record import Recipient, load_release
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.sandbox.batch import Progress, run_all
from labkit.grading.feedback import display, rendering
from labkit.grading.verdicts import clip

SHEETS, KEYS = "defence.html", "defence-keys.html"


@dataclass(frozen=True)
class Written:
    """The `sheets` that were written, and the students who have no checked notebook."""

    sheets: list[Sheet]
    left_out: list[Recipient]


def write_defence(
    folder: Path, seed: str = "", progress: Progress = lambda done, total: None
) -> Written:
    """Write a sheet for each checked notebook. The same `seed` gives the same sheets."""
    graded = GradedClass.open(folder)
    state, release_folder = graded.state, Path(graded.state.release_folder)
    talks = {}
    for student, grade in graded.grades.items():
        if grade.verdicts and (job := graded.job(student)):
            talks[student] = job, grade.verdicts
    if not talks:
        raise ClassroomError(f"{folder} holds no notebook with checked tasks to ask about.")
    release = replace(load_release(release_folder), source=state.lab_source)
    lab = release.as_issued()
    # The release's seed is secret, so nobody can work out their own sheet beforehand.
    jobs = [
        Talk(job.student, job.notebook, verdicts, f"{release.seed}/defence/{seed}/{student}")
        for student, (job, verdicts) in talks.items()
    ]
    private = [folder, release_folder, lab.folder]

    def without_code(talk: Talk, failure: str) -> Sheet:
        return Sheet(talk.student, fresh_question(lab, talk.seed))

    sheets = run_all(make_sheet, without_code, jobs, release, state.settings, private, progress)
    for name, mode in (SHEETS, 0o666), (KEYS, 0o600):
        page = _templates().get_template(name).render(title=lab.title, sheets=sheets)
        write_text(folder / name, page, mode)
    left_out = [grade.student for student, grade in graded.grades.items() if student not in talks]
    return Written(sheets, left_out)


def _listing(code: str, line: int = 0, instead: str = "") -> Markup:
    """Number the lines of some code, with one of them replaced."""
    lines = code.split("\n")
    if line:
        lines[line - 1] = instead
    return Markup('<ol class="code">{}</ol>').format(
        Markup().join(Markup("<li>{}</li>").format(text) for text in lines)
    )


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(listing=_listing, markdown=rendering.text_html, clip=clip)
    templates.filters.update(prose=lambda text: Markup(display.prose(text)))
    templates.globals.update(text_style=rendering.style)
    return templates
