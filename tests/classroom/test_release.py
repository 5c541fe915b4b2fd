import json
import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from classroom.examples import (
    GERMAN,
    WORKSHEET_HEADER,
    moodle_path,
    plus,
    worksheet_rows,
    write_files,
    write_small_lab,
)

from labkit import material
from labkit.classroom import ClassroomError, files
from labkit.classroom.release.issuing import release_lab
from labkit.classroom.release.kit import write_kit
from labkit.classroom.release.record import RECORD, load_release
from labkit.grading.lab import labs
from labkit.grading.lab.notebooks import read_notebook, recorded_variant


def release(lab, folder, roster):
    write_files(folder, {"roster.csv": roster})
    return release_lab(str(lab), folder / "roster.csv", folder / "release")


def handed_out(folder):
    return {path: path.read_bytes() for path in folder.glob("release/students/*/*")}


def test_a_notebook_has_its_variant_but_no_solution_and_no_seed(small_lab, tmp_path):
    done = release(small_lab, tmp_path, "id,name\n007,Student 001\n")
    path = tmp_path / "release/students/007/small.ipynb"
    assert recorded_variant(read_notebook(path)) == done.added[0].variant
    text = path.read_text(encoding="utf-8")
    assert "abs(sum" not in text
    assert done.release.seed not in text
    if sys.platform != "win32":
        assert (tmp_path / "release" / RECORD).stat().st_mode & 0o077 == 0


def test_a_latecomer_changes_nothing_for_anyone_else(small_lab, tmp_path):
    first = release(small_lab, tmp_path, "id,name\n007,Student 001\nb,Student 002\n").release
    (tmp_path / "release/students/b/small.ipynb").write_bytes(b"with the instructor's own note")
    before = handed_out(tmp_path)
    # The spreadsheet has dropped the zeros, and the namesake is another person.
    done = release(small_lab, tmp_path, "id,name\na,Student 001\n7,Student 001\n")
    assert [student.id for student in done.added] == ["a"]
    assert (done.release.seed, done.release.students[:2]) == (first.seed, first.students)
    assert before.items() < handed_out(tmp_path).items()


def test_every_id_gets_a_safe_folder_of_its_own(small_lab, tmp_path):
    ids = [
        "../../x",
        "/x",
        "a/b",
        "a\\b",
        "a_b",
        "A_B",
        "..",
        "CON",
        "nul.txt",
        "x.",
        "Я",
        "7",
        "07",
    ]
    done = release(small_lab, tmp_path, "\n".join(["id", *ids, "я" * 150]))
    folders = {student.folder.casefold() for student in done.added}
    assert len(folders) == len(handed_out(tmp_path)) == len(ids) + 1
    assert {"a_b", "я", "7", "07"} < folders
    assert not folders & {"con", "nul.txt", "x.", ".."}
    assert len({student.problem["n"] for student in done.added}) == len(folders)


def test_variants_are_not_shared_until_the_lab_runs_out(tmp_path):
    lab = write_small_lab(tmp_path / "small", variants=8)
    done = release(lab, tmp_path, "\n".join(["id", *"abcdefg"]))
    assert len({student.problem["n"] for student in done.added}) == 7
    assert not done.warnings
    assert "too few variants" in release(lab, tmp_path, "id\nx\ny\nz").warnings[0]


def test_a_worksheet_also_gives_a_zip_that_moodle_hands_out(release_to, tmp_path):
    release_to(tmp_path, worksheet_rows(1))
    with zipfile.ZipFile(tmp_path / "release/moodle-handout.zip") as archive:
        assert archive.namelist() == ["Student 001_501_assignsubmission_file_/small.ipynb"]


def test_a_release_is_never_started_over(small_lab, tmp_path):
    release(small_lab, tmp_path, "id\na")
    with pytest.raises(ClassroomError, match="holds the lab 'small'"):
        release("diophantine", tmp_path, "id\na")
    record = tmp_path / "release" / RECORD
    record.write_text(json.dumps({"format": 4}), encoding="utf-8")
    with pytest.raises(ClassroomError, match="Upgrade labkit"):
        load_release(tmp_path / "release")
    record.write_text("{", encoding="utf-8")
    with pytest.raises(ClassroomError, match="damaged"):
        release(small_lab, tmp_path, "id\na")
    record.unlink()
    with pytest.raises(ClassroomError, match="Put the record back"):
        release(small_lab, tmp_path, "id\na")


def test_a_latecomer_is_added_whatever_address_they_share(course):
    for heading in ("tutor", "email"):
        header = ["id", "name", heading]
        course.release([header, [f"{heading} 1", f"A {heading}", "tutor@example.org"]])
        course.release([header, [f"{heading} 2", f"B {heading}", "tutor@example.org"]])
    assert len(course.released.release.students) == 4


def test_another_class_with_the_same_ids_is_refused(course):
    course.release([["id", "name", "email"], ["1", "Student 001", "a@example.org"]])
    with pytest.raises(ClassroomError, match="somebody else"):
        course.release([["id", "name", "email"], ["1", "Student 002", "b@example.org"]])


def numbers(course):
    return [student.variant.get("variant") for student in course.released.release.students]


def test_numbered_variants_go_in_turn_and_latecomers_get_the_rarest(course):
    course.release(worksheet_rows(12), numbered=True)
    course.release(worksheet_rows(13))
    assert numbers(course) == [*range(1, 11), 1, 2, 3]


def test_a_rosters_variant_column_is_used_and_its_notebooks_are_graded(course):
    rows = [["id", "Варіант"], ["a", "7"], ["b", ""], ["c", "1.0"]]
    solved = course.release(rows)
    assert numbers(course) == [7, 2, 1]
    course.grade({"a.ipynb": plus(solved["a"])})
    assert course.scores["a"] == ("graded", "20")
    course.release([rows[0], ["a", "8"]])
    assert "keeps the variant" in course.released.warnings[0]
    with pytest.raises(ClassroomError, match="row 2: the variant '11' is not from 1 to 10"):
        course.release([rows[0], ["d", "11"]])


def test_two_runs_at_once_record_every_notebook(small_lab, tmp_path):
    def run(group):
        roster = write_files(tmp_path, {group: "id\n" + "\n".join(group + n for n in "123456")})
        release_lab(str(small_lab), roster / group, tmp_path / "release")

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, "abcd"))
    assert len(load_release(tmp_path / "release").students) == len(handed_out(tmp_path)) == 24


def test_a_run_that_cannot_have_its_turn_says_so(small_lab, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LOCK_SECONDS", 0)
    with files.locked(tmp_path / "release/private"), pytest.raises(ClassroomError, match="finish"):
        release(small_lab, tmp_path, "id\na")


def test_a_release_is_graded_and_extended_with_the_points_that_it_issued(course, tmp_path):
    course.lab = write_small_lab(tmp_path / "small")
    solved = course.release(worksheet_rows(1))
    checks = course.lab / "checks.py"
    checks.write_text(checks.read_text("utf-8").replace("title, 5,", "title, 50,"), "utf-8")
    labs._load_folder.cache_clear()
    for name in [name for name in sys.modules if name.startswith("_lab_")]:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(str(course.lab)):
            del sys.modules[name]
    assert labs.load_lab(course.lab).max_score == 200
    course.release(worksheet_rows(2))
    grade = course.grade({moodle_path(1): plus(solved["501"])}).graded.grades["501"]
    assert (grade.score, grade.max_score) == (20, 30)


def with_column(header, at, heading, cell):
    rows = worksheet_rows(2, header)
    return [[*row[:at], cell if n else heading, *row[at:]] for n, row in enumerate(rows)]


@pytest.mark.parametrize("header", [WORKSHEET_HEADER, GERMAN])
def test_an_assignment_that_would_keep_notebooks_from_students_is_named(course, header):
    english = header is WORKSHEET_HEADER
    with pytest.raises(ClassroomError, match="group submissions"):
        course.release(with_column(header, 4, "Group" if english else "Gruppe", "A-1"))
    on_a_scale = worksheet_rows(2, header, maximum="Poor\nGood")
    on_a_scale[0][5] = "Scale" if english else "Skala"
    with pytest.raises(ClassroomError, match="grade type to Point"):
        course.release(on_a_scale)
    assert not (course.folder / "release").exists()
    course.release(with_column(header, 6, "Marking workflow state" if english else "Stand", "No"))
    assert "'Released'" in course.released.warnings[0]
    course.release(with_column(header, 4, "Due date", "Friday, 1 January 2027, 3:22 PM"))
    assert not course.released.warnings


def test_the_kit_installs_holds_no_solution_and_can_make_a_kit_in_turn(tmp_path):
    with zipfile.ZipFile(write_kit(tmp_path)) as archive:
        archive.extractall(tmp_path)
    assert (tmp_path / "ga-kit/run.py").read_bytes() == material.installer().read_bytes()
    (wheel,) = tmp_path.glob("ga-kit/ga_labkit-*.whl")
    install = ["pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", "site"]
    subprocess.run([sys.executable, "-m", *install, wheel], cwd=tmp_path, check=True)
    masters = list(tmp_path.glob("site/labkit/course/assignments/*/*.ipynb"))
    assert len(masters) >= len(material.lab_names())
    for master in masters:
        assert not re.search("SOLUTION|Look for:", master.read_text("utf-8"))

    write_files(tmp_path, {"roster.csv": "id\na"})
    command = [sys.executable, "-m", "labkit", "release", "hamming", "--roster", "roster.csv"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([*command, "-o", "release"], cwd=tmp_path, env=environment, check=True)
    with zipfile.ZipFile(tmp_path / "release/student-kit.zip") as again:
        second = zipfile.ZipFile(again.open(f"ga-kit/{wheel.name}"))
        with zipfile.ZipFile(wheel) as first:
            assert sorted(second.namelist()) == sorted(first.namelist())
