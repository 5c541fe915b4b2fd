"""An instructor's folder for tests, a checker that runs nothing, and a mock of Moodle."""

import html
import itertools
import re
import shutil
import time
import zipfile
from unittest import mock

from classroom.examples import (
    WORKSHEET_HEADER,
    as_csv,
    read_grades,
    read_rows,
    solutions,
    worksheet_rows,
    write_files,
)

from labkit.classroom.grade import grade_class
from labkit.classroom.intake.attempts import find_file
from labkit.classroom.marks.fields import checked
from labkit.classroom.release.issuing import release_lab
from labkit.classroom.results.cases import Choice
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.sandbox.checks import save_result
from labkit.grading import checking
from labkit.grading.lab.written import written_answers
from labkit.grading.reports import CellRun, Output, Report
from labkit.grading.verdicts import Verdict

SENT = "Monday, 4 January 2027, 9:15 AM"
_serial = itertools.count()


def export_name(hours_ago=0):
    """Name a sheet as Canvas does, and unlike any earlier one."""
    made = time.localtime(time.time() - 3600 * hours_ago)
    return f"{time.strftime('%Y-%m-%dT%H%M', made)}_Grades-{next(_serial)}.csv"


def _read_verdicts(notebook, lab, variant, **options):
    """A task fails if a cell says `fails NAME`. A cell `draws DATA` has that figure."""
    text = "\n".join(cell["source"] for cell in notebook["cells"])
    verdicts = []
    for task in lab.tasks:
        status = "failed" if f"fails {task.name}" in text else "passed"
        status = "not attempted" if re.search("NotImplementedError(?!`)", text) else status
        score, mistake = (task.points, "") if status == "passed" else (0, "wrong-value")
        verdicts.append(Verdict(task.name, task.title, score, task.points, status, mistake))
    figures = [Output("figure", data) for data in re.findall(r"draws (\S+)", text)]
    cells = [CellRun(1, "x = 1", figures)]
    return Report(verdicts, cells, written_answers(notebook, lab, variant))


def check_without_running(jobs, release, settings, private, progress):
    with mock.patch.object(checking, "check_notebook", _read_verdicts):
        for job in jobs:
            save_result(job, release, settings, None)


class Marker(GradedClass):
    def set_mark(self, student, name, typed, by=""):
        """Enter one mark for the student's present work, with no page and no spreadsheet."""
        file = find_file(self.state.files, typed, student) if name == "file" else None
        marks = {name: checked(name, typed, self.fields)}
        self.settle(Choice("", student, marks, file.id if file else ""), by)
        return self.grades[student]


class Course:
    def __init__(self, folder, lab):
        self.folder, self.lab, self.out = folder, lab, folder / "out"

    def file(self, name, rows):
        return write_files(self.folder, {name: as_csv(rows)}) / name

    def release(self, rows=None, **options):
        """Give the solved notebooks by ID."""
        roster = self.file("roster.csv", rows or worksheet_rows(3))
        self.released = release_lab(str(self.lab), roster, self.folder / "release", **options)
        return solutions(self.folder / "release")

    def grade(self, files=None, sheet=None, **options):
        """Grade these files, or else the same as last time."""
        if files is not None:
            shutil.rmtree(self.folder / "in", ignore_errors=True)
        download = write_files(self.folder / "in", files or {})
        sheet = self.file(export_name(), sheet) if isinstance(sheet, list) else sheet
        self.last = grade_class(self.folder / "release", download, self.out, sheet=sheet, **options)
        return self.last

    def open(self):
        return Marker.open(self.out)

    def type(self, student, **cells):
        """Type into marks.csv, as in a spreadsheet. An underscore stands for a space."""
        header, *rows = read_rows(self.out / "marks.csv")
        names = [heading.partition(" (")[0].replace(" ", "_") for heading in header]
        (row,) = (row for row in rows if row[0] == student)
        for name, text in cells.items():
            row[names.index(name)] = str(text)
        write_files(self.out, {"marks.csv": "\ufeff" + as_csv([header, *rows])})

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    @property
    def scores(self):
        return {key: (row["status"], row["score"]) for key, row in read_grades(self.out).items()}

    @property
    def notes(self):
        return "\n".join(self.last.warnings)

    @property
    def uploaded(self):
        """The grades in Moodle's worksheets, by participant."""
        sheets = (path for path in self.last.uploads.files if path.suffix == ".csv")
        return {row[0].split()[1]: row[4] for path in sheets for row in read_rows(path)[1:]}

    @property
    def delivered(self):
        """The pages in the zips of feedback, by participant."""
        pages = {}
        for path in self.out.glob("moodle-feedback*.zip"):
            with zipfile.ZipFile(path) as archive:
                for name in archive.namelist():
                    participant = re.search(r"_(\d+)_assignsubmission_", name)[1]
                    assert participant not in pages
                    pages[participant] = archive.read(name).decode()
        return pages


class Moodle:
    """Exports comments as text and imports them as HTML. A blank erases a comment, not a grade."""

    def __init__(self, count):
        self.rows = {row[0].split()[1]: row for row in worksheet_rows(count)[1:]}
        self.comments = dict.fromkeys(self.rows, "")

    def submit(self, participant, status="Submitted for grading -  - ", sent=SENT):
        self.rows[participant][3], self.rows[participant][7] = status, sent

    def hand_in(self, participant, day, status="Submitted for grading"):
        """The work is due on day 0."""
        late = f" - {day} days late" * (day > 0)
        self.submit(participant, f"{status}{late} -  - ", f"Day {day} of 2027, 9:15 AM")

    def worksheet(self, *participants):
        rows = [WORKSHEET_HEADER]
        for each in participants or self.rows:
            text = html.unescape(re.sub("<.*?>", "", self.comments[each].replace("</p>", "   ")))
            rows.append([*self.rows[each][:9], text])
        return rows

    def take(self, published):
        for path in (path for path in published.uploads.files if path.suffix == ".csv"):
            assert "\\" not in path.read_text(encoding="utf-8")
            header, *rows = read_rows(path)
            for row in (dict(zip(header, row, strict=True)) for row in rows):
                each = row["Identifier"].split()[1]
                self.rows[each][4] = row["Grade"] or self.rows[each][4]
                self.comments[each] = row.get("Feedback comments", self.comments[each])

    @property
    def grades(self):
        return {each: row[4] for each, row in self.rows.items()}
