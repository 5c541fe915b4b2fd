"""What reaches a platform: only what we mean to change, and only for its own student."""

import base64
import csv
import os
import random
import time

import pytest
from classroom.course import Moodle, export_name
from classroom.examples import (
    GERMAN,
    as_csv,
    moodle_path,
    plus,
    read_rows,
    worksheet_rows,
    write_files,
)
from typer.testing import CliRunner

from labkit.classroom import ClassroomError
from labkit.classroom.gradebook import write_gradebook
from labkit.cli import app

CANVAS = [
    [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Lab 10 (7)",
        "Lab 2, GA (8)",
        "Sum",
    ],
    ["", "", "", "", "", "Manual Posting", "", ""],
    ["    Points Possible", "", "", "", "", "10.00", "50.00", "(read only)"],
    ["001, Student", "41", "007", "s1", "A", "9.00", "", "9"],
    ["002, Student", "42", "008", "s2", "A", "1.00", "EX", "1"],
    ["003, Student", "43", "009", "s3", "A", "2.00", "N/A", "2"],
    ["Student, Test", "44", "", "0f" * 20, "A", "", "", ""],
]


@pytest.fixture
def moodle(course):
    """Three students have full marks for the tasks, and nothing is uploaded yet."""
    moodle, course.solved = Moodle(3), course.release()
    for participant in moodle.rows:
        moodle.submit(participant)
    course.files = {moodle_path(n): plus(course.solved[f"50{n}"]) for n in (1, 2, 3)}
    course.grade(course.files, moodle.worksheet(), tasks_only=True)
    return moodle


def test_only_what_changed_is_sent_and_the_command_says_for_whom(course, moodle, monkeypatch):
    course.type("501", comment='Two lines,\n"C:\\dir\\", a < b')
    moodle.take(course.grade())
    assert moodle.comments["501"] == '<p>Two lines,<br>"C:&#92;dir&#92;", a &lt; b</p>'
    course.grade(sheet=moodle.worksheet())
    assert (course.uploaded, course.last.uploads.changes) == ({}, [])

    course.type("502", task_flip=0)
    monkeypatch.chdir(course.folder)
    said = CliRunner().invoke(app, ["grade", "release", "in", "-o", "out"]).output
    assert "Moodle's column 'Grade' for:\n  502 Student 002: 100.00 -> 75.00\n\n" in said
    assert [row[0] for row in read_rows(course.out / "moodle-worksheet.csv")[1:]] == [
        "Participant 502"
    ]


def test_what_was_entered_in_moodle_is_never_undone_unasked(course, moodle):
    course.type("503", comment="Ours")
    moodle.take(course.grade())
    moodle.rows["501"][4] = "40.00"
    typed = {"502": '<p>See <a href="x">this</a></p>', "503": "<p>Ours</p><p>and more</p>"}
    moodle.comments |= typed
    for student in moodle.rows:
        course.type(student, task_flip=0)
    course.type("503", comment="Ours, changed")
    moodle.take(course.grade(sheet=moodle.worksheet()))
    assert moodle.grades == {"501": "40.00", "502": "75.00", "503": "75.00"}
    assert moodle.comments == {"501": "", **typed}
    assert "501 Student 001 (the grade 40.00, where ours is 75.00)" in course.notes
    assert "503 Student 003 (a comment)" in course.notes
    page = course.delivered["501"]  # It replaces the one that told of another mark.
    assert "40.00 / 100.00" in page and "15 / 20" not in page

    course.type("501", comment="Now ours")
    course.type("502", task_flip=1)
    course.grade(sheet=moodle.worksheet(), overwrite=["501"])
    moodle.take(course.grade())
    assert moodle.grades == {"501": "75.00", "502": "80.00", "503": "75.00"}
    assert moodle.comments == {"501": "<p>Now ours</p>", **typed}


def test_a_grade_erased_or_put_back_in_moodle_is_an_edit_too(course, moodle):
    moodle.take(course.last)
    course.type("502", task_flip=0)
    moodle.take(course.grade(sheet=moodle.worksheet()))
    course.grade(sheet=moodle.worksheet())
    moodle.rows["501"][4], moodle.rows["502"][4] = "", "100.00"
    course.grade(sheet=moodle.worksheet())
    assert (course.uploaded, list(course.last.uploads.kept)) == ({}, ["501", "502"])


def test_a_mark_taken_back_reaches_moodle_even_with_the_old_sheet(course, moodle):
    moodle.take(course.last)
    course.grade(sheet=moodle.worksheet())
    for points, comment in ((0, "No"), ("", "")):
        course.type("501", task_flip=points, comment=comment)
        moodle.take(course.grade())
    assert (moodle.grades["501"], moodle.comments["501"]) == ("100.00", "")


def test_a_page_goes_only_to_its_own_student(course, moodle):
    files = {moodle_path(1, f"{s}.ipynb"): plus(course.solved[s], "1") for s in ("501", "502")}
    course.out = course.folder / "second"
    course.grade(files, tasks_only=True)
    course.type("501", file=moodle_path(1, "501.ipynb"))
    course.type("502", file=moodle_path(1, "502.ipynb"), comment="PRIVATE")
    course.grade()
    assert ["PRIVATE" in course.delivered[each] for each in ("501", "502")] == [False, True]
    assert "Student 002" not in course.delivered["501"]


def test_a_sender_who_is_only_inferred_gets_no_page(course):
    solved = course.release([["id"], ["a"]])
    files = {"Participant_9_assignsubmission_file/small.ipynb": plus(solved["a"])}
    course.grade(files, tasks_only=True)
    assert (course.scores["a"], course.delivered) == (("graded", "20"), {})
    assert "The page of a is not in the zip" in course.notes


def test_nothing_of_a_wrong_variant_goes_out_until_it_is_accepted(course, moodle):
    course.out = course.folder / "second"
    course.grade({}, tasks_only=True)
    course.grade(course.files | {moodle_path(1): plus(course.solved["502"], "draws FIGURE00")})
    assert "501" not in course.uploaded
    for secret in ("FIGURE00", "The wheel", "502"):
        assert secret not in course.delivered["501"]
    course.type("501", file=moodle_path(1))
    course.grade()
    assert "FIGURE00" in course.delivered["501"]


def test_one_groups_download_keeps_the_other_groups(course):
    moodle, solved = Moodle(4), course.release(worksheet_rows(4))
    course.grade({moodle_path(1): plus(solved["501"])}, moodle.worksheet("501", "502"))
    assert [status for status, _ in course.scores.values()][1:] == [
        *("missing", "not-in-download", "not-in-download")
    ]
    assert [case.student for case in course.last.graded.cases()] == ["502"]
    course.type("501", report=7)
    course.grade({moodle_path(3): plus(solved["503"])}, moodle.worksheet("503", "504"))
    assert course.scores["501"] == ("graded", "27")
    assert course.uploaded == {}
    course.grade(sheet=moodle.worksheet())
    assert course.uploaded == {"501": "90.00"}


def test_the_zip_of_pages_is_split_to_fit_and_old_parts_are_removed(course):
    solved = course.release(worksheet_rows(5))
    figure = base64.b64encode(random.Random(1).randbytes(600_000)).decode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("labkit.classroom.grade.look_for_copies", lambda *arguments: None)
        files = {moodle_path(int(s) - 500): plus(solved[s], f"draws {figure}") for s in solved}
        course.grade(files, tasks_only=True)
        sizes = [path.stat().st_size for path in course.out.glob("moodle-feedback*.zip")]
        assert len(sizes) > 1 and max(sizes) < 2_000_000
        assert sorted(course.delivered) == list(solved)
        course.grade(tasks_only=False)
    assert not list(course.out.glob("*.zip"))


def test_a_translated_worksheet_with_more_columns_is_filled_in(course):
    rows = worksheet_rows(2, GERMAN, "Teilnehmer/in", "8,00")
    rows = [[*row[:2], "2027", "1", *row[2:8], "=my text\\", *row[8:]] for row in rows]
    solved = course.release([["name", "email"], ["Any Name", "s001@example.org"]])
    files = {moodle_path(1): plus(solved["s001@example.org"], "# fails flip")}
    course.grade(files, rows, tasks_only=True)
    course.type("s001@example.org", comment="=Gut")
    course.grade()
    rows[1][6], rows[1][10], rows[1][12] = "6,00", "'=my text&#92;", "<p>=Gut</p>"
    assert read_rows(course.out / "moodle-worksheet.csv")[1:] == rows[1:2]
    assert "not in the release: 502 Student 002" in course.notes


@pytest.fixture
def canvas(course):
    solved = course.release(CANVAS)
    assert list(solved) == ["41", "42", "43"]
    return {f"00{n}student_4{n}_900_small.ipynb": plus(solved[f"4{n}"]) for n in (1, 2, 3)}


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("column", ["lab 2, GA", "8"])
def test_canvas_gets_the_identity_columns_and_ours(course, canvas, separator, column):
    name = export_name()
    sheet = write_files(course.folder, {name: "\ufeff" + as_csv(CANVAS, separator)}) / name
    course.grade(canvas, sheet, column=column, tasks_only=True)
    assert course.last.uploads.target == "Canvas's column 'Lab 2, GA (8)'"
    text = course.text("canvas-gradebook.csv")
    assert text.startswith(f"\ufeffStudent{separator}ID{separator}")
    assert list(csv.reader(text[1:].splitlines(), delimiter=separator)) == [
        [*CANVAS[0][:5], "Lab 2, GA (8)"],
        [*CANVAS[2][:5], "50.00"],
        [*CANVAS[3][:5], "50.00"],
    ]
    assert "42 002, Student (the grade EX" in course.notes
    assert "43 003, Student is left out: Canvas shows N/A" in course.notes


def test_a_canvas_column_is_matched_exactly_or_added_but_never_guessed(course, canvas):
    with pytest.raises(ClassroomError, match=r"exactly 'Lab 1'.*Lab 10 \(7\); Lab 2, GA \(8\)"):
        course.grade(canvas, column="Lab 1")
    quiz = [[cell.replace("Lab 10", "Quiz on small labs") for cell in row] for row in CANVAS]
    with pytest.raises(ClassroomError, match="exactly 'small'"):
        course.grade(canvas, quiz)
    course.grade(canvas, CANVAS, tasks_only=True)
    assert [row[-1] for row in read_rows(course.last.uploads.files[0])] == [
        *("small", "20", "20.00", "20.00", "20.00")
    ]
    assert "creates one" in course.notes


def test_full_width_brackets_in_a_canvas_title(course, canvas):
    rows = [[cell.replace("(8)", "（8）") for cell in row] for row in CANVAS]
    course.grade(canvas, rows, column="Lab 2, GA", tasks_only=True)
    assert course.last.uploads.changes == ["41 001, Student: no grade -> 50.00"]


def test_canvas_gets_an_upload_only_from_an_export_that_is_new_and_unused(course, canvas):
    upload = course.out / "canvas-gradebook.csv"
    course.grade(canvas, column="Lab 10", tasks_only=True, overwrite=["41"])
    assert not upload.exists()  # The roster of the release is weeks old.
    assert "Grades to upload: 1. Their file is not written yet" in course.notes
    for name in (export_name(hours_ago=72), "renamed.csv"):  # Both files have just been copied.
        course.grade(sheet=course.file(name, CANVAS), column="8")
        assert not upload.exists()

    export = course.file(export_name(hours_ago=2), CANVAS)  # This clock is two hours out.
    os.utime(export, (0, time.time() - 7200))
    for _ in range(2):
        assert course.grade(sheet=export).uploads.files == [upload]
    course.type("41", total=10)  # Meanwhile it was imported, and 45 was entered in Canvas.
    for sheet in (None, export):
        assert course.grade(sheet=sheet).uploads.changes == []
        assert not upload.exists()

    rows = [list(row) for row in CANVAS]
    rows[3][6] = "45.00"
    assert "41" in course.grade(sheet=rows).uploads.kept
    rows[3][6] = "50.00"  # what we had sent
    assert course.grade(sheet=rows).uploads.changes == ["41 001, Student: 50.00 -> 25.00"]


def test_canvass_own_late_and_missing_policies_are_not_taken_for_hand_edits(course, tmp_path):
    rows = [["Student", "ID", "Section", "small (8)"], ["Points Possible", "", "", "50"]]
    rows += [["001, Student", "41", "A", "0.00"], ["002, Student", "42", "A", "0.00"]]
    files = {"001student_LATE_41_900_small.ipynb": plus(course.release(rows)["41"])}
    course.grade(files, rows, tasks_only=True)
    assert "--platform-policies" in course.notes
    with pytest.raises(ClassroomError, match="one penalty is enough"):
        course.grade(late_penalty=10, platform_policies=True)
    uploads = course.grade(sheet=rows, platform_policies=True).uploads
    assert (uploads.changes, uploads.kept) == (["41 001, Student: 0.00 -> 50.00"], {})
    rows[2][3] = "45.00"
    uploads = course.grade(sheet=rows).uploads
    assert (uploads.changes, uploads.kept) == ([], {})
    assert [row.total for row in write_gradebook([course.out], tmp_path / "g.csv")] == [90, 0]
    course.type("41", task_flip=4)
    assert course.grade(sheet=rows).uploads.changes == ["41 001, Student: 45.00 -> 47.50"]


@pytest.mark.parametrize(
    ("maximum", "shown", "changes"),
    [("100.0", "97.3", []), ("100", "97", []), ("10.00", "9.73", []), ("200.00", "97.30", [1])],
)
def test_other_decimals_or_another_maximum_are_no_hand_edit(
    course, moodle, maximum, shown, changes
):
    course.type("501", total=19.46)
    moodle.take(course.grade(sheet=moodle.worksheet("501")))
    moodle.rows["501"][4:6] = shown, maximum
    uploads = course.grade(sheet=moodle.worksheet("501")).uploads
    assert (uploads.kept, len(uploads.changes)) == ({}, len(changes))


def test_an_override_in_moodles_gradebook_keeps_the_total_empty(course, moodle, tmp_path):
    moodle.take(course.last)
    moodle.rows["501"][6] = "No"
    course.grade(sheet=moodle.worksheet())
    course.grade({}, moodle.worksheet("502"))  # Another group's sheet does not forget it.
    assert write_gradebook([course.out], tmp_path / "g.csv")[0].total is None
    course.type("501", total=11)
    assert write_gradebook([course.out], tmp_path / "g.csv")[0].total == 55


@pytest.mark.parametrize(
    ("shown", "sent"),
    [
        ("понеділок, 4 січня 2027, 6:32 PM", "2027-01-04 19:35:46 UTC"),
        ("Monday, 4 January 2027, 9:32 PM", "2027-01-04 19:35:46 UTC"),
        ("Friday, 1 January 2027, 9:00 AM", "2027-01-01 21:00:00 UTC"),
        ("-", "-"),
    ],
)
def test_moodle_is_told_the_time_of_the_download_in_a_form_that_it_reads(
    course, moodle, shown, sent
):
    moodle.rows["501"][8] = shown
    sheet = course.file("new.csv", moodle.worksheet("501"))
    os.utime(sheet, (0, 1799091346))
    course.grade(sheet=sheet)
    assert read_rows(course.out / "moodle-worksheet.csv")[1][8] == sent
