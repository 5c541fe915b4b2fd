"""Handing in twice. The small lab has 20 points for tasks and 10 for answers; a day costs 3."""

import zipfile

import pytest
from classroom.course import Moodle
from classroom.examples import answering, moodle_path, plus, read_grades

from labkit.classroom import ClassroomError
from labkit.classroom.grade import grade_class
from labkit.classroom.gradebook import write_gradebook


class Student:
    """Participant 501, whose first attempt is on time, fails one task and is marked: 23 of 30."""

    def __init__(self, course):
        self.course, self.moodle, self.book = course, Moodle(3), course.release()["501"]
        self.first = plus(self.book, "# fails flip")
        self.hand_in(0, self.first)
        course.type("501", answer_method=3, answer_results=5, comment_method="Say why.")
        self.moodle.take(course.grade())

    def hand_in(self, day, text, status="Submitted for grading", **beside):
        self.moodle.hand_in("501", day, status)
        files = {moodle_path(1): text} if text else {}
        files |= {moodle_path(1, f"{name}.pdf"): data for name, data in beside.items()}
        self.course.grade(files, self.moodle.worksheet(), late_penalty=10)

    @property
    def grade(self):
        return self.course.open().grades["501"]

    @property
    def result(self):
        return self.grade.score, self.grade.final

    def settle(self, label):
        graded = self.course.open()
        (case,) = (case for case in graded.cases() if case.student == "501")
        graded.settle(next(choice for choice in case.choices if choice.label.startswith(label)))
        return case


@pytest.fixture
def student(course):
    return Student(course)


def test_a_file_added_late_changes_nothing(student):
    student.hand_in(5, student.first, report="%PDF")
    assert (student.result, len(student.grade.attempts)) == ((23, True), 1)
    assert student.course.uploaded == {}


@pytest.mark.parametrize(("day", "score", "counts"), [(1, 25, 2), (2, 23, 1)])
def test_the_better_attempt_counts_and_the_page_says_why(student, day, score, counts):
    student.hand_in(day, plus(student.book))
    assert student.result == (score, True)
    assert read_grades(student.course.out)["501"]["attempt"] == str(counts)
    page = student.course.delivered["501"]
    assert f"Attempt {counts} counts, because" in page and "Say why." in page
    assert f"{28 - 3 * day} points, after {3 * day} off for" in page


def test_only_a_changed_answer_is_marked_again_and_only_if_it_can_matter(student):
    student.hand_in(3, answering(student.book, method="Better."))
    assert student.result == (23, True)
    student.hand_in(1, answering(student.book, method="Better still."))
    assert (student.result, list(student.grade.to_mark.in_doubt)) == (
        *((23, False), ["answer method"]),
    )
    assert student.course.uploaded == student.course.delivered == {}
    student.course.type("501", answer_method=4)
    assert student.result == (26, True)
    assert [each.marks.answers.get("method") for each in student.grade.attempts] == [3, None, 4]
    assert student.grade.marks.comments == {}


def test_confirm_keeps_the_old_marks_for_that_attempt_alone(student):
    student.hand_in(-1, answering(student.book, "# fails flip", method="Better."))
    student.course.type("501", confirm="yes")
    student.hand_in(-2, answering(student.book, method="Better still."))
    assert [each.score for each in student.grade.attempts] == [23, 23, 25]
    assert not student.grade.final


def test_a_reopened_attempt_keeps_its_mark_and_waits_for_the_work(student, tmp_path):
    course, student.moodle.rows["501"][4] = student.course, ""
    student.hand_in(1, None, "Reopened")
    assert (student.result, course.uploaded, course.last.uploads.kept) == ((23, True), {}, {})
    assert "waits for the new work" in course.notes
    assert write_gradebook([course.out], tmp_path / "g.csv")[0].total == 76.67
    student.hand_in(2, plus(student.book, "again = 1"))
    assert course.uploaded == {"501": "76.67"}


def test_a_reopened_attempt_that_stays_empty_is_uploaded_when_asked(student):
    student.moodle.rows["501"][4] = ""
    student.hand_in(1, None, "Wiedereröffnet")  # In any language, no file came with that time.
    assert student.course.uploaded == {}
    student.course.grade(overwrite=["501"])
    assert student.course.uploaded == {"501": "76.67"}


def test_a_grade_entered_for_a_reopened_attempt_is_noticed(student, tmp_path):
    student.moodle.rows["501"][4] = "88.00"
    student.hand_in(1, None, "Reopened")
    assert write_gradebook([student.course.out], tmp_path / "g.csv")[0].total is None


def test_a_sheet_and_a_download_of_different_days_date_nothing_wrongly(student):
    course, second = student.course, {moodle_path(1): plus(student.book)}
    course.grade(second, student.moodle.worksheet())
    assert course.last.graded.cases()[0].kind == "late"
    student.hand_in(1, student.first)
    course.grade(second)
    assert [each.days_late for each in student.grade.attempts] == [0, 1]


def test_an_extension_holds_for_an_attempt_that_was_replaced_before_it(student):
    student.hand_in(2, plus(student.book))
    until = "Extension granted until: Sunday, 3 January 2027, 3:22 PM"
    student.moodle.submit("501", f"Submitted for grading - {until} -  - ", "Day 4 of 2027, 9:15 AM")
    student.course.grade(
        {moodle_path(1): plus(student.book, "# fails cross")}, student.moodle.worksheet()
    )
    assert student.result == (28, True)


def test_a_total_is_held_only_against_work_that_could_beat_it(student):
    student.course.type("501", total=24)
    student.hand_in(2, plus(student.book))
    assert student.result == (24, True)
    student.hand_in(1, plus(student.book, "again = 1"))
    assert student.result == (24, False)
    case = student.settle("Count the work")
    assert "total at 24" in case.text and "attempt 3 has come: 25 points" in case.text
    assert student.result == (25, True)


def test_a_zero_for_missing_work_is_not_uploaded_once_the_work_has_come(course):
    solved = course.release()
    course.grade({}, tasks_only=True)
    course.type("501", total=0)
    course.grade({moodle_path(1): plus(solved["501"])})
    case = course.last.graded.cases()[0]
    assert "total at 0" in case.text and "20 points" in case.text
    assert course.uploaded == {}


def test_points_taken_off_a_task_are_not_escaped_by_handing_in_again(student):
    student.course.type("501", task_cross=0)
    student.hand_in(-1, answering(student.book, "# fails flip", "# a comment"))
    assert student.result == (18, False)
    student.settle("Keep these marks")
    assert student.result == (18, True)


def test_an_attempt_can_be_set_aside(student):
    student.hand_in(-1, plus(student.book))
    student.course.type("501", set_aside="yes")
    assert student.result == (23, True)


def test_a_mailed_file_is_one_more_attempt_whose_lateness_is_asked(student):
    student.course.grade({"mail/Student 001.ipynb": plus(student.book)})
    student.settle("Days late: 1")
    assert student.result == (25, True)


def test_a_defence_counts_only_under_a_rule_and_a_bonus_may_pass_the_maximum(student):
    course = student.course
    course.grade(defence=20)
    assert not student.grade.final and "until the defence is marked" in course.notes
    course.type("501", defence=5)
    assert student.result == (21.4, True)
    course.type("501", bonus=9)
    course.grade(defence=0)
    assert (student.result, course.uploaded) == ((32, True), {"501": "100.00"})
    course.type("501", total=31)
    with pytest.raises(ClassroomError, match="go under 'bonus'"):
        course.grade()


def test_a_missing_student_stays_missing_after_another_group_is_graded(course, tmp_path):
    moodle, solved = Moodle(3), course.release()
    for group, listed in (("A", ["501", "502"]), ("B", ["503"])):
        moodle.submit(listed[0])
        files = {moodle_path(int(listed[0]) - 500): plus(solved[listed[0]])}
        course.grade(files, moodle.worksheet(*listed), tasks_only=True, group=group)
    rows = write_gradebook([course.out], tmp_path / "g.csv", missing_as_zero=True)
    assert [(row.person.group, row.total) for row in rows] == [("A", 100), ("A", 0), ("B", 100)]


def test_a_classmates_copy_takes_nobodys_attempt_away(course):
    solved = course.release([["id"], ["a"], ["b"]])
    for student in "ab":
        course.grade({f"{student}/small.ipynb": plus(solved["a"])})
    assert course.scores == {"a": ("graded", "20"), "b": ("wrong-variant", "")}


@pytest.mark.parametrize(("sent", "days"), [((4, 11), 0), ((4, 15), 1), ((9, 12), 5)])
def test_the_times_in_moodles_zip_date_a_notebook_that_was_never_seen_alone(course, sent, days):
    moodle, solved, download = Moodle(3), course.release(), course.folder / "all.zip"
    moodle.hand_in("501", 5)  # It was due on the 4th, at noon.
    with zipfile.ZipFile(download, "w") as archive:
        for name, text, time in ("a.ipynb", plus(solved["501"]), sent), ("b.pdf", "", (9, 12)):
            archive.writestr(zipfile.ZipInfo(moodle_path(1, name), (2027, 1, *time, 0, 0)), text)
    sheet = course.file("sheet.csv", moodle.worksheet())
    graded = grade_class(course.folder / "release", download, course.out, sheet=sheet).graded
    assert graded.grades["501"].days_late == days
