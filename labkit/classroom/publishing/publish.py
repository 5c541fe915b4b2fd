"""Write everything that follows from a graded class: its tables, pages and uploads."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from labkit._csv import as_text
from labkit._files import write_bytes
from labkit.classroom.files import digest, locked
from labkit.classroom.marks.table import Shown
from labkit.classroom.publishing import notices, pages
from labkit.classroom.publishing.cells import Uploads
from labkit.classroom.publishing.uploads import write_feedback_zips, write_uploads
from labkit.classroom.results.arrivals import listed
from labkit.classroom.results.counting import history
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.state import INSIDE
from labkit.classroom.sheets import points, write_sheet

LAST = ("attempt", "group", "defence", "bonus")


@dataclass
class Published:
    """What was written for the platform, and all that the instructor should hear."""

    graded: GradedClass
    uploads: Uploads
    warnings: list[str]
    checked: int = 0  # notebooks run this time; the others' results were stored


def publish(folder: Path, overwrite: Collection[str] = ()) -> Published:
    """Bring a folder of results up to date with its marks. No notebook is run."""
    with locked(folder / INSIDE):
        return write_results(GradedClass.open(folder), overwrite)


def write_results(graded: GradedClass, overwrite: Collection[str] = ()) -> Published:
    """Do the work of `publish`, for a caller that holds the folder's lock."""
    out, state = graded.folder, graded.state
    warnings = _write_marks(graded) + _write_grades(graded)
    unmatched = ([as_text(file.path), as_text(file.doubt)] for file in graded.unmatched)
    write_sheet(out / "unmatched.csv", [["file", "reason"], *unmatched])
    everyone = graded.grades if "all" in overwrite else overwrite
    uploads = write_uploads(out, state, graded.grades, everyone)
    in_sheet = listed(state)  # What another group's sheet showed still holds.
    for known, now in (
        (state.entered_on_platform, uploads.kept),
        (state.shown_on_platform, uploads.shown),
    ):
        for student in in_sheet & known.keys():
            del known[student]
        known |= now
    pages.write_student_pages(graded)
    write_feedback_zips(out, state, graded.grades, uploads)
    state.save(out)
    warnings += [*graded.notes, *notices.about_the_download(graded), *notices.about_copies(graded)]
    warnings += [*notices.about_the_marks(graded), *notices.about_the_platform(graded, uploads)]
    pages.write_class_page(graded, warnings, uploads)
    return Published(graded, uploads, warnings)


def _write_marks(graded: GradedClass) -> list[str]:
    table = graded.read_table()  # Again, in case it was saved while the notebooks ran.
    restored = not table.path.exists() and any(graded.journal.history.values())
    try:
        table.write(graded.journal, {student: _shown(graded, student) for student in graded.grades})
    except PermissionError:
        return [
            f"{table.path} is open in another program, so it lacks the newest marks. None is lost."
        ]
    return [
        f"{table.path} was not there, and has been written again with all your marks."
    ] * restored


def _shown(graded: GradedClass, student: str) -> Shown:
    work, number = graded.work(student), graded.grades[student].to_mark.attempt.number
    return Shown(
        work, f"{number} of {work.count}" * bool(number), graded.edits(student, work.attempt)
    )


def _write_grades(graded: GradedClass) -> list[str]:
    """Write grades.csv, setting the old one aside if somebody has typed into it."""
    path, warnings, tasks = graded.folder / "grades.csv", [], graded.outline.tasks
    if path.exists() and digest(path.read_bytes()) != graded.state.grades_digest:
        names = (graded.folder / f"grades-edited-{n}.csv" for n in count(1))
        kept = next(name for name in names if not name.exists())
        write_bytes(kept, path.read_bytes())
        warnings.append(
            f"grades.csv had been edited, and is kept as {kept.name}. "
            "Only what you enter in marks.csv counts."
        )
    header = ["id", "name", "score", "max_score", "status", *(f"task {name}" for name in tasks)]
    rows = [[*header, "report", "notes", "file", "final", "days_late", "penalty", *LAST]]
    for grade in graded.grades.values():
        notebook = grade.attempt.notebook
        remarks = grade.remarks + ["The report is not marked yet."] * ("report" in grade.awaited)
        remarks += filter(None, [history(grade)])
        row = [grade.student.id, grade.student.name, points(grade.score), points(grade.max_score)]
        row += [grade.status, *(points(grade.tasks.get(name)) for name in tasks)]
        row += [points(grade.report), " ".join(remarks), notebook.path if notebook else ""]
        row += ["yes" if grade.final else "no", points(grade.days_late), points(grade.penalty)]
        row += [points(grade.attempt.number or None), graded.state.group_of(grade.student)]
        row += [points(grade.marks.defence), points(grade.marks.bonus)]
        rows.append([as_text(cell) for cell in row])
    # Programs read this file too, and would take a byte-order mark for part of "id".
    write_sheet(path, rows, bom=False)
    graded.state.grades_digest = digest(path.read_bytes())
    graded.state.save(graded.folder)
    return warnings
