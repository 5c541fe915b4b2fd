"""What must hold for any class, whatever its files are called and whatever is typed as marks."""

import copy
import random
import re
import shutil
from dataclasses import dataclass

import pytest
from classroom.course import Marker, Moodle
from classroom.examples import answering, moodle_path, plus, read_grades, read_rows, worksheet_rows

NAMES = ["Student One", "Студент Два", "Імʼя Три", "Student Twin", "Student Twin", "Élève 4"]
FILES = ["small", "Copy of small", "{other}_small", "lab {other} (1)", "s{other}", "{own}"]
MAXIMA = {"report": 10, "total": 20, "task_flip": 5, "answer_method": 4, "answer_results": 6}


@dataclass
class Member:
    number: int
    id: str
    name: str


def roster_of(platform, members):
    if platform == "plain":
        return [["id", "name"], *([each.id, each.name] for each in members)]
    if platform == "canvas":
        top = [["Student", "ID", "Section", "small (9)"], ["Points Possible", "", "", "40"]]
        return top + [[each.name, each.id, "A", ""] for each in members]
    header, *rows = worksheet_rows(len(members))
    pairs = zip(members, rows, strict=True)
    return [header, *([f"Participant {each.id}", each.name, *row[2:]] for each, row in pairs)]


def path_of(platform, member, name, rng):
    if platform == "moodle":
        return f"{member.name}_{member.id}_assignsubmission_file{rng.choice('/_')}{name}.ipynb"
    if platform == "canvas":
        return f"{member.name.lower().replace(' ', '')}_{member.id}_90{member.number}_{name}.ipynb"
    return rng.choice([f"{member.id}/{name}.ipynb", f"all/{name} v{member.number}.ipynb"])


def download_of(platform, members, solved, rng):
    """Each file's figure names who sent it, and whose notebook it is."""
    files = {}
    for member in members:
        for _ in range(rng.choice([0, 1, 1, 1, 2])):
            other = rng.choice(members)
            name = rng.choice(FILES).format(own=member.id, other=other.id)
            author = other if rng.random() < 0.2 else member
            path = path_of(platform, member, name, rng)
            sender = author if path.startswith("all/") else member  # Nothing there tells who sent.
            cells = [f"draws FROM{sender.id}OF{author.id}X", rng.choice(["1", "# fails flip"])]
            files[path] = plus(solved[author.id], *cells) if rng.random() < 0.9 else "{"
    return files


def uploaded(course):
    if (course.out / "canvas-gradebook.csv").exists():
        return {row[1]: float(row[3]) for row in read_rows(course.out / "canvas-gradebook.csv")[2:]}
    return {student: float(grade) for student, grade in course.uploaded.items() if grade}


def written(course):
    files = (path for path in course.out.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("seed", range(15))
def test_no_student_is_lost_or_gets_anothers_feedback(course, seed):
    rng, platform = random.Random(seed), ["plain", "moodle", "canvas"][seed % 3]
    ids = rng.sample(range(1, 13), rng.randint(2, 7))
    members = [Member(n, str(each), rng.choice(NAMES)) for n, each in enumerate(ids)]
    solved = course.release(roster_of(platform, members), numbered=rng.random() < 0.3)
    files = download_of(platform, members, solved, rng)
    export = roster_of(platform, members) if platform == "canvas" else None
    graded = course.grade(files, tasks_only=rng.random() < 0.5).graded

    placed = [file.path for grade in graded.grades.values() for file in grade.attempt.files]
    assert sorted(placed + [file.path for file in graded.unmatched]) == sorted(files)

    typed = {}
    for member in members:
        marks = {name: rng.randint(0, most) for name, most in MAXIMA.items() if rng.random() < 0.4}
        typed[member.id] = marks
        own = [p for p, text in files.items() if f"FROM{member.id}OF{member.id}X" in text]
        choice = rng.choice(own) if own and rng.random() < 0.5 else ""
        course.type(member.id, comment=f"PRIVATE{member.id}X", file=choice, **marks)
    course.grade(sheet=export)

    assert list(read_grades(course.out)) == [member.id for member in members]
    pages = [(each.id, course.text(f"feedback/{each.id}.html")) for each in members]
    sheets = (read_rows(path)[1:] for path in course.out.glob("moodle-worksheet*.csv"))
    rows = [(row[0].split()[1], row[-1]) for sheet in sheets for row in sheet]
    for student, text in [*pages, *course.delivered.items(), *rows]:
        assert set(re.findall(r"(?:PRIVATE|FROM|OF)(\d+)(?=X|OF)", text)) <= {student}
    assert all(f"PRIVATE{student}X" in text for student, text in pages)

    before = written(course)
    assert course.grade().checked == 0
    assert written(course) == before

    grades = uploaded(course)
    for student, marks in typed.items():
        if marks and rng.random() < 0.7:
            name = rng.choice(list(marks))
            course.type(student, **{name: rng.randint(marks[name], MAXIMA[name])})
    course.grade(sheet=export)
    assert all(uploaded(course)[student] >= grade for student, grade in grades.items())


def hand_ins(rng, solved):
    """Give four downloads, each with its sheet, of two groups that hand in again and again."""
    moodle, newest, downloads = Moodle(4), {}, []
    for day in range(-1, 3):
        for student in (student for student in solved if rng.random() < 0.7):
            moodle.hand_in(student, day)
            code = rng.sample(["# fails flip", "# fails cross", "", ""], 2)
            answers = {name: f"Worth {rng.randint(2, 4)}" for name in ("method", "results")}
            if student not in newest or rng.random() < 0.8:  # Otherwise only a file is added.
                newest[student] = answering(solved[student], *code, **answers)
        group = rng.choice([["501", "502"], ["503", "504"], list(solved)])
        files = {moodle_path(int(s) - 500): newest[s] for s in group if s in newest}
        downloads.append((files, copy.deepcopy(moodle.worksheet(*group))))
    return downloads


def mark_all(graded, only=("method", "results")):
    """Give each answer that the desk asks for what it says that it is worth."""
    for student in graded.grades:
        while (shown := graded.grades[student].to_mark).checked:
            answers = {a.question: a.text for a in graded.report(student, shown.attempt)[0].answers}
            if not (lacking := [name for name in only if name not in shown.marks.answers]):
                break
            graded.set_mark(student, f"answer {lacking[0]}", answers[lacking[0]][-1])


def results(graded):
    return {s: (grade.status, grade.score, grade.final) for s, grade in graded.grades.items()}


@pytest.mark.parametrize("seed", range(6))
def test_handing_in_again_lowers_no_mark_and_no_order_changes_one(course, seed, monkeypatch):
    monkeypatch.setattr("labkit.classroom.grade.look_for_copies", lambda *given, **more: None)
    rng, solved = random.Random(seed), course.release(worksheet_rows(4))
    downloads, scores = hand_ins(rng, solved), dict.fromkeys(solved, 0)
    for files, sheet in downloads:
        course.grade(files, sheet, late_penalty=10)
        for _ in ("before marking", "after"):
            graded = course.open()
            assert all((graded.grades[s].score or 0) >= score for s, score in scores.items())
            mark_all(graded)
        scores = {student: grade.score or 0 for student, grade in graded.grades.items()}
    expected = results(graded)

    course.out = course.folder / "shuffled"
    for files, sheet in rng.sample(downloads, len(downloads)):
        course.grade(files, sheet, late_penalty=10)
    markers = []
    for name in ("method", "results"):
        markers.append(Marker.open(shutil.copytree(course.out, course.folder / name)))
        mark_all(markers[-1], [name])
    graded = course.open()
    for marker in rng.choices(markers, k=2) + rng.sample(markers, 2):
        graded.merge(marker.folder)
    mark_all(graded)  # The merged marks may show that an earlier attempt can still be the best.
    assert results(graded) == expected
