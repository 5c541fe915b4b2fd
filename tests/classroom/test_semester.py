"""Late work, drafts, the class page's figures, copied work, and one gradebook for several labs."""

import pytest
from classroom.course import SENT, Course, Moodle
from classroom.examples import (
    moodle_path,
    plus,
    read_grades,
    read_rows,
    worksheet_rows,
    write_small_lab,
)
from typer.testing import CliRunner

from labkit.classroom import ClassroomError
from labkit.classroom.gradebook import write_gradebook
from labkit.classroom.platforms import read_roster
from labkit.classroom.publishing.summaries import charts, task_summaries
from labkit.cli import app
from labkit.cli.classroom import summary

STATUSES = {
    "Submitted for grading -  - ": 0,
    "Submitted for grading - 2 days 3 hours late - Graded -  - ": 3,
    "Submitted for grading - 23 hours 57 mins late -  - ": 1,
    "Submitted for grading - 1 day late -  - ": 1,
    "Draft (not submitted) - 40 secs late -  - ": 1,
    "Submitted for grading - Extension granted until: Sunday, 3 January 2027, 3:22 PM -  - ": 0,
    "Надіслано для оцінювання - запізно на 2 дні 3 години -  - ": 3,
    "Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät -  - ": None,
}


def test_lateness_and_drafts_are_read_from_moodles_status(course):
    moodle = Moodle(len(STATUSES) + 1)
    for participant, status in zip(moodle.rows, STATUSES, strict=False):
        moodle.submit(participant, status)
    moodle.rows["509"][3] = "No submission - Assignment is overdue by: 2 days 3 hours -  - "
    standings = read_roster(course.file("w.csv", moodle.worksheet())).standings.values()
    assert [each.days_late for each in standings] == [*STATUSES.values(), 0]
    assert [n for n, each in enumerate(standings) if each.draft] == [4]


def test_a_late_penalty_applies_only_if_set_and_has_exceptions(course):
    moodle, solved = Moodle(4), course.release(worksheet_rows(4))
    for participant, n in zip(moodle.rows, (0, 1, 4, 7), strict=True):
        moodle.submit(participant, list(STATUSES)[n])
    files = {moodle_path(int(s) - 500): plus(book) for s, book in solved.items()}
    course.grade(files, moodle.worksheet(), tasks_only=True)
    assert set(course.uploaded.values()) == {"100.00"}
    assert "late, by 3 days" in read_grades(course.out)["502"]["notes"]
    assert "Drafts, graded although never submitted: 503" in course.notes

    course.grade(late_penalty=10, late_limit=25)
    assert course.uploaded == {"501": "100.00", "502": "75.00", "503": "90.00"}
    assert "Late, by 3 days" in course.delivered["502"]
    assert [(case.kind, case.student) for case in course.last.graded.cases()] == [("late", "504")]
    course.type("502", days_late=0)
    course.type("504", days_late=2)
    course.grade()
    assert list(course.uploaded.values()) == ["100.00", "100.00", "90.00", "80.00"]
    course.grade(late_penalty=0)
    assert set(course.uploaded.values()) == {"100.00"}


def test_a_penalty_waits_for_a_sheet_that_knows_of_the_work(course):
    solved = course.release()
    first = {moodle_path(1): plus(solved["501"], "# fails flip")}
    course.grade(first, tasks_only=True, late_penalty=10)
    assert course.uploaded == {}
    assert "No sheet tells when" in course.last.graded.cases()[0].text
    moodle = Moodle(3)
    moodle.submit("501")
    course.grade(sheet=moodle.worksheet())
    assert course.uploaded == {"501": "75.00"}
    for _ in range(2):
        course.grade({moodle_path(1): plus(solved["501"], "later = 1")}, moodle.worksheet())
        assert course.uploaded == {}


def test_a_flat_penalty_needs_only_canvass_flag(course):
    rows = [["Student", "ID", "Section"], ["001, Student", "41", "A"]]
    solved = course.release(rows)
    files = {"001student_LATE_41_900_small.ipynb": plus(solved["41"])}
    assert not course.grade(files, rows, tasks_only=True, late_penalty=20).graded.grades["41"].final
    assert course.grade(late_limit=20).uploads.changes == ["41 001, Student: no grade -> 16.00"]


def test_the_class_page_keeps_scales_apart_and_counts_overrides(course):
    solved = course.release()
    course.grade({moodle_path(n): plus(solved[f"50{n}"], "# fails flip") for n in (1, 2)})
    course.type("501", task_flip=5, report=4)
    course.type("503", total=0)
    graded = course.grade().graded
    assert [(c.scores, c.maximum) for c in charts(graded)] == [([24, 0], 30), ([20, 15], 20)]
    assert task_summaries(graded)[3].passed == 1
    assert "failed" not in course.text("feedback/501.html").partition("<body>")[2]
    assert "Nothing is waiting for a decision" in course.text("class.html")


def test_copied_work_is_listed_and_linked_and_changes_no_mark(course):
    solved = course.release()
    files = {moodle_path(n): plus(solved[f"50{n}"]) for n in (1, 2)}
    files[moodle_path(3)] = plus(solved["503"], "By s001@example.org", kind="markdown")
    course.grade(files, tasks_only=True)
    assert ["501", "503"] in [row[:2] for row in read_rows(course.out / "similar.csv")]
    assert 'href="similar.html"' in course.text("class.html")
    assert set(course.uploaded.values()) == {"100.00"}


def test_the_checks_packed_into_an_own_labs_notebooks_are_not_copied_work(course, tmp_path):
    course.release()
    issued = sorted(tmp_path.glob("release/students/*/small.ipynb"))
    course.grade({moodle_path(n): path.read_bytes() for n, path in enumerate(issued, 1)})
    assert read_rows(course.out / "similar.csv")[1:] == []


def test_curly_dashes_and_another_order_of_columns_change_nothing(course):
    header, row = worksheet_rows(1)
    row[3], row[7] = "Submitted for grading – 2 days 3 hours late –  – ", SENT
    for rows in ([header, row], [header[::-1], row[::-1]]):
        roster = read_roster(course.file("sheet.csv", rows))
        assert (roster.people[1].label, roster.people[1].email) == (
            *("501 Student 001", "s001@example.org"),
        )
        assert roster.standings[1].days_late == 3


@pytest.fixture
def second(course, tmp_path):
    lab = write_small_lab(tmp_path / "second")
    return Course(tmp_path / "lab 2", lab)


def hand_in(course, rows, work, **options):
    """Release to a worksheet, and grade the notebooks of some rows, each with one more cell."""
    solved = list(course.release(rows).items())
    files = {
        f"{rows[n][1]}_{solved[n - 1][0]}_assignsubmission_file/a.ipynb": plus(
            solved[n - 1][1], text
        )
        for n, text in work.items()
    }
    course.grade(files, tasks_only=True, **options)


def test_the_gradebook_joins_labs_by_person_although_moodle_renumbers(course, second, tmp_path):
    first, later = worksheet_rows(3), worksheet_rows(4)
    first[2][1] = later[2][1] = "Student 001"  # a namesake
    for row, number in zip(later[1:], (502, 501, 77, 503), strict=True):
        row[0] = f"Participant {number}"
    hand_in(course, first, {1: "1", 2: "# fails flip", 3: "1"})
    hand_in(second, later, {1: "# fails flip", 2: "# fails flip, fails cross", 4: "1"})
    path = tmp_path / "semester.csv"
    command = ["gradebook", str(course.out), str(second.out), "-o", str(path), "--weights", "1,3"]

    assert "Without a total yet: 2" in CliRunner().invoke(app, command).output
    header, *rows = read_rows(path)
    assert header == [
        "id",
        "name",
        "email",
        "small (max 20)",
        "second (max 20)",
        "total (%)",
        "notes",
    ]
    assert [[row[0], *row[3:]] for row in rows] == [
        ["s001@example.org", "20", "15", "81.25", ""],
        ["s002@example.org", "15", "10", "56.25", ""],
        ["s003@example.org", "20", "", "", "second: missing."],
        ["s004@example.org", "", "20", "", "small: not released to them."],
    ]
    CliRunner().invoke(app, [*command, "--missing-as-zero"])
    assert read_rows(path)[3][5] == "25"
    later[3][4] = "40.00"  # handed in on paper, and entered in Moodle
    second.grade(sheet=later)
    CliRunner().invoke(app, [*command, "--missing-as-zero"])
    total, notes = read_rows(path)[3][5:]
    assert (total, "on the platform, the grade 40.00" in notes) == ("", True)


def test_the_gradebook_has_no_total_while_the_platform_holds_another_grade(course, tmp_path):
    rows, path = worksheet_rows(1), tmp_path / "semester.csv"
    hand_in(course, rows, {1: "# fails flip"})
    rows[1][4] = "90.00"  # raised after a talk with the student
    course.grade(sheet=rows)
    write_gradebook([course.out], path)
    assert read_rows(path)[1][3:5] == ["", ""]
    course.type("501", total=18)
    course.grade()
    write_gradebook([course.out], path)
    assert read_rows(path)[1][3:] == ["18", "90", ""]


def test_what_holds_for_many_students_is_said_once(course, tmp_path):
    course.release(worksheet_rows(30))
    assert summary(course.grade()).count("Nothing was handed in") == 1
    said = CliRunner().invoke(app, ["gradebook", str(course.out), "-o", str(tmp_path / "g.csv")])
    assert said.output.count("small: missing.") == 1
    assert "Student 010 and 20 more" in said.output


def test_the_gradebook_joins_a_plain_roster_to_a_worksheet(course, second, tmp_path):
    solved = course.release([["id", "name"], ["007", "002 Student"], ["008", "Student 009"]])
    course.grade({"007.ipynb": plus(solved["007"])})
    hand_in(second, worksheet_rows(2), {2: "1"})
    rows = write_gradebook([course.out, second.out], tmp_path / "g.csv")
    assert [
        (row.person.id, [lab for lab, (mark,) in row.marks.items() if "released" not in mark.why])
        for row in rows
    ] == [
        ("007", ["small", "second"]),
        ("008", ["small"]),
        ("s001@example.org", ["second"]),
    ]
    assert (rows[0].total, rows[0].notes) == (None, ["small: waits for the report."])


def test_the_gradebook_refuses_what_it_would_have_to_guess(course, second, tmp_path):
    course.release([["id", "name"], ["1", "Student 001"]])
    second.release([["id", "name"], ["1", "Student 002"]])
    folders = [course.grade().graded.folder, second.grade().graded.folder]
    with pytest.raises(ClassroomError, match="may be two people"):
        write_gradebook(folders, tmp_path / "g.csv")
    with pytest.raises(ClassroomError, match="for each of: small, second"):
        write_gradebook(folders, tmp_path / "g.csv", [1])
    with pytest.raises(ClassroomError, match="no gradebook"):
        write_gradebook(folders[:1], course.out / "marks.csv")
    blind = Course(tmp_path / "blind", course.lab)
    blind.release([[row[0], *row[3:]] for row in worksheet_rows(2)])
    with pytest.raises(ClassroomError, match="marked blind"):
        write_gradebook([blind.grade().graded.folder], tmp_path / "g.csv")
    blind.grade(sheet=worksheet_rows(2))
    assert write_gradebook([blind.out], tmp_path / "g.csv")[0].person.id == "s001@example.org"


def test_a_lesson_handed_in_by_mistake_does_not_fill_the_class_page(course):
    course.release()
    lesson = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    text = "THE LESSON'S PROSE. NotImplementedError"
    course.grade({moodle_path(1): plus(lesson, text, kind="markdown")})
    assert course.scores["501"] == ("wrong-lab", "")
    assert "PROSE" not in course.text("class.html")
