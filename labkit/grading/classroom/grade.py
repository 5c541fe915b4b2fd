"""From a download to grades, feedback and a sheet to upload: the whole of `labkit grade`."""

import hashlib
import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from labkit.grading.classroom import ClassroomError, pages
from labkit.grading.classroom.batch import Batch, Progress, Settings
from labkit.grading.classroom.download import open_download
from labkit.grading.classroom.files import read_record, write_copy, write_text, write_zip
from labkit.grading.classroom.intake import take_in
from labkit.grading.classroom.marks import sync_marks
from labkit.grading.classroom.matching import Directory, moodle_folder, sender_of
from labkit.grading.classroom.platforms import PlatformSheet, prepare_sheet
from labkit.grading.classroom.record import SHEET, Release, load_release
from labkit.grading.classroom.results import Grade, grade_of, write_grades
from labkit.grading.classroom.roster import Roster, read_roster
from labkit.grading.classroom.sheets import as_text, write_sheet
from labkit.grading.labs import Lab, LabError, load_lab
from labkit.grading.verdicts import Report

FORMAT = 1
STATE = Path(".labkit", "state.json")


@dataclass
class Graded:
    """What a run of `grade_class` found and wrote."""

    grades: list[Grade]
    unmatched: dict[str, str]
    checked: int  # notebooks run this time; the others' results were stored
    warnings: list[str]
    uploads: list[Path]


def grade_class(
    release_folder: Path,
    submissions: Path,
    out: Path,
    *,
    sheet: Path | None = None,
    column: str | None = None,
    lab_folder: Path | None = None,
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    progress: Progress = lambda done, total: None,
) -> Graded:
    """Grade a release into `out`. All that the instructor gave is read before any notebook runs."""
    release = load_release(release_folder)
    lab = _lab_of(release, lab_folder)
    if sheet is None and (release_folder / SHEET).exists():
        sheet = release_folder / SHEET
    roster = read_roster(sheet) if sheet else None
    directory = Directory(release.students)
    links = directory.link(roster) if roster else {}
    full_marks = lab.max_score + lab.written_points
    platform = prepare_sheet(roster, lab.name, full_marks, column) if roster else None
    last_written = _last_written(out, lab)

    batch = Batch(release, out / STATE.parent / "checks", settings)
    with open_download(submissions, skip=(out, release_folder)) as files:
        marks, warnings = sync_marks(out / "marks.csv", lab, release)
        entries, unmatched = take_in(files, release, directory, marks)
        private = [release_folder, submissions, out, lab.folder, *filter(None, [sheet])]
        checked = batch.check(entries, private, progress)

    def report_of(grade: Grade) -> Report | None:
        return (batch.result(grade.entry) or [None])[0]

    grades = []
    for entry in entries:
        report, doubts = batch.result(entry) or (None, [])
        entry.private_notes += doubts
        grades.append(grade_of(entry, report, marks[entry.student.id], lab))
        pages.write_feedback(out, lab, grades[-1], report)
    warnings += _replace_grades(out, grades, lab, last_written)
    strays = ([as_text(path), why] for path, why in unmatched.items())
    write_sheet(out / "unmatched.csv", [["file", "reason"], *strays])
    uploads = []
    if roster and platform:
        warnings += _fill(platform, roster, links, grades)
        uploads.append(out / platform.filename)
        write_sheet(uploads[-1], platform.rows, platform.delimiter, platform.bom)
    uploads += _write_feedback_zip(out, lab, grades, roster, links)
    if not roster and any(entry.moodle_folder for entry in entries):
        warnings.append("To have Moodle's grading worksheet filled in, give it with --sheet.")
    if any(map(sender_of, unmatched)):
        warnings.append(
            "Some senders are unknown. Check that the sheet (--sheet) is this assignment's, "
            "and that every student has been through `labkit release`."
        )
    if pending := sum(grade.report_pending for grade in grades):
        warnings.append(
            f"Reports without a mark in marks.csv: {pending}. Until they have one, those students "
            f"are graded on the tasks alone, out of {lab.max_score:g} instead of {full_marks:g}."
        )
    pages.write_class_page(out, lab, grades, unmatched, warnings, report_of)
    return Graded(grades, unmatched, checked, warnings, uploads)


def _lab_of(release: Release, folder: Path | None) -> Lab:
    if folder is not None:
        release.source = str(folder.resolve())
    try:
        lab = load_lab(release.source)
    except LabError as error:
        raise ClassroomError(
            f"{error} If the lab's folder has moved, give it with --lab."
        ) from None
    if lab.name != release.lab:
        raise ClassroomError(f"The release is of the lab {release.lab!r}, not {lab.name!r}.")
    return lab


def _last_written(out: Path, lab: Lab) -> str:
    """Give the digest of grades.csv as the last run left it."""
    if not (out / STATE).exists():
        return ""
    state = read_record(out / STATE, FORMAT)
    if state["lab"] != lab.name:
        raise ClassroomError(f"{out} holds the grades of {state['lab']!r}. Use another folder.")
    return state["grades"]


def _replace_grades(out: Path, grades: list[Grade], lab: Lab, last_written: str) -> list[str]:
    """Write grades.csv, setting the old one aside if somebody has typed into it."""
    path, warnings = out / "grades.csv", []
    if path.exists() and _digest(path) != last_written:
        kept = next(p for n in count(1) if not (p := out / f"grades-edited-{n}.csv").exists())
        write_copy(path, kept)
        warnings.append(
            f"grades.csv had been edited, and is kept as {kept.name}. "
            "Only what you enter in marks.csv counts."
        )
    write_grades(path, grades, lab)
    write_text(
        out / STATE, json.dumps({"format": FORMAT, "lab": lab.name, "grades": _digest(path)})
    )
    return warnings


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _fill(
    platform: PlatformSheet, roster: Roster, links: dict[int, str], grades: list[Grade]
) -> list[str]:
    by_id = {grade.entry.student.id: grade for grade in grades}
    for row, student in links.items():
        grade = by_id.pop(student)
        platform.fill(row, grade.share, grade.marks.comment)
    warnings = roster.sheet.doubts() + platform.warnings
    if strangers := [p.name or p.id for row, p in roster.people.items() if row not in links]:
        warnings.append(f"In the sheet but not matched to the release: {'; '.join(strangers)}.")
    if absent := [student for student, grade in by_id.items() if grade.score is not None]:
        warnings.append(f"Graded but not found in the sheet: {'; '.join(absent)}.")
    return warnings


def _write_feedback_zip(
    out: Path, lab: Lab, grades: list[Grade], roster: Roster | None, links: dict[int, str]
) -> list[Path]:
    on_moodle = roster.people if roster and roster.platform == "moodle" else {}
    listed = {links[r]: moodle_folder(p.name, p.id) for r, p in on_moodle.items() if r in links}
    members = []
    for grade in grades:
        # Those who handed nothing in get a page only if the instructor has something to say.
        addressed = grade.score is not None or grade.marks.comment
        folder = grade.entry.moodle_folder or (addressed and listed.get(grade.entry.student.id))
        if folder:
            members.append((f"{folder}/{lab.name}-feedback.html", pages.feedback_path(out, grade)))
    path = out / "moodle-feedback.zip"
    if not members:
        path.unlink(missing_ok=True)  # An earlier run's pages must not be uploaded by mistake.
        return []
    write_zip(path, members)
    return [path]
