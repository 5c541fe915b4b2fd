"""Finding each student's notebook. Nothing here runs one."""

import sys
import zipfile

import pytest
from classroom.examples import moodle_path, plus, worksheet_rows, write_files, zipped

from labkit.classroom import ClassroomError
from labkit.classroom.grade import grade_class
from labkit.classroom.intake import download

CLASS = [
    ["id", "name", "email"],
    ["007", "Élève Numéro Un", "s001@example.org"],
    ["s2", "Student Twin", "s002@example.org"],
    ["s3", "Student Twin", "s003@example.org"],
    ["1", "Student Four", ""],
]


@pytest.fixture
def work(course):
    return course.release(CLASS)


@pytest.fixture
def sort_out(course, tmp_path):
    """Give the entries by ID, and the reason for each unmatched path."""

    def sort_out(files, sheet=None):
        if isinstance(files, dict):
            files = write_files(tmp_path, {"all.zip": zipped(files)}) / "all.zip"
        sheet = sheet and course.file("sheet.csv", sheet)
        graded = grade_class(tmp_path / "release", files, course.out, sheet=sheet).graded
        entries = {student: grade.attempt for student, grade in graded.grades.items()}
        return entries, {file.path: file.doubt for file in graded.unmatched}

    return sort_out


@pytest.mark.parametrize(
    "path",
    [
        "Élève Numéro Un_501_assignsubmission_file/lab1 (1).ipynb",
        "Eleve Numero Un_501_assignsubmission_file_/small.ipynb",
        "course/Un Élève Numéro_501_assignsubmission_file_my_lab.IPYNB",
        "unélèvenuméro_41_9001_small-1.ipynb",
        "unelevenumero_LATE_41_9001_s2_3_4_.ipynb",
        "submitted/007/small/small.ipynb",
        "007/lab_2027_01_final.ipynb",
        "007\\small.ipynb.json",
        "007 (1).ipynb",
        "s001@example.org.ipynb",
        "Élève Numéro Un.ipynb",
    ],
)
def test_the_path_alone_tells_whose_work_it_is(sort_out, work, path):
    entries, strays = sort_out({path: plus(work["s2"])})
    assert (entries["007"].status, entries["s2"].status, strays) == ("wrong-variant", "missing", {})


def test_a_worksheet_given_at_grading_time_tells_namesakes_apart(sort_out, work):
    sheet = worksheet_rows(3)
    files = {moodle_path(2): plus(work["s3"]), moodle_path(3): plus(work["s3"])}
    entries, _ = sort_out(files, sheet)
    assert (entries["s2"].status, entries["s3"].status) == ("wrong-variant", "graded")


def test_a_gradebook_given_at_grading_time_is_linked_by_its_other_ids(sort_out, work):
    sheet = [["Student", "ID", "SIS User ID", "Section"], ["Twin, Student", "1", "s3", "A"]]
    entries, _ = sort_out({"twinstudent_1_900_small.ipynb": plus(work["s3"])}, sheet)
    assert (entries["s3"].status, entries["1"].status) == ("graded", "not-in-download")


@pytest.mark.parametrize(
    "path",
    [
        "Student Twin_503_assignsubmission_file/small.ipynb",
        "Participant_503_assignsubmission_file/small.ipynb",
        "anon_Xy3Zq_900_small.ipynb",
        "small (1).ipynb",
        "Copy of small.ipynb",
        "lab1-s3.ipynb",
        "1_small.ipynb",
        "1.ipynb",
        "s001 helped me.ipynb",
        "lab_2027_01_final.ipynb",
    ],
)
def test_the_notebook_settles_what_the_path_leaves_open(sort_out, work, path):
    entries, strays = sort_out({path: plus(work["s3"])})
    assert (entries["s3"].status, strays) == ("graded", {})


def test_a_strangers_copy_displaces_nobody(sort_out, work):
    copies = ["Some Stranger_1_assignsubmission_file/small.ipynb", "stranger.ipynb", "small.ipynb"]
    files = dict.fromkeys(copies, plus(work["s2"], "copied = True"))
    entries, strays = sort_out(files | {"s2.ipynb": plus(work["s2"])})
    assert (entries["s2"].notebook.path, entries["1"].status) == ("s2.ipynb", "missing")
    assert sorted(strays) == sorted(copies)
    assert "issued to s2" in strays["stranger.ipynb"]


def test_clutter_and_identical_copies_are_no_duplicates(sort_out, work):
    other = plus(work["s2"], "draft = True")
    files = dict.fromkeys(["s2/a.ipynb", "s2/a (1).ipynb"], plus(work["s2"]))
    files |= dict.fromkeys(["s2/.ipynb_checkpoints/a.ipynb", "__MACOSX/s2/._a.ipynb"], other)
    entries, strays = sort_out(
        files | {"s2/report.pdf": "%PDF", "s2/scratch.ipynb": '{"cells":[]}'}
    )
    assert (entries["s2"].status, strays) == ("graded", {})


def test_the_instructor_chooses_notebooks_and_strays_in_marks_csv(sort_out, work, course):
    files = {"s2/a.ipynb": plus(work["s2"]), "s2/b.ipynb": plus(work["s2"], "later = True")}
    files["who.ipynb"] = plus(work["s2"], "copied = True")
    entries, strays = sort_out(files)
    assert (entries["s2"].status, list(strays)) == ("graded", ["who.ipynb"])
    course.type("s2", file="s2\\a.ipynb")
    course.type("s3", file="who.ipynb")
    course.type("1", file="new.ipynb")
    entries, strays = sort_out(files | {"new.ipynb": plus(work["s2"], "new = True")})
    paths = [entries[student].notebook.path for student in ("s2", "s3", "1")]
    assert (paths, strays) == (["s2/a.ipynb", "who.ipynb", "new.ipynb"], {})
    assert course.scores["1"] == ("wrong-variant", "20")
    course.type("007", file="who.ipynb")
    sort_out(files)
    assert course.scores["007"] == course.scores["s3"] == ("conflict", "")


def test_a_number_in_a_name_or_a_groups_folder_is_no_id(sort_out, course):
    work = course.release([["id"], *([str(n)] for n in range(1, 13))])
    files = {"4_small.ipynb": plus(work["2"]), "5_small.ipynb": "damaged"}
    files |= {f"1/report {name}.ipynb": plus(work[n]) for n, name in zip("678", "xyz", strict=True)}
    entries, strays = sort_out(files)
    assert [student for student, entry in entries.items() if entry.files] == ["2", "6", "7", "8"]
    assert "suggests 5" in strays["5_small.ipynb"]


def test_a_numbered_notebook_says_whom_it_was_issued_to(sort_out, course):
    work = course.release([["id", "variant"], ["a", "3"], ["b", "3"], ["c", "3"]])
    entries, _ = sort_out({"Copy of small.ipynb": plus(work["b"]), "c.ipynb": plus(work["a"])})
    assert [entry.status for entry in entries.values()] == ["missing", "graded", "wrong-variant"]


@pytest.mark.parametrize("code", ["utf-8", "cp866"])
def test_names_in_a_zip_without_the_utf8_flag(sort_out, course, tmp_path, code):
    work = course.release([["ПІБ"], ["Студент Перший"], ["Студент Другий"]])
    blanks = {name: str(n).encode() * len(name.encode(code)) for n, name in enumerate(work)}
    data = zipped({f"{blanks[name].decode()}/small.ipynb": plus(work[name]) for name in work})
    for name, blank in blanks.items():
        data = data.replace(blank + b"/", name.encode(code) + b"/")
    entries, _ = sort_out(write_files(tmp_path, {"raw.zip": data}) / "raw.zip")
    assert [entry.status for entry in entries.values()] == ["graded", "graded"]


def test_a_senders_number_counts_only_with_the_right_name(sort_out, course):
    work = course.release(worksheet_rows(2))
    entries, strays = sort_out({"Group A_501_assignsubmission_file/a.ipynb": plus(work["502"])})
    assert [entry.status for entry in entries.values()] == ["missing", "missing"]
    assert "The sheet has 'Student 001'" in next(iter(strays.values()))


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.ipynb", "", "damaged"),
        ("a.ipynb", '{"cells": [{"cell_ty', "damaged"),
        ("a.ipynb", lambda: "[" * 100_000, "damaged"),
        ("a.ipynb", lambda: bytes(21 * 10**6), "21 MB, over the limit"),
        ("a.pdf", "%PDF", "not a Jupyter notebook"),
        ("a.zip", "PK", "damaged zip"),
        ("a.zip", lambda: zipped({"b.zip": zipped({"c.ipynb": "{}"})}), "holds 0 notebooks"),
        ("a.zip", lambda: zipped({str(n): "" for n in range(501)}), "more than 500 files"),
        ("a.zip", lambda: zipped({"b.ipynb": bytes(21 * 10**6)}), "over the limit"),
        ("../../a.ipynb", '{"cells": []}', "leads out of its folder"),
    ],
)
def test_an_unreadable_file_is_named_with_its_cause(sort_out, work, tmp_path, name, content, told):
    entries, _ = sort_out({f"s2/{name}": content() if callable(content) else content})
    assert entries["s2"].status == "unreadable"
    assert told in entries["s2"].notes[0]
    assert not list(tmp_path.parent.glob("a.ipynb")) + list(tmp_path.rglob("a.ipynb"))


def test_a_students_own_zip_is_opened(sort_out, work):
    entries, _ = sort_out({"s2.zip": zipped({"work/small.ipynb": plus(work["s2"])})})
    assert entries["s2"].status == "graded"


@pytest.mark.parametrize(
    "claim", ["variant={1, 2}", "variant=0x" + "f" * 5000, "student=0x" + "f" * 5000], ids="abc"
)
def test_a_nonsensical_claim_stops_nothing(sort_out, work, claim):
    entries, _ = sort_out({"s2.ipynb": plus(work["s2"], f'lab = open_lab("small", {claim})')})
    assert entries["s2"].status in ("wrong-variant", "unreadable")


def test_another_labs_notebook_is_not_graded(sort_out, work):
    entries, _ = sort_out({"s2.ipynb": plus(work["s2"], 'lab = open_lab("parity", variant=1)')})
    assert (entries["s2"].status, entries["s2"].notebook) == ("wrong-lab", None)


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")
def test_a_link_is_not_followed(sort_out, work, tmp_path):
    files = {"submitted/s2/small/a.ipynb": plus(work["s2"]), "x.ipynb": ""}
    course = write_files(tmp_path / "nbgrader", files)
    (course / "submitted/s3.ipynb").symlink_to(course / "submitted/s2/small/a.ipynb")
    entries, strays = sort_out(course)
    assert (entries["s2"].status, entries["s3"].status, strays) == ("graded", "unreadable", {})


def test_a_bad_download_is_refused(sort_out, work, tmp_path, monkeypatch):
    cut_short = write_files(tmp_path, {"cut.zip": zipped({"a": "b"})[:-9]}) / "cut.zip"
    with pytest.raises(ClassroomError, match="cut short"):
        sort_out(cut_short)
    with zipfile.ZipFile(tmp_path / "odd.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("s2.ipynb", "{}")
    assert "unusual method" in sort_out(tmp_path / "odd.zip")[0]["s2"].notes[0]
    monkeypatch.setattr(download, "MAX_FILES", 2)
    with pytest.raises(ClassroomError, match="more than 2 files"):
        sort_out(dict.fromkeys("abc", ""))
