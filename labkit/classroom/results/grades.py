"""One attempt's grade: the checks' verdicts, with the instructor's word above them."""

import math
from dataclasses import dataclass, field

from labkit.classroom.intake.attempts import Attempt, Status
from labkit.classroom.marks.fields import Marks
from labkit.classroom.marks.journal import Edit
from labkit.classroom.marks.table import spelled
from labkit.classroom.release.record import Recipient
from labkit.classroom.results.state import State
from labkit.classroom.sandbox.checks import Result
from labkit.classroom.sheets import points
from labkit.grading.verdicts import Verdict

# Nothing more is to come from the checks for these, so the student may be told.
UNGRADABLE = (Status.MISSING, Status.UNREADABLE, Status.WRONG_LAB, Status.WRONG_VARIANT)


@dataclass
class Grade:
    """An attempt with its marks. A score of None means "not graded", which is not 0.

    A student's grade, one row of grades.csv, is that of the attempt that counts, with the others.
    """

    attempt: Attempt
    marks: Marks
    outdated: dict[str, Edit]  # by field, what was entered for other work and not for this
    max_score: float
    status: Status
    notes: list[str]  # for the student too
    private_notes: list[str]
    checked: bool = False  # whether there is a notebook to mark
    verdicts: list[Verdict] = field(default_factory=list)
    tasks: dict[str, float] = field(default_factory=dict)  # points by task, after overrides
    report: float | None = None  # the points of all written answers, once they are all marked
    days_late: int | None = 0  # None if the platform does not say how many
    penalty: float = 0
    score: float | None = None  # so far, until nothing is `awaited`
    awaited: list[str] = field(default_factory=list)  # such as "report" and "days late"
    ceiling: float | None = None  # the most that it can still come to; None if it cannot count
    # Only in a student's grade:
    attempts: list["Grade"] = field(default_factory=list)
    pending: "Grade | None" = None  # another attempt, which may yet be better

    @property
    def student(self) -> Recipient:
        """Whose grade it is."""
        return self.attempt.student

    @property
    def to_mark(self) -> "Grade":
        """The attempt that the desk and marks.csv show."""
        return self.pending or self

    @property
    def final(self) -> bool:
        """Whether the score is complete, and may be uploaded."""
        return self.score is not None and not self.awaited

    @property
    def may_be_sent(self) -> bool:
        """Whether the student's page and comment are fit to go out."""
        return self.final or (self.score is None and self.status in UNGRADABLE)

    @property
    def set_aside(self) -> bool:
        """Whether the instructor has ruled this attempt out."""
        return bool(self.marks.set_aside) or self.attempt.passed_over

    @property
    def remarks(self) -> list[str]:
        """All that the instructor should know about this row."""
        return self.notes + self.private_notes

    def status_of(self, verdict: Verdict) -> str:
        """Give a task's status, by the instructor's points if they replace the check's."""
        given = self.tasks[verdict.name]
        if given == verdict.score:
            return verdict.status
        return "passed" if given >= verdict.max_score else "partial" if given else "failed"

    @property
    def in_doubt(self) -> dict[str, Edit]:
        """The outdated marks that the score waits for."""
        waits = {"answer": "report", "report": "report", "task": "task points", "days": "days late"}
        return {
            name: edit
            for name, edit in self.outdated.items()
            if waits.get(name.partition(" ")[0]) in self.awaited
        }


def grade_of(
    attempt: Attempt, result: Result | None, marks: Marks, outdated: dict[str, Edit], state: State
) -> Grade:
    """Add up an attempt, on the class's one scale."""
    notes, private_notes = list(attempt.notes), list(attempt.private_notes)
    grade = Grade(attempt, marks, outdated, state.maximum, attempt.status, notes, private_notes)
    if attempt.notebook:
        _take_result(grade, result, state)
    _take_lateness(grade)
    grade.tasks = {verdict.name: verdict.score for verdict in grade.verdicts} | marks.tasks
    grade.report = _report_points(grade, state)
    # Work that was handed in on paper has a score once each of its parts has been entered.
    entered = len(marks.tasks) == len(state.outline.tasks) and (marks.tasks or grade.report)
    if marks.conflicts:
        grade.status, grade.ceiling = Status.CONFLICT, grade.max_score
        grade.private_notes.append(f"Markers differ on: {', '.join(marks.conflicts)}.")
    elif grade.checked or entered:
        _add_up(grade, state)
    if in_doubt := grade.in_doubt:
        grade.status = Status.CHANGED
        given = ", ".join(f"{name} {spelled(edit.value)}" for name, edit in in_doubt.items())
        grade.private_notes.append(f"This differs from the work for which you entered: {given}.")
    if grade.set_aside:
        grade.ceiling = None
    return grade


def _take_result(grade: Grade, result: Result | None, state: State) -> None:
    attempt, grade.ceiling = grade.attempt, grade.max_score
    unlabelled = attempt.notebook and attempt.notebook.claim is None
    if attempt.status == Status.WRONG_VARIANT and not attempt.chosen:
        # It may be a classmate's work, so nothing of it counts until someone has looked.
        if result and result.verdicts:
            earned = points(sum(verdict.score for verdict in result.verdicts))
            grade.private_notes.append(f"If you accept it, its tasks earn {earned}.")
    elif result is None:
        grade.status = Status.NOT_JUDGED
        grade.private_notes.append("It has not been run yet: run `labkit grade` again.")
    elif result.failure or result.unjudged:
        grade.status = Status.NOT_JUDGED
        grade.notes.append(result.unjudged or "The grader failed on this notebook.")
        grade.private_notes.append(f"{result.failure} The next run tries it again.".lstrip())
    elif unlabelled and result.verdicts and not any(each.score for each in result.verdicts):
        grade.status, grade.notes = Status.WRONG_LAB, ["This notebook is not the lab's."]
        grade.ceiling = None
    else:
        grade.checked, grade.verdicts = True, result.verdicts
        if owners := state.by_hand_of.get(attempt.key):
            grade.private_notes.append(f"The values worked by hand are those of {either(owners)}.")


def _take_lateness(grade: Grade) -> None:
    grade.days_late = grade.attempt.standing.days_late
    if grade.days_late != 0:
        days = "" if grade.days_late is None else f", by {days_text(grade.days_late)}"
        grade.private_notes.append(f"The platform says that it is late{days}.")
    if grade.marks.days_late is not None:
        grade.days_late = math.ceil(grade.marks.days_late)
        grade.private_notes.append(f"You set it at {days_text(grade.days_late)} late.")


def either(labels: list[str]) -> str:
    """Name the students who share a variant, but not a whole class of them."""
    return " or ".join(labels[:3]) + f" or {len(labels) - 3} more" * (len(labels) > 3)


def days_text(days: int) -> str:
    """Spell a number of days."""
    return f"{days} day" + "s" * (days != 1)


def _report_points(grade: Grade, state: State) -> float | None:
    marks, questions = grade.marks, state.outline.pointed
    whole = questions and all(question.name in marks.answers for question in questions)
    summed = round(sum(marks.answers.values()), 2) if whole else None
    if marks.report is None:
        return summed
    if marks.answers and summed != marks.report:
        grade.private_notes.append("The mark under `report` counts, not those of the questions.")
    return marks.report


def _add_up(grade: Grade, state: State) -> None:
    outline, answers = state.outline, grade.marks.answers
    earned, open_points = sum(grade.tasks.values()), 0.0
    for name, got in grade.tasks.items():
        if (edit := grade.outdated.get(f"task {name}")) and edit.value != got:
            grade.awaited = ["task points"]
            open_points += outline.tasks[name][1] - got
    if outline.written_points and not state.rules.tasks_only:
        earned += sum(answers.values()) if grade.report is None else grade.report
        if grade.report is None:
            grade.awaited.append("report")
            marked = sum(q.points or 0 for q in outline.pointed if q.name in answers)
            open_points += outline.written_points - marked
    penalty = _late_share(grade, state) * grade.max_score
    grade.penalty = round(min(penalty, earned), 2)
    grade.score = round(earned - grade.penalty, 2)
    grade.ceiling = max(round(earned + open_points - penalty, 2), 0) if open_points else grade.score


def _late_share(grade: Grade, state: State) -> float:
    """Give the share of the lab's points that lateness costs, or 0 while that is not known."""
    rules, days = state.rules, grade.days_late
    if not rules.late_penalty:
        return 0
    if grade.marks.days_late is None:
        undated = grade.attempt.standing.submitted is False
        grade.private_notes += ["No sheet tells when it came, and it may be late."] * undated
        days_matter = days is None and rules.late_penalty < rules.late_limit
        if undated or days_matter or "days late" in grade.outdated:
            grade.awaited.append("days late")
            return 0
    return min(rules.late_penalty * (1 if days is None else days), rules.late_limit) / 100


def untouched(verdicts: list[Verdict]) -> bool:
    """Tell whether a notebook was checked and had no answer to any task."""
    blank = [v for v in verdicts if v.status == "not attempted" or v.mistake == "undefined"]
    return bool(verdicts) and len(blank) == len(verdicts)
