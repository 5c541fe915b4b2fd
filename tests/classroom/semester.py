"""A class of 90 in three groups, taken through a semester by the guide's commands alone.

What each student does is drawn first. `by_hand` then works the marks out from that, with fractions
and without labkit. The tests give notebooks their verdicts without running them. To run every one
in its sandbox, type `python -m classroom.semester` in the folder `tests`.
"""

import random
import shutil
import tempfile
from contextlib import chdir
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from classroom.examples import (
    WORKSHEET_HEADER,
    answering,
    as_csv,
    read_rows,
    solutions,
    write_files,
    write_small_lab,
    zipped,
)
from typer.testing import CliRunner

from labkit.cli import app
from labkit.grading.lab.notebooks import read_notebook

STUDENTS, GROUPS = range(1, 91), "ABC"
RENAMED, EXEMPT, BONUS = 7, 8, 9
WRONG = {"flip": "def flip(bits, at): return bits", "error": "def error(genes, target): return -1"}
RUBRIC = {
    **{"the_problem": 15, "encoding_and_operators": 20, "tests_of_the_fitness": 10},
    **{"the_experiment": 25, "the_result": 20, "the_limits": 10},
}


@dataclass(frozen=True)
class HandIn:
    day: int  # after the deadline
    wrong: tuple[str, ...]
    worth: dict[str, int]  # what a marker will give each answer


def group_of(student):
    return GROUPS[student % 3]


def draw_hand_ins(rng, again):
    """Give what one student hands in: nothing, one notebook, or a second one `again`."""

    def one(day, worth):
        return HandIn(day, tuple(name for name in WRONG if rng.random() < 0.4), worth)

    if rng.random() < 0.08:
        return []
    first = one(
        rng.choice([0, 0, 0, 1]), {"method": rng.randint(0, 4), "results": rng.randint(0, 6)}
    )
    if rng.random() >= again:
        return [first]
    day = rng.randint(2, 5)
    only_a_pdf = HandIn(day, first.wrong, first.worth)
    return [
        first,
        rng.choice([only_a_pdf, one(day, first.worth), one(day, first.worth | {"results": 6})]),
    ]


def draw_class():
    rng = random.Random(19)
    done = {lab: {n: draw_hand_ins(rng, 0.4) for n in STUDENTS} for lab in ("first", "second")}
    done["resit"] = {n: draw_hand_ins(rng, 0) if n % 4 == 0 else [] for n in STUDENTS}
    done["project"] = {
        n: [HandIn(0, (), {part: rng.randint(most // 2, most) for part, most in RUBRIC.items()})]
        for n in STUDENTS
    }
    done["second"][EXEMPT] = []
    return done, {n: rng.randint(10, 40) for n in STUDENTS}


def by_hand(done, exam, student):
    """Give the four marks and the total. A day late costs 3 points of 30, and at most 9."""

    def best(*hand_ins):
        earned = (
            20 - 5 * len(h.wrong) + sum(h.worth.values()) - min(3 * h.day, 9) for h in hand_ins
        )
        return max(earned, default=0)

    first = best(*done["first"][student], *done["resit"][student])
    second = best(*done["second"][student])
    project = sum(done["project"][student][0].worth.values()) + 5 * (student == BONUS)
    parts = [(1, first, 30), (2, second, 30), (3, project, 100), (4, exam[student], 40)]
    counted = [part for part in parts if not (student == EXEMPT and part[0] == 2)]
    total = sum(Fraction(100 * weight * got, most) for weight, got, most in counted)
    return [got for _, got, _ in parts], total / sum(weight for weight, _, _ in counted)


def labkit(command):
    run = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert run.exit_code == 0, run.output
    return run.output


class Assignment:
    """One assignment in Moodle, which numbers the students afresh."""

    def __init__(self, name, first_number, hand_ins):
        self.name, self.first, self.hand_ins = name, first_number, hand_ins

    def person(self, student):
        if student == RENAMED and self.name != "first":
            return "Renamed Person", "renamed@example.org"
        return f"Student {student:03}", f"s{student:03}@example.org"

    def worksheet(self, students, newest):
        rows = [WORKSHEET_HEADER]
        for n in students:
            status, sent = "No submission -  - ", "-"
            if n in newest:
                status = f"Submitted for grading{late(newest[n].day)} -  - "
                sent = f"Monday, {4 + newest[n].day} January 2027, 9:15 AM"
            who = f"Participant {self.first + n}", *self.person(n)
            rows.append([*who, status, "", "100.00", "Yes", sent, "-", ""])
        write_files(Path(), {"worksheet.csv": as_csv(rows)})

    def release(self, lab):
        self.worksheet(STUDENTS, {})
        labkit(f"release {lab} --roster worksheet.csv -o {self.name}")
        if self.name == "project":
            paths = Path("project/students").glob("*/project.ipynb")
            self.books = {path.parent.name: read_notebook(path) for path in paths}
        else:
            self.books = solutions(Path(self.name))

    def grade(self, day, group=None):
        students = [n for n in STUDENTS if group in (None, group_of(n))]
        newest = {n: h for n in students for h in self.hand_ins[n] if h.day <= day}
        files = {}
        for n, hand_in in newest.items():
            folder = f"{self.person(n)[0]}_{self.first + n}_assignsubmission_file"
            code = [f"# fails {name}\n{WRONG[name]}" for name in hand_in.wrong]
            answers = {name: f"Worth {points}" for name, points in hand_in.worth.items()}
            files[f"{folder}/work.ipynb"] = answering(
                self.books[str(self.first + n)], *code, **answers
            )
            files[f"{folder}/notes-{hand_in.day}.pdf"] = "%PDF"
        self.worksheet(students, newest)
        write_files(Path(), {"submissions.zip": zipped(files)})
        labkit(
            f"grade {self.name} submissions.zip -o {self.name}-results --sheet worksheet.csv "
            f"--late-penalty 10 --late-limit 30 {f'--group {group}' * bool(group)}"
        )

    def mark(self, folder=None, only=STUDENTS, **cells):
        """Fill in the empty cells of marks.csv for the attempt that it shows. Say how many."""
        path = Path(folder or f"{self.name}-results", "marks.csv")
        header, *rows = read_rows(path)
        columns, typed = [heading.partition(" (")[0] for heading in header], 0
        for row in (row for row in rows if int(row[0]) - self.first in only):
            attempt = row[columns.index("attempt")].partition(" ")[0]
            worth = (
                self.hand_ins[int(row[0]) - self.first][int(attempt) - 1].worth if attempt else {}
            )
            for name, value in (cells or {f"answer {q}": n for q, n in worth.items()}).items():
                typed += not row[columns.index(name)]
                row[columns.index(name)] = value
        write_files(Path(), {path: as_csv([header, *rows])})
        return typed


def late(days):
    return f" - {days} days late" * bool(days)


def play():
    """Go through the semester in the present folder, and compare every mark."""
    done, exam = draw_class()
    first, second, resit, project = (
        Assignment(name, 100 * n, done[name]) for n, name in enumerate(done, 1)
    )
    for lab in ("lab-a", "lab-b"):
        write_small_lab(Path(lab))

    first.release("lab-a")
    for group in "BCA":
        first.grade(1, group)
    first.mark()
    first.grade(5)
    first.mark()

    second.release("lab-b")
    second.grade(1)
    shutil.copytree("second-results", "colleague")
    second.mark("colleague", only=STUDENTS[::2])
    second.mark(only=STUDENTS[1::2])
    second.grade(5)  # Work comes in while the colleague is still marking.
    labkit("merge second-results colleague")
    second.mark()
    second.mark(only=[EXEMPT], exempt="yes")

    resit.release("lab-a --resit")
    resit.grade(1)
    resit.mark()

    project.release("project")
    project.grade(0)
    project.mark()
    project.mark(only=[BONUS], bonus=5)

    marks = [["Email", "Exam (max 40)"], *([second.person(n)[1], exam[n]] for n in STUDENTS)]
    write_files(Path(), {"exam.csv": as_csv(marks)})
    labkit(
        "gradebook first-results resit-results second-results project-results exam.csv "
        "--weights 1,2,3,4 --missing-as-zero --letters A=80,B=65,C=50,F=0 "
        "--same s007@example.org=renamed@example.org -o semester.csv"
    )
    _, *rows = read_rows(Path("semester.csv"))
    assert [row[2] for row in rows] == [second.person(n)[1] for n in STUDENTS]
    for student, (_, _, _, group, *scores, total, letter, _) in zip(STUDENTS, rows, strict=True):
        expected, exact = by_hand(done, exam, student)
        assert [float(score.replace("EX", "") or 0) for score in scores] == expected, student
        assert abs(Fraction(total) - exact) <= Fraction(1, 200), student
        assert letter == "FCBA"[sum(round(exact, 2) >= low for low in (50, 65, 80))]
        assert group == group_of(student)
    return len(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        print(f"Every mark of {play()} students agrees with the calculation by hand.")
