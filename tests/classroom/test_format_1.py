"""What labkit 0.1.0 stored. Each zip holds a release, two notebooks, results and marks, as that
version wrote them, less the pages and pictures. The notebooks' prose is model-written.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from classroom.examples import (
    as_csv,
    moodle_path,
    plus,
    read_grades,
    solutions,
    worksheet_rows,
    write_files,
    write_small_lab,
)

from labkit.classroom import ClassroomError
from labkit.classroom.grade import grade_class
from labkit.classroom.marks.fields import Marks
from labkit.classroom.release.issuing import release_lab
from labkit.classroom.release.record import load_release
from labkit.classroom.results.graded import GradedClass

SAMPLES = Path(__file__).with_name("format-1")


def unpack(lab, folder):
    with zipfile.ZipFile(SAMPLES / f"{lab}.zip") as archive:
        archive.extractall(folder)
    return folder / "release", folder / "submissions", folder / "results"


@pytest.mark.usefixtures("shared_server")
@pytest.mark.parametrize("lab", ["diophantine", "encodings", "hamming", "parity"])
def test_a_class_is_graded_as_it_was_issued_with_its_marks(lab, tmp_path):
    release, submissions, out = unpack(lab, tmp_path)
    before = read_grades(out)
    published = grade_class(release, submissions, out)
    for student, row in read_grades(out).items():
        del before[student]["notes"]
        assert before[student].items() <= row.items()
    assert [grade.score for grade in published.graded.grades.values()] == [97.5, 2, 40]
    assert [grade.score for grade in GradedClass.open(out).grades.values()] == [97.5, 2, 40]
    assert not list(out.glob("grades-edited*"))
    assert "Clear, і коротко." in min(out.glob("feedback/*")).read_text(encoding="utf-8")
    report, questions = published.graded.report(next(iter(before)))
    assert [answer.question for answer in report.answers] == [each.name for each in questions]
    assert {answer.text for answer in report.answers} == {"A model-written sample answer."}


def test_a_latecomer_gets_the_edition_that_the_class_has(course, tmp_path):
    release, submissions, out = unpack("parity", tmp_path)
    before = load_release(release)
    release_lab("parity", course.file("late.csv", [["id"], ["004"]]), release)
    after = load_release(release)
    assert (after.seed, after.students[:3]) == (before.seed, before.students)
    assert after.students[3].variant["edition"] == 1
    grades = grade_class(release, submissions, out).graded.grades
    assert [grade.marks.report for grade in grades.values()] == [17.5, 0, None, None]
    assert "key (format 3)" in (out / "marks.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "final"), [("late.ipynb", False), ("on paper.pdf", True)])
def test_an_old_total_is_held_only_if_a_notebook_has_come_since(course, tmp_path, name, final):
    release, submissions, out = unpack("hamming", tmp_path)
    write_files(submissions, {moodle_path(3, name): plus(solutions(release)["503"])})
    grade = grade_class(release, submissions, out).graded.grades["503"]
    assert (grade.final, grade.score) == (final, 40)


def test_old_results_without_their_marks_are_refused(course, tmp_path):
    folders = unpack("hamming", tmp_path)
    (tmp_path / "results/marks.csv").unlink()
    with pytest.raises(ClassroomError, match="would drop your marks"):
        grade_class(*folders)


def test_a_lab_of_ones_own_whose_report_is_marked_as_a_whole(course, tmp_path):
    lab = write_small_lab(tmp_path / "small", by_question=False)
    shutil.copytree(SAMPLES / "private", tmp_path / "release/private")
    write_files(course.out, {"marks.csv": (SAMPLES / "marks.csv").read_bytes()})
    grade = course.grade(lab_folder=lab).graded.grades["007"]
    assert grade.marks == Marks(7.5, "Clear.", tasks={"flip": 5})


def test_a_stored_sheet_in_a_code_page_still_opens(tmp_path):
    release, _, _ = unpack("parity", tmp_path)
    record = release / "private/release.json"
    stored = json.loads(record.read_bytes())
    stored["students"][0]["name"] = name = "Студент Перший із першої групи"
    record.write_text(json.dumps(stored), encoding="utf-8")
    rows = worksheet_rows(1)
    rows[1][1] = name
    (release / "private/platform-sheet.csv").write_bytes(as_csv(rows).encode("cp1251"))
    opened = load_release(release).students
    assert [(each.id, each.name) for each in opened] == [
        (each["id"], each["name"]) for each in stored["students"]
    ]
