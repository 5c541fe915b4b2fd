"""A graded class: the folder that `labkit grade` leaves, with its marks. It needs no download."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from labkit.classroom import ClassroomError
from labkit.classroom.files import digest
from labkit.classroom.intake.attempts import Attempt, Delivery, attempts_of, find_file
from labkit.classroom.intake.lateness import UNDATED
from labkit.classroom.intake.owners import issued
from labkit.classroom.intake.submissions import Submission
from labkit.classroom.marks.fields import CONFIRM, Outline, marks_of
from labkit.classroom.marks.journal import Edit, Journal, Value, new_step, values
from labkit.classroom.marks.subjects import Subjects, Work
from labkit.classroom.marks.table import NAME, Table
from labkit.classroom.platforms.base import Standing
from labkit.classroom.results import cases
from labkit.classroom.results.cases import NOBODY, Case, Choice
from labkit.classroom.results.counting import counted
from labkit.classroom.results.grades import Grade, grade_of
from labkit.classroom.results.state import CHECKS, COPIES, JOURNAL, State, load_state
from labkit.classroom.sandbox.checks import Job, Result, load_report, load_result
from labkit.grading.lab.master import Question
from labkit.grading.lab.notebooks import Notebook, read_notebook
from labkit.grading.reports import Report

MERGE = "The merge of "


class GradedClass:
    """The grades, kept up to date as marks are entered. One thread may use it at a time.

    Marks are on the disk when a method returns. The pages, tables and uploads follow with
    `publishing.publish.publish`, and a newly chosen notebook is run by `grade.check`.
    """

    def __init__(self, folder: Path, state: State) -> None:
        self.folder, self.state = folder, state
        self.journal = Journal(folder / JOURNAL)
        self.grades: dict[str, Grade] = {}  # by ID, in the order of the roster
        self.subjects: dict[str, Subjects] = {}  # by ID: each student's attempts
        self.notes: list[str] = []  # from reading the download and marks.csv
        self._takers: dict[tuple[str, str], list[str]] = {}  # by a chosen file's `place`
        self._file_edits: dict[str, list[Edit]] = {}
        self._results: dict[Path, Result | None] = {}
        self.recount()

    @classmethod
    def open(cls, folder: Path) -> "GradedClass":
        """Load a folder of results, with whatever has been typed into its marks.csv."""
        graded = cls(folder, load_state(folder))
        graded.read_table()
        return graded

    # What there is to see.

    @property
    def outline(self) -> Outline:
        """The lab's tasks and questions, as they were issued."""
        return self.state.outline

    @property
    def fields(self) -> dict[str, float | None]:
        """The fields that can be entered: the most that each may be, or None for text."""
        return self.outline.fields(self.state.maximum)

    @property
    def unmatched(self) -> list[Submission]:
        """The files that belong to nobody, and that the instructor has not dealt with."""
        ignored = {n for n, edits in self.journal.current(NOBODY).items() if any(values(edits))}
        loose = {file.place: file for file in self.state.files if not file.owner}
        left = (file for place, file in loose.items() if place not in self._takers)
        return [file for file in left if cases.ignoring(file) not in ignored]

    def cases(self) -> list[Case]:
        """List all that is held until the instructor decides."""
        lacking_first = sorted(self.grades.values(), key=lambda grade: grade.checked)
        labels = {grade.student.id: grade.student.label for grade in lacking_first}
        held = [cases.unmatched_case(file, labels) for file in self.unmatched]
        held += [case for grade in self.grades.values() for case in cases.cases_of(grade)]
        return sorted(held, key=lambda case: (case.kind == "missing", case.kind))

    def job(self, student: str, attempt: Attempt | None = None) -> Job | None:
        """Say where an attempt's notebook and result are; by default, the one that counts."""
        attempt = attempt or self.grades[student].attempt
        if (notebook := attempt.notebook) is None:
            return None
        name = digest([self.state.checker, student, attempt.student.variant, notebook.digest])
        copy = self.folder / COPIES / notebook.copy
        return Job(attempt.student, copy, self.folder / CHECKS / f"{name}.jsonl")

    def report(
        self, student: str, attempt: Attempt | None = None
    ) -> tuple[Report, list[Question]] | None:
        """Load an attempt's code, outputs and answers, and the questions as they were set."""
        job = self.job(student, attempt)
        return load_report(job.result) if job else None

    def notebook(self, file: Submission) -> Notebook | None:
        """Load a file as it was handed in, if it is a notebook."""
        return read_notebook(self.folder / COPIES / file.copy) if file.copy else None

    def work(self, student: str, attempt: str = "") -> Work:
        """Name what is marked if a mark is entered now, by default for the attempt on the desk."""
        count = self.subjects[student].attempts[-1].number
        return Work(attempt or self.grades[student].to_mark.attempt.id, count)

    def edits(self, student: str, attempt: str) -> dict[str, list[Edit]]:
        """Give the edits that stand for an attempt, by field."""
        return self.subjects[student].own(self.journal.current(student), attempt)

    # What there is to do.

    def settle(self, choice: Choice, by: str = "") -> None:
        """Settle a case with one of its choices, in a step that can be undone."""
        steps = (new_step(choice.label),)
        marks = self._edits(choice.student, choice.marks, choice.attempt)
        self._enter([replace(edit, by=by, steps=steps) for edit in marks])

    def merge(self, other: Path) -> int:
        """Take in another marker's copy of this folder, or of marks.csv; say how many edits."""
        step = new_step(f"{MERGE}{other}")
        if other.is_dir():
            theirs = GradedClass.open(other)
            if theirs.state.release != self.state.release:
                raise ClassroomError(f"{other} holds the marks of another release.")
            edits = [  # Both markers' tables have one name, so say whose this was.
                replace(edit, by=f"{NAME} in {other}") if edit.by == NAME else edit
                for edit in self.journal.lacks(theirs.journal)
            ]
            self._update(self.journal.add(replace(e, steps=(*e.steps, step)) for e in edits))
        else:
            other.stat()  # A table takes a missing file for a new one.
            edits = self._typed(self.table(other), str(other.resolve()), ours=False)
            self._enter([replace(edit, steps=(step,)) for edit in edits])
        return len(edits)

    def undo(self, step: str, by: str = "") -> None:
        """Take back a merge or a decision. What has been entered since stays."""
        self._update(self.journal.undo(step, by))

    def undo_merge(self) -> str:
        """Take back the last merge that still stands, and say which that was."""
        for step in reversed(self.journal.steps()):
            if (label := step.partition(" ")[2]).startswith(MERGE):
                self.undo(step)
                return label
        raise ClassroomError(f"{self.folder} has no merge to undo.")

    def table(self, path: Path | None = None) -> Table:
        """Open the folder's marks.csv, or another copy of it."""
        path = path or self.folder / NAME
        return Table(path, self.outline.name, self.state.students, self.fields)

    def read_table(self) -> Table:
        """Enter what was typed into marks.csv."""
        self._update(self.journal.refresh())
        sheet = self.table()
        edits = self._typed(sheet, NAME, ours=True)
        self._enter(edits)
        self.notes += [note for note in sheet.notes if note not in self.notes]
        if cleared := {e.student for e in edits if e.value is None and e.field != CONFIRM}:
            self.notes.append(f"Emptied cells cleared marks of: {', '.join(sorted(cleared))}.")
        return sheet

    def recount(self) -> None:
        """Work every grade out again, from the deliveries, the results and the journal."""
        state = self.state
        self._results = {path: r for path, r in self._results.items() if r and r.verdicts}
        self._file_edits = {s.id: self._choices(s.id) for s in state.students}
        chosen = {student: list(self._chosen(student)) for student in self._file_edits}
        self._takers, deliveries = defaultdict(list), defaultdict(list)
        for name, files in chosen.items():
            for place in {file.place for file in files}:
                self._takers[place].append(name)
        for delivery in state.deliveries:
            own = [file for file in delivery.files if self._belongs(file, delivery.student)]
            deliveries[delivery.student].append(replace(delivery, files=own))
        labels = {student.id: student.label for student in state.students}
        holders = {variant: labels[s] for variant, s in issued(state.students).items()}
        for student in state.students:
            name = student.id
            # Nothing tells when a file came that the instructor had to give to the student.
            standing = UNDATED if name in state.standings else Standing()
            given = [Delivery(name, [f], standing) for f in chosen[name] if f.owner != name]
            ids = {file.id for file in chosen[name]}
            attempts = attempts_of(student, deliveries[name] + given, ids, holders)
            parts, renamed = state.parts.get(name, {}), state.renamed.get(name, {})
            self.subjects[name] = Subjects(attempts, parts, renamed)
        self.grades = {student.id: self._grade(student.id) for student in state.students}

    # How it is done.

    def _choices(self, student: str) -> list[Edit]:
        return self.journal.current(student).get("file", [])

    def _chosen(self, student: str) -> Iterator[Submission]:
        for edit in filter(lambda edit: edit.value, self._file_edits[student]):
            name = Work.read(self.state.renamed.get(student, {}).get(edit.work, edit.work)).attempt
            files = [file for file in self.state.files if file.id == name]
            yield from filter(None, [find_file(files, str(edit.value), student)])

    def _belongs(self, file: Submission, student: str) -> bool:
        """A file that the instructor has chosen for one student leaves any other."""
        return student in self._takers.get(file.place, [file.owner])

    def _grade(self, student: str) -> Grade:
        subjects, current, rules = (
            self.subjects[student],
            self.journal.current(student),
            self.state.rules,
        )
        grades = []
        for attempt in subjects.attempts:
            job, own = self.job(student, attempt), subjects.own(current, attempt.id)
            if job and job.result not in self._results:
                self._results[job.result] = load_result(job.result)
            marks, result = marks_of(own), self._results[job.result] if job else None
            if attempt.notebook and self._takers.get(attempt.notebook.place, [])[1:]:
                marks.conflicts["file"] = own["file"]
            outdated = subjects.outdated(current, attempt)
            grades.append(grade_of(attempt, result, marks, outdated, self.state))
        totals = current.get("total", [])
        on_scale = [e for e in totals if subjects.work(e.work).tasks_only == rules.tasks_only]
        return counted(grades, max(map(subjects.covered, on_scale), default=None), rules)

    def _update(self, students: set[str]) -> None:
        """Bring grades up to date. Only a choice of file can touch anybody else's."""
        known = students & self.grades.keys()
        if any(self._choices(student) != self._file_edits[student] for student in known):
            self.recount()
        else:
            self.grades |= {student: self._grade(student) for student in known}

    def _edits(self, student: str, marks: dict[str, Value], attempt: str = "") -> Iterable[Edit]:
        """Make edits that replace whatever now stands for an attempt."""
        if student == NOBODY:
            work, earlier = "", self.journal.current(NOBODY)
        else:
            work = str(self.work(student, attempt))
            earlier = self.edits(student, Work.read(work).attempt)
        for name, value in marks.items():
            yield Edit(
                student, name, value, work, replaces=tuple(e.id for e in earlier.get(name, []))
            )

    def _typed(self, sheet: Table, by: str, ours: bool) -> list[Edit]:
        works = {student: self.work(student) for student in self.grades}
        typed = list(sheet.changes(self.journal, self.subjects, works, by, ours))
        for row, edit in typed:
            if edit.field == "file" and edit.value:
                # A later attempt may have come at the same path since the row was written.
                shown = Work.read(edit.work).attempt
                files = sorted(self.state.files, key=lambda file: file.id == shown)
                if not (file := find_file(files, str(edit.value), edit.student)):
                    raise sheet.sheet.error(
                        row,
                        f"the file {edit.value!r} is not among the submissions. "
                        "Copy its whole path from the class page, or empty the cell.",
                    )
                # What is typed beside a path is meant for that file.
                is_new = all(file.id != each.id for each in self.subjects[edit.student].attempts)
                work = str(Work(file.id, works[edit.student].count + is_new))
                typed = [(n, replace(e, work=work) if n == row else e) for n, e in typed]
        return [edit for _, edit in typed]

    def _enter(self, edits: list[Edit]) -> None:
        """Store edits. A total is noted with the scale that it is on."""

        def scaled(edit: Edit) -> Edit:
            work = replace(Work.read(edit.work), tasks_only=self.state.rules.tasks_only)
            return replace(edit, work=str(work)) if edit.field == "total" else edit

        self._update(self.journal.add(map(scaled, edits)))
        for confirm in (edit for edit in edits if edit.field == CONFIRM and edit.value):
            self._enter(
                [replace(e, by=confirm.by, steps=confirm.steps) for e in self._kept(confirm)]
            )

    def _kept(self, confirm: Edit) -> Iterable[Edit]:
        """Carry out a `confirm`: the marks of other work now stand for this attempt too."""
        grade, name = self.grades[confirm.student], Work.read(confirm.work).attempt
        marks: dict[str, Value] = {CONFIRM: None}
        for each in (each for each in grade.attempts if each.attempt.id == name):
            marks |= cases.kept_marks(each)
        seen_all = Work.read(confirm.work).count == self.work(confirm.student).count
        if "total" in grade.awaited and seen_all and (grade.marks.total or 0) <= grade.max_score:
            marks["total"] = grade.marks.total
        return self._edits(confirm.student, marks, name)
