"""The store of marks: marks.csv, the work that a mark was given for, one scale, two markers."""

import shutil

import pytest
from classroom.course import Course, Marker
from classroom.examples import (
    answering,
    as_csv,
    moodle_path,
    plus,
    read_grades,
    read_rows,
    write_files,
)
from typer.testing import CliRunner

from labkit.classroom import ClassroomError
from labkit.classroom.marks.fields import Marks
from labkit.classroom.publishing.publish import publish
from labkit.classroom.results.state import JOURNAL
from labkit.cli import app

CLASS = [["id", "name"], ["007", "=Студент 001"], ["1-2", "Student 002"]]
REPORT, COMMENT, TOTAL, ERROR, KEY = 2, 3, 4, 5, -1


@pytest.fixture
def table(course):
    """Save rows as marks.csv, grade, and give the marks."""
    course.release(CLASS)
    course.grade()

    def table(rows=None, separator=",", encoding="utf-8"):
        if rows:
            write_files(course.out, {"marks.csv": as_csv(rows, separator).encode(encoding)})
        return {key: grade.marks for key, grade in course.grade().graded.grades.items()}

    table.rows, table.path = read_rows(course.out / "marks.csv"), course.out / "marks.csv"
    return table


@pytest.fixture
def pair(course):
    """Participants 501 and 502 have handed in work worth 15 and 20 of 20; 503 has not."""
    course.solved = course.release()
    course.files = {
        moodle_path(1): plus(course.solved["501"], "# fails flip"),
        moodle_path(2): plus(course.solved["502"]),
    }
    course.grade(course.files)
    return course


def test_marks_survive_a_spreadsheet_and_a_latecomer(table, course):
    header, first, second = table.rows
    assert first[1] == "'=Студент 001"
    first[0], first[REPORT], first[COMMENT] = "7", "7,5", "- Добре; але\nкоротко"
    second[0], second[TOTAL], second[ERROR] = "02.Jan", "0", "2.5"
    rows = [[*header, "mine"], [*second, "ask"], [*first, ""]]
    entered = {"007": Marks(7.5, first[COMMENT]), "1-2": Marks(total=0, tasks={"error": 2.5})}
    assert table(rows, ";", "utf-16") == entered
    assert table.path.read_bytes() == as_csv(rows, ";").encode("utf-16")

    course.release([["id"], ["late"]])
    assert table() == table() == entered | {"late": Marks()}
    assert "ask" in course.text("marks.csv")


@pytest.mark.parametrize(
    ("row", "column", "text", "told"),
    [
        (1, REPORT, "11", "row 2: '11' under 'report' .* from 0 to 10"),
        (1, REPORT, "07.May", "must be a number"),
        (2, TOTAL, "-1", "row 3: .* from 0 to 30"),
        (2, 0, "007", "sorted without the others"),
        (1, KEY, "k0000000000", "no student of this release"),
        (0, KEY, "key (format 4)", "Upgrade labkit"),
        (0, TOTAL, "Report", "two columns"),
        (1, 9, "nowhere.ipynb", "row 2: .* not among the submissions"),
    ],
)
def test_a_doubtful_mark_is_refused_and_the_file_left_alone(table, row, column, text, told):
    table.rows[1][COMMENT] = "Good"
    table.rows[row][column] = text
    with pytest.raises(ClassroomError, match=told):
        table(table.rows)
    assert read_rows(table.path) == table.rows


def test_an_unquoted_comma_in_a_comment_is_refused(table):
    saved = table.path.read_text(encoding="utf-8")
    for text in (
        saved.replace("001,,,", "001,7,See tasks 1, 2,"),
        "id,report,comment,total\n007,7,See tasks 1, 2,\n",
    ):
        table.path.write_text(text, encoding="utf-8")
        with pytest.raises(ClassroomError, match=r"row 2: .* quotation marks round a comment"):
            table()


def test_a_sheet_typed_from_nothing_goes_by_id(table):
    assert table([["ID", "Report"], ["007", "4"]])["007"] == Marks(report=4)
    with pytest.raises(ClassroomError, match="earlier row"):
        table([["id", "report"], ["007", "4"], ["007", "5"]])


def test_a_lab_is_out_of_its_full_points_and_an_unmarked_report_is_not_uploaded(pair):
    assert (pair.uploaded, pair.delivered) == ({}, {})
    row = read_grades(pair.out)["502"]
    assert (row["score"], row["max_score"], row["final"]) == ("20", "30", "no")
    assert "--tasks-only" in pair.notes
    pair.type("501", total=18)
    pair.grade()
    assert pair.uploaded == {"501": "60.00"}
    pair.type("502", answer_method=4)
    pair.grade()
    assert pair.uploaded == {"501": "60.00"}
    pair.type("502", answer_results=3, comment_results="Count the failures.")
    pair.grade()
    assert pair.uploaded == {"501": "60.00", "502": "90.00"}
    assert "Count the failures." in pair.delivered["502"]


def test_tasks_only_is_remembered_and_a_total_is_on_that_scale(pair):
    pair.grade(tasks_only=True)
    pair.type("501", total=16)
    pair.type("502", report=1)
    pair.grade()
    assert pair.uploaded == {"501": "80.00", "502": "100.00"}
    assert "total (max 20)" in pair.text("marks.csv")
    pair.grade(tasks_only=False)
    assert pair.uploaded == {"502": "70.00"}
    assert pair.scores["501"] == ("changed", "")


def test_a_total_that_is_off_the_new_scale_cannot_be_confirmed(pair):
    pair.type("501", total=25)
    pair.grade(tasks_only=True)
    pair.type("501", confirm="yes")
    pair.grade()
    assert pair.scores["501"] == ("changed", "")


def test_a_lost_table_is_restored_and_a_lost_store_is_refused(pair):
    pair.type("501", report=8, comment="Clear.")
    pair.grade()
    (pair.out / "marks.csv").unlink()
    pair.grade()
    assert pair.uploaded == {"501": "76.67"}
    assert "Clear." in pair.text("marks.csv")
    assert "written again" in pair.notes
    (pair.out / "marks.csv").unlink()
    (pair.out / JOURNAL).unlink()
    with pytest.raises(ClassroomError, match="would drop your marks"):
        pair.grade()


def test_marks_csv_carries_the_marks_into_a_new_folder(pair):
    pair.open().set_mark("501", "report", 8)
    publish(pair.out)
    saved = (pair.out / "marks.csv").read_bytes()
    shutil.rmtree(pair.out)
    write_files(pair.out, {"marks.csv": saved})
    pair.grade()
    assert pair.uploaded == {"501": "76.67"}


def test_running_and_saving_a_notebook_again_holds_nothing(pair):
    pair.type("502", report=10)
    pair.solved["502"]["cells"][0]["execution_count"] = 7
    assert pair.grade({moodle_path(2, "new name.ipynb"): plus(pair.solved["502"])}).checked == 0
    assert pair.uploaded == {"502": "100.00"}


def test_a_single_mark_is_on_the_disk_at_once_and_needs_no_download(pair):
    shutil.rmtree(pair.folder / "in")
    shutil.rmtree(pair.folder / "release")
    graded = pair.open()
    graded.set_mark("502", "answer method", "3,5", by="A")
    assert graded.set_mark("502", "answer results", 6).score == 29.5
    assert pair.open().grades["502"].marks.answers == {"method": 3.5, "results": 6}
    with pytest.raises(ClassroomError, match="from 0 to 4"):
        graded.set_mark("502", "answer method", 5)
    _, questions = graded.report("502")
    assert (questions[0].text, questions[0].guide) == (
        "Describe the method.",
        "Look for the method.",
    )
    assert graded.notebook(graded.grades["502"].attempt.notebook)["cells"]
    assert publish(pair.out).uploads.changes == ["502 Student 002: no grade -> 98.33"]
    assert ",3.5,6," in pair.text("marks.csv")


def test_an_old_table_saved_again_undoes_nothing_and_its_new_cells_count(pair):
    old = (pair.out / "marks.csv").read_bytes()
    pair.open().set_mark("502", "answer method", 4)
    publish(pair.out)
    for report in (7, 8):
        write_files(pair.out, {"marks.csv": old})
        pair.type("502", report=report)
        assert pair.grade().graded.grades["502"].marks == Marks(report, answers={"method": 4})
    pair.type("502", report="")
    assert pair.grade().graded.grades["502"].marks == Marks(answers={"method": 4})


def test_a_line_left_unfinished_costs_no_other_mark(pair):
    pair.open().set_mark("501", "report", 1)
    with (pair.out / JOURNAL).open("ab") as file:
        file.write(b'{"student": "5')
    pair.open().set_mark("502", "report", 2)
    assert [grade.marks.report for grade in pair.grade().graded.grades.values()] == [1, 2, None]
    assert "damaged" in pair.notes


@pytest.mark.parametrize("given", [".", "marks.csv"])
def test_two_markers_merge_without_losing_a_mark(pair, given):
    pair.open().set_mark("501", "comment", "Before the copy")
    publish(pair.out)
    other = Course(pair.folder / "other", pair.lab)
    shutil.copytree(pair.out, other.out)
    pair.type("501", answer_method=4)
    pair.type("502", report=9, comment="Same")
    other.type("501", answer_results=5, comment="Changed by the other")
    other.type("502", report=6, comment="Same")

    said = CliRunner().invoke(app, ["merge", str(pair.out), str(other.out / given)]).output
    assert "Markers differ on report: 9 (marks.csv) or 6 (" in said
    assert str(other.out) in said.partition(" or 6 (")[2] and "--undo" in said
    assert pair.scores["501"] == ("graded", "24")
    assert pair.scores["502"] == ("conflict", "")
    assert "conflict: 9 or 6" in pair.text("marks.csv")
    assert pair.open().grades["501"].marks.comment == "Changed by the other"
    pair.type("502", report=7)
    said = CliRunner().invoke(app, ["merge", str(pair.out), str(other.out / given)]).output
    assert said.partition("\n")[0].endswith(": 0.")
    assert pair.open().grades["502"].marks == Marks(7, "Same")


def test_the_marks_of_another_release_do_not_merge(pair):
    other = Course(pair.folder / "other", pair.lab)
    other.release()
    other.grade()
    with pytest.raises(ClassroomError, match="another release"):
        pair.open().merge(other.out)


def test_a_grades_csv_is_not_merged(pair):
    with pytest.raises(ClassroomError, match=r"Give marks\.csv"):
        pair.open().merge(pair.out / "grades.csv")


@pytest.fixture
def other(pair):
    """A colleague's copy of the results."""
    other = Course(pair.folder / "other", pair.lab)
    shutil.copytree(pair.out, other.out)
    return other


@pytest.mark.parametrize("given", [".", "marks.csv"])
def test_a_colleague_may_change_their_mind_and_change_it_back(pair, other, given):
    for points in (2, 5, 2):
        other.type("501", report=points)
        assert pair.open().merge(other.out / given) == 1
        assert pair.open().grades["501"].marks == Marks(points)


@pytest.mark.parametrize("given", [".", "marks.csv"])
def test_a_merge_is_undone_and_made_again_and_later_marks_stay(pair, other, given):
    pair.open().set_mark("501", "report", 1)
    other.type("501", report=2, comment="Theirs")
    other.type("502", report=3)
    merge = ["merge", str(pair.out)]
    CliRunner().invoke(app, [*merge, str(other.out / given)])
    pair.open().set_mark("502", "report", 4)
    assert "is undone" in CliRunner().invoke(app, [*merge, "--undo"]).output
    assert [grade.marks for grade in pair.open().grades.values()] == [Marks(1), Marks(4), Marks()]
    assert "Theirs" not in pair.text("marks.csv")
    assert "no merge to undo" in CliRunner().invoke(app, [*merge, "--undo"]).output

    other.open().merge(pair.out)  # Our undoing takes nothing from them.
    assert other.open().grades["501"].marks.comment == "Theirs"
    pair.open().merge(other.out / given)
    assert pair.open().grades["501"].marks.comment == "Theirs"


@pytest.mark.parametrize("given", [".", "marks.csv"])
def test_a_copy_from_before_a_resubmission_marks_no_work_that_nobody_read(pair, other, given):
    other.type("501", answer_method=1, answer_results=6)
    pair.grade({moodle_path(1): answering(pair.solved["501"], method="Written again.")})
    graded = pair.open()
    graded.merge(other.out / given)
    grade = graded.grades["501"]
    assert (grade.status, grade.final, grade.to_mark.marks.answers) == (
        *("changed", False, {"results": 6}),
    )


def test_one_file_that_two_markers_gave_to_two_students_is_a_conflict(pair):
    pair.grade(pair.files | {"stray.ipynb": '{"cells": [{"cell_type": "code", "source": "1"}]}'})
    other = Marker.open(shutil.copytree(pair.out, pair.folder / "other"))
    other.set_mark("501", "file", "stray.ipynb")
    pair.open().set_mark("503", "file", "stray.ipynb")
    pair.open().merge(other.folder)
    graded = pair.grade().graded
    assert [(c.kind, c.student) for c in graded.cases()] == [
        ("conflict", s) for s in ("501", "503")
    ]
    graded.settle(graded.cases()[0].choices[0])
    assert (graded.cases(), graded.grades["503"].score) == ([], 20)


def test_every_kind_of_case_is_settled_by_one_of_its_choices_and_can_be_undone(course):
    solved = course.release([["id"], *"abcdefg"])
    files = {"a.ipynb": plus(solved["a"]), "b.ipynb": plus(solved["a"]), "x.txt": "?"}
    files |= {"who.ipynb": '{"cells": [{"cell_type": "code", "source": "1"}]}'}
    files |= {"d.ipynb": plus(solved["d"], "# fails flip"), "e.ipynb": plus(solved["e"])}
    course.grade(files, tasks_only=True)
    course.type("d", task_flip=1)
    course.grade(files | {"d.ipynb": plus(solved["d"], "new = 1")})
    graded, stale = course.open(), course.open()
    graded.set_mark("e", "total", 4, by="A")
    stale.set_mark("e", "total", 5, by="B")

    graded = course.open()
    held, earlier = graded.cases(), set(graded.journal.steps())
    answers = ["Grade b.ipynb", "Grade it as c", "Ignore it", "Keep these marks", "5 (B)"]
    for label in [*answers, "Exempt", "Give 0"]:
        choices = (choice for case in graded.cases() for choice in case.choices)
        graded.settle([choice for choice in choices if choice.label == label][-1])
    graded = course.grade().graded
    assert graded.cases() == []
    scores = [score for _, score in course.scores.values()]
    assert scores == ["20", "20", "20", "16", "5", "0", ""]
    assert "Nothing is waiting" in course.text("class.html")
    for step in graded.journal.steps().keys() - earlier:
        graded.undo(step)
    assert graded.cases() == held


def test_accepting_one_notebook_accepts_no_later_one_at_its_path(course):
    solved = course.release([["id"], *"ab"])
    course.grade({"b.ipynb": plus(solved["a"], "# fails flip")}, tasks_only=True)
    course.type("b", file="b.ipynb")
    course.grade({"b.ipynb": plus(solved["a"], "other = 1")})
    assert course.scores["b"] == ("wrong-variant", "15")
    assert "an earlier one counts: b" in course.notes
    course.grade({"b (1).ipynb": plus(solved["b"])})
    assert course.scores["b"] == ("graded", "20")


def test_a_conflict_that_marks_csv_shows_can_be_settled_at_the_desk(pair, tmp_path):
    other = Marker.open(shutil.copytree(pair.out, tmp_path / "other"))
    other.set_mark("501", "report", 6)
    pair.open().set_mark("501", "report", 9)
    pair.open().merge(other.folder)
    graded = publish(pair.out).graded
    assert "conflict: 9 or 6" in pair.text("marks.csv")
    graded.settle(graded.cases()[0].choices[1])
    publish(pair.out)
    assert pair.scores["501"] == ("graded", "21")
    assert "conflict" not in pair.text("marks.csv")


def test_a_notebook_that_waits_to_be_run_is_not_offered_a_zero(pair):
    pair.grade(pair.files | {"copy.ipynb": plus(pair.solved["501"], "2")})
    graded = pair.open()
    graded.set_mark("503", "file", "copy.ipynb")
    (case,) = (case for case in graded.cases() if case.student == "503")
    assert (case.kind, case.choices) == ("not-judged", [])


def test_full_width_brackets_in_a_heading(table):
    header, first, second = table.rows
    header[REPORT], first[REPORT] = "report （max 10）", "7"
    assert table([header, first, second])["007"].report == 7


def test_a_code_page_is_refused(table):
    header, first, second = table.rows
    first[COMMENT] = "Добре, але висновок не випливає з результатів досліду"
    with pytest.raises(ClassroomError, match="'CSV UTF-8'"):
        table([header, first, second], encoding="cp1251")
