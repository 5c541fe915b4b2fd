"""The semester's end: other marks, resits, the term project, and one total."""

import json

import pytest
from classroom import semester
from classroom.course import Course
from classroom.examples import (
    answering,
    moodle_path,
    plus,
    read_rows,
    worksheet_rows,
    write_files,
    zipped,
)
from typer.testing import CliRunner

from labkit import material
from labkit.classroom import ClassroomError
from labkit.classroom.desk.actions import Desk
from labkit.classroom.gradebook import write_gradebook
from labkit.classroom.release.issuing import release_lab
from labkit.cli import app
from labkit.grading.lab.notebooks import read_notebook

EXPORT = """\
"First name","Last name","ID number",Institution,"Email address","Assignment: Lab 1 (Real)",\
"Quiz: Quiz 2 (Real)","Course total (Real)","Last downloaded from this course"
Student,002,002,,s002@example.org,9.25,2.50,11.75,1799091346
Student,001,001,,s001@example.org,9.90,10.00,19.90,1799091346
Student,003,003,,s003@example.org,-,-,-,1799091346
"""
QUIZ = """\
"Last name","First name","Email address",Status,Duration,Grade/10.00,"Q. 1 /1.82"
001,Student,s001@example.org,Finished,"1 sec",10.00,1.82
002,Student,s002@example.org,Finished,"1 sec",2.50,0.00
002,Student,s002@example.org,Finished,"1 sec",1.00,0.00
"Overall average",,,,,4.50,0.91
"""
CANVAS = """\
Student,ID,SIS Login ID,Section,Exam (12),Current Score
    Points Possible,,,,40,(read only)
"001, Student",41,s001@example.org,A,40,1
"002, Student",42,s002@example.org,A,10,2
"""


@pytest.fixture
def book(course, tmp_path, monkeypatch):
    """Everybody has full marks for one lab. Give the gradebook with this table beside it."""
    solved = course.release()
    course.grade({moodle_path(n): plus(solved[f"50{n}"]) for n in (1, 2, 3)}, tasks_only=True)
    monkeypatch.chdir(tmp_path)

    def book(text, *given, **options):
        write_files(tmp_path, {"other.csv": text})
        return write_gradebook(["out", *(given or ["other.csv"])], tmp_path / "g.csv", **options)

    return book


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("Exam\n\nemail;exam (max 8)\nS001@example.org;8\ns002@example.org;2,0", "other.csv"),
        ("No,name,Exam\n1,001 Student,100%\n2,Student 002,25 %\n3,Student 003,", "other.csv"),
        (EXPORT, "other.csv:Quiz 2/10"),
        (QUIZ, "other.csv"),
        (CANVAS, "other.csv:exam"),
    ],
)
def test_other_marks_are_one_more_column(book, text, given):
    assert [row.total for row in book(text, given)] == [100, 62.5, None]
    assert [row.total for row in book(text, given, missing_as_zero=True)] == [100, 62.5, 50]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (EXPORT, "Say which column.*Quiz: Quiz 2"),
        ("email,exam\ns001@example.org,8", "what 'exam' is out of"),
        ("email,exam /8\ns001@example.org,9", "row 2: '9' .* from 0 to 8"),
        ("email,exam /8\ns001@example.org,7\ns002@example.org,ill", "row 3: 'ill'"),
        ("name,exam /8\nStudent 001,7\nStudent 001,5", "twice"),
        ("email,exam /8\n,7", "whose mark"),
        ("email,exam /8\ns001@example.org,", "no column of marks"),
    ],
)
def test_a_table_in_doubt_is_refused(book, text, told):
    with pytest.raises(ClassroomError, match=told):
        book(text)


def test_the_groups_tables_of_one_exam_share_a_column_and_two_exams_do_not(book, tmp_path):
    write_files(tmp_path, {"b.csv": "email,exam /10\ns002@example.org,5\ns003@example.org,0"})
    for student, totals in (("s001", [100, 75, 50]), ("s002", [33.33, 83.33, 33.33])):
        text = f"email,exam /10\n{student}@example.org,10"
        rows = book(text, "other.csv", "b.csv", missing_as_zero=True)
        assert [row.total for row in rows] == totals


def test_an_exemption_a_bonus_and_letters(book, tmp_path):
    text = "email,exam (max 10),bonus\ns001@example.org,EX,\ns002@example.org,5,4.5\n"
    book(text, "other.csv:exam", "other.csv:bonus", letters={"A": 79.5, "F": 0})
    assert [row[3:] for row in read_rows(tmp_path / "g.csv")] == [
        ["small (max 20)", "exam (max 10)", "bonus (+%)", "total (%)", "letter", "notes"],
        ["20", "EX", "", "100", "A", "exam: exempt."],
        ["20", "5", "4.5", "79.5", "A", ""],
        ["20", "", "", "", "", "exam: no mark."],
    ]
    for letters in ("A=90,B=80", "A=90,B=90,F=0", "A,B"):
        command = ["gradebook", "out", "-o", "g.csv", "--letters", letters]
        assert "After --letters" in CliRunner().invoke(app, command).output


def test_a_row_that_matches_nobody_costs_nobody_a_zero_and_can_be_joined(book):
    text = "name,email,exam /10\nNew Name,new@example.org,5"
    assert [row.total for row in book(text, missing_as_zero=True)] == [None] * 4
    rows = book(text, same=[("Student 001", "new@example.org")], missing_as_zero=True)
    assert [(row.person.name, row.total) for row in rows][::2] == [
        ("New Name", 75),
        ("Student 003", 50),
    ]
    with pytest.raises(ClassroomError, match="nobody's address"):
        book(text, same=[("s1@example.org", "new@example.org")])


@pytest.mark.parametrize(
    ("first", "second", "ids"),
    [
        ("007,Student A,5", "7,Student A,10", ["007"]),
        ("7,,5", "007,Student A,10", ["007"]),
        ("007,Student A,5", "7,Student B,10", ["007", "7"]),
        ("007,,5\n7,,5", "7,,10", ["007", "7"]),
        ("007,,5\n07,,5", "7,,10", ["007", "07", "7"]),
    ],
)
def test_an_id_that_a_spreadsheet_cut_short_joins_unless_in_doubt(tmp_path, first, second, ids):
    tables = {"a.csv": f"id,name,quiz /10\n{first}", "b.csv": f"id,name,exam /10\n{second}"}
    write_files(tmp_path, tables)
    rows = write_gradebook([tmp_path / name for name in tables], tmp_path / "g.csv")
    assert [row.person.id for row in rows] == ids
    assert rows[0].total == (75 if len(ids) == 1 else None)


def test_an_unmarked_report_beside_a_resit_is_told_with_its_folder(course, tmp_path):
    resit = Course(tmp_path / "resit", course.lab)
    course.grade({moodle_path(1): plus(course.release()["501"])})
    resit.grade({moodle_path(2): plus(resit.release(resit=True)["502"])})
    rows = write_gradebook([course.out, resit.out], tmp_path / "g.csv")
    for row, each in zip(rows, (course, resit), strict=False):
        assert row.notes[0].endswith(f"waits for the report in {each.out}.")


def test_a_new_name_and_address_under_one_number_join_by_themselves(course, book, tmp_path):
    later = Course(tmp_path / "later", course.lab)
    solved, rows = later.release(), worksheet_rows(3)
    rows[1][1:4] = "New Name", "new@example.org", "Submitted for grading -  - "
    rows[1][7] = "Monday, 4 January 2027, 9:15 AM"
    files = {"New Name_501_assignsubmission_file/a.ipynb": plus(solved["501"])}
    later.grade(files, rows, tasks_only=True, late_penalty=10)
    assert later.uploaded == {"501": "100.00"}
    joined = write_gradebook([course.out, later.out], tmp_path / "g.csv")
    assert [row.person.name for row in joined] == ["New Name", "Student 002", "Student 003"]
    later.release(rows)
    assert not later.released.added


def test_a_resit_has_new_numbers_and_the_better_result_counts(course, tmp_path):
    resit, first = Course(tmp_path / "resit", course.lab), course.release()
    again = resit.release(resit=True)
    problems = [[s.problem for s in each.released.release.students] for each in (course, resit)]
    assert not [problem for problem in problems[0] if problem in problems[1]]
    course.grade(
        {moodle_path(n): plus(first[f"50{n}"], "# fails flip") for n in (1, 2, 3)}, tasks_only=True
    )
    files = {moodle_path(1): plus(again["501"]), moodle_path(3): plus(first["503"])}
    resit.grade(
        files | {moodle_path(2): plus(again["502"], "# fails flip, fails cross")}, tasks_only=True
    )
    assert resit.scores["503"] == ("wrong-variant", "")
    for folders in ([course.out, resit.out], [resit.out, course.out]):
        assert [row.total for row in write_gradebook(folders, tmp_path / "g.csv")] == [100, 75, 75]
    with pytest.raises(ClassroomError, match="its own folder"):
        course.release(resit=True)


def test_the_project_is_marked_by_its_rubric_from_saved_outputs_with_its_files(course, tmp_path):
    roster = course.file("roster.csv", worksheet_rows(2))
    release_lab("project", roster, tmp_path / "release")
    issued = read_notebook(tmp_path / "release/students/501/project.ipynb")
    assert "ANSWER" not in json.dumps(issued)
    ours = json.loads(answering(issued, "raise SystemExit", the_result="The GA won."))
    ours["cells"][-1]["outputs"] = [{"output_type": "stream", "text": ["SAVED ", "OUTPUT"]}]
    work = {"project.ipynb": json.dumps(ours), "data.csv": "1,2", "page.html": "<script>"}
    # The other student has worked in the course's own copy.
    own = read_notebook(material.lessons_folder() / "term-project.ipynb")
    next(c for c in own["cells"] if c["source"].startswith("### The limits"))["source"] += (
        "\nFew runs."
    )
    course.grade({moodle_path(1, "all.zip"): zipped(work), moodle_path(2, "a.ipynb"): plus(own)})

    graded = course.open()
    assert {q.name: q.points for q in graded.outline.questions} == semester.RUBRIC
    assert "reference" not in graded.state.copying["summary"]
    assert [answer.text for answer in graded.report("502")[0].answers][-1] == "Few runs."
    for part, most in semester.RUBRIC.items():
        graded.set_mark("501", f"answer {part}", most - 1)
    course.grade()
    assert course.uploaded == {"501": "94.00"}
    desk = Desk(course.out, "A")
    key = desk.act("news", {"hidden": False, "since": 0})["news"]["rows"][0]["key"]
    shown = desk.act("work", {"hidden": False, "student": key})["html"]
    assert "SAVED OUTPUT" in shown and "data.csv" in shown
    kept = {file.name: desk.kept_file(file.kept) for file in graded.grades["501"].attempt.files}
    assert (kept["data.csv"].read_text(), kept["page.html"].suffix) == ("1,2", ".txt")

    course.grade({moodle_path(1, "all.zip"): zipped(work | {"data.csv": "3,4"})})
    assert course.scores["501"] == ("changed", "94")


def test_a_class_of_90_gets_the_marks_of_a_calculation_by_hand(course, tmp_path, monkeypatch):
    monkeypatch.setattr("labkit.classroom.grade.look_for_copies", lambda *given, **more: None)
    monkeypatch.chdir(tmp_path)
    assert semester.play() == 90
