"""`labkit grade --against`, from one year's results folder to the next year's leads."""

import shutil

import pytest
from classroom.course import Course
from classroom.examples import plus, read_rows

from labkit.classroom import ClassroomError

pytestmark = pytest.mark.needs("bwrap")


def with_essay(solved, topic):
    essay = " ".join(f"{topic}{number}" for number in range(150))
    return plus(solved, essay, kind="markdown")


def hand_in(course, essays, **options):
    solved = course.release([["id"], *([student] for student in essays)])
    files = {f"{who}.ipynb": with_essay(solved[who], topic) for who, topic in essays.items()}
    return course.grade(files, **options)


def leads(course):
    pairs = (tuple(row[:2]) for row in read_rows(course.out / "similar.csv")[1:])
    return {pair for pair in pairs if "reference" not in pair[1]}


def test_last_years_essay_is_found(course, tmp_path):
    before = Course(tmp_path / "2026", course.lab)
    before.out = before.folder / "old"
    hand_in(before, {"a": "moth", "b": "lock", "c": "lock"})
    stored = {path: path.read_bytes() for path in before.out.rglob("*") if path.is_file()}
    hand_in(course, {"x": "moth", "y": "hedge"}, against=[before.out])
    assert leads(course) == {("old/a", "x")}
    assert stored == {path: path.read_bytes() for path in stored}

    (course.out / "similar.csv").unlink()
    course.grade()
    assert leads(course) == {("old/a", "x")}
    with pytest.raises(ClassroomError, match="itself"):
        course.grade(against=[course.out])
    shutil.rmtree(before.out)
    assert "no longer there" in " ".join(course.grade().graded.notes)
