"""What is held until the instructor decides, and the answers that settle each case."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from labkit.classroom.intake.attempts import Status
from labkit.classroom.intake.submissions import Submission
from labkit.classroom.marks.journal import Value, values
from labkit.classroom.marks.table import spelled
from labkit.classroom.results.counting import history
from labkit.classroom.results.grades import Grade

NOBODY = ""  # in place of a student, for what is decided about a file that is no one's


@dataclass(frozen=True)
class Choice:
    """One way to settle a case: the marks that it enters for a student, by field.

    They are for the `attempt` with this ID, or else for the one that is being marked.
    """

    label: str
    student: str
    marks: dict[str, Value]
    attempt: str = ""


@dataclass(frozen=True)
class Case:
    """Something held. `kind` is a status, `unmatched` or `late`; an unmatched file has no student.

    `files` are those to look at before choosing, and `by_hand` says what to do in marks.csv.
    """

    kind: str
    student: str
    text: str
    by_hand: str
    choices: list[Choice]
    files: list[Submission] = field(default_factory=list)


def cases_of(grade: Grade) -> Iterator[Case]:
    """Give what is held for one student."""
    shown, student = grade.to_mark, grade.student.id
    told = " ".join(
        dict.fromkeys(
            [*shown.remarks, *grade.private_notes[-1:] * ("total" in grade.awaited), history(grade)]
        )
    ).strip()
    if grade.final or grade.marks.exempt or grade.status == Status.NOT_IN_DOWNLOAD:
        return
    if shown.marks.conflicts:
        yield from _conflicts(shown)
    elif "total" in grade.awaited:
        total = grade.marks.total or 0
        choices = [Choice("Count the work instead", student, {"total": None})]
        if total <= grade.max_score:
            choices.append(Choice(f"Keep the total of {total:g}", student, {"total": total}))
        by_hand = "In marks.csv, change or empty `total`, or type yes under `confirm`."
        yield Case(Status.CHANGED, student, told, by_hand, choices, shown.attempt.files)
    elif shown.in_doubt:
        yield _changed(shown, told)
    elif "days late" in shown.awaited:
        choices = [Choice(f"Days late: {days}", student, {"days late": days}) for days in range(8)]
        by_hand = "Give a new sheet with --sheet, or fill in `days late` in marks.csv."
        yield Case("late", student, told, by_hand, choices)
    elif shown.score is None:
        yield _ungraded(grade, told)


def _conflicts(grade: Grade) -> Iterator[Case]:
    student = grade.student.id
    for name, edits in grade.marks.conflicts.items():
        if name == "file":
            text = f"The file {edits[0].value} has been given to several students."
            choices = [Choice("It is not this student's", student, {name: None})]
            by_hand = "In marks.csv, empty `file` for all but one."
            yield Case(Status.CONFLICT, student, text, by_hand, choices, grade.attempt.files)
            continue
        choices = []
        for value in values(edits):
            markers = ", ".join(edit.by for edit in edits if edit.value == value and edit.by)
            label = (spelled(value) or "nothing") + f" ({markers})" * bool(markers)
            choices.append(Choice(label, student, {name: value}))
        text = f"Markers differ on {name}: {' or '.join(choice.label for choice in choices)}."
        yield Case(Status.CONFLICT, student, text, "Type the right one in marks.csv.", choices)


def kept_marks(grade: Grade) -> dict[str, Value]:
    """Give the marks and comments of other work that an attempt would take over."""
    comments = {name: edit for name, edit in grade.outdated.items() if name.startswith("comment")}
    return {name: edit.value for name, edit in (grade.in_doubt | comments).items()}


def _changed(grade: Grade, told: str) -> Case:
    student = grade.student.id
    choices = [Choice("Keep these marks", student, kept_marks(grade))]
    if own := [name for name in grade.in_doubt if name.startswith(("task", "days"))]:
        choices.append(Choice(f"Drop your {', '.join(own)}", student, dict.fromkeys(own)))
    by_hand = "In marks.csv, enter them anew, or type yes under `confirm` to keep them."
    return Case(Status.CHANGED, student, told, by_hand, choices)


def _ungraded(grade: Grade, told: str) -> Case:
    shown, student, choices, by_hand = grade.to_mark, grade.student.id, [], ""
    if shown.status == Status.WRONG_VARIANT and (file := shown.attempt.notebook):
        choices.append(Choice(f"Grade {file.path}", student, {"file": file.path}, file.id))
        by_hand = f"To grade it, put its path under `file` in marks.csv: {file.path}"
    if any(each.checked and each.attempt is not shown.attempt for each in grade.attempts):
        choices.append(Choice("Set this attempt aside", student, {"set aside": "yes"}))
    elif shown.status != Status.NOT_JUDGED:  # It may be running just now, and earn full marks.
        choices.append(Choice("Give 0", student, {"total": 0}))
        choices.append(Choice("Exempt", student, {"exempt": "yes"}))
    return Case(shown.status, student, told, by_hand, choices, shown.attempt.files)


def ignoring(file: Submission) -> str:
    """Name the field that, under `NOBODY`, says that a file is to be left alone."""
    return f"ignore {file.digest} {file.path}"


def unmatched_case(file: Submission, labels: dict[str, str]) -> Case:
    """Offer a file to its suspects, then to everybody in the order of `labels`, which is by ID."""
    takers = dict.fromkeys([*file.suspects, *labels]) if file.copy else {}
    choices = [Choice(f"Grade it as {labels[s]}", s, {"file": file.path}, file.id) for s in takers]
    choices.append(Choice("Ignore it", NOBODY, {ignoring(file): "yes"}))
    by_hand = "To grade it, put its path under a student's `file` in marks.csv." * bool(file.copy)
    return Case("unmatched", NOBODY, file.doubt, by_hand, choices, [file])
