"""What the instructor must hear before uploading."""

from collections.abc import Iterable

from labkit.classroom.intake.attempts import Status
from labkit.classroom.platforms import sender_of
from labkit.classroom.platforms.base import Standing
from labkit.classroom.publishing.cells import Uploads
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.grades import Grade, either, untouched

MAX_NAMED = 10


def about_the_download(graded: GradedClass) -> Iterable[str]:
    """Point out the signs of a wrong or partial download, and of copies that nobody worked on."""
    grades, state = list(graded.grades.values()), graded.state
    if not any(grade.attempt.notebook for grade in grades):
        yield "No notebook was graded. Are these the submissions for this release?"
    if absent := [g for g in grades if g.student.id in state.absent]:
        yield f"Not in this download: {_named(absent)}. Their earlier work and marks are kept."
    if uncovered := [g for g in grades if g.status == Status.NOT_IN_DOWNLOAD]:
        yield f"In no download yet: {_named(uncovered)}. Grade their group's download and sheet."
    if failed := [g for g in grades if g.checked and not g.attempts[-1].checked and not g.pending]:
        yield f"The newest attempt is not graded, so an earlier one counts: {_named(failed)}."
    if blank := [g for g in grades if g.marks.total is None and untouched(g.verdicts)]:
        yield (
            f"No task was attempted by {_named(blank)}. "
            "Check that this is their work, and not the copy that was handed out."
        )
    if any(sender and sender.certain for sender in map(sender_of, _paths(graded, owned=False))):
        yield (
            "Some senders are unknown. Check that the sheet (--sheet) is this assignment's, "
            "and that every student has been through `labkit release`."
        )
    if not (state.sheet or state.release_sheet) and any(
        sender and sender.certain for sender in map(sender_of, _paths(graded, owned=True))
    ):
        yield "To have the platform's sheet of grades filled in, give it with --sheet."
    if drafts := [
        grade for grade in grades if state.standings.get(grade.student.id, Standing()).draft
    ]:
        yield f"Drafts, graded although never submitted: {_named(drafts)}."
    if late := [grade for grade in grades if grade.days_late != 0]:
        rules = state.rules
        rule = f"The penalty is {rules.late_penalty:g}% a day, up to {rules.late_limit:g}%."
        yield f"Late: {_named(late)}. " + (rule if rules.late_penalty else "No penalty is set.")
    elif state.rules.late_penalty and not state.accounts:
        yield "No platform's sheet tells of late work, so fill in `days late` for the penalty."


def _paths(graded: GradedClass, owned: bool) -> list[str]:
    files = graded.state.files if owned else graded.unmatched
    return [file.path for file in files]


def about_copies(graded: GradedClass) -> Iterable[str]:
    """Name those whose step by hand has a classmate's values, and the classmate."""
    found = [
        f"{grade.student.label} has those of {either(owners)}"
        for grade in graded.grades.values()
        if (owners := graded.state.by_hand_of.get(grade.attempt.key))
    ]
    if found:
        yield f"Another student's values in the step by hand: {listed(found)}."


def about_the_marks(graded: GradedClass) -> Iterable[str]:
    """Say what the scale is, and whose scores are not complete."""
    grades, outline = graded.grades.values(), graded.outline
    held = "Not uploaded" if graded.state.accounts else "No final score"
    if waiting := [grade for grade in grades if "report" in grade.awaited]:
        yield (
            f"The lab is out of {graded.state.maximum:g}. {held} until the report is marked "
            f"(0 if there is none): {_named(waiting)}."
            + f" To count the tasks alone, out of {outline.task_points:g}, add --tasks-only."
            * bool(outline.tasks)
        )
    if graded.state.rules.tasks_only and outline.written_points:
        marked = any(grade.marks.report is not None or grade.marks.answers for grade in grades)
        yield (
            f"Only the tasks count, out of {outline.task_points:g}."
            + " The marks of reports are kept but not counted: --with-reports counts them." * marked
        )
    if waiting := [grade for grade in grades if "defence" in grade.awaited]:
        yield f"{held} until the defence is marked (0 if there was none): {_named(waiting)}."
    if not graded.state.rules.defence and any(g.marks.defence is not None for g in grades):
        yield "Marks for the defence are kept but not counted: --defence PERCENT counts them."
    if graded.state.accounts and (over := [g for g in grades if (g.score or 0) > g.max_score]):
        yield f"The upload stops at the maximum, but the gradebook has the bonus of {_named(over)}."
    if graded.state.accounts and (exempt := [g for g in grades if g.marks.exempt]):
        yield f"Exempt, which no upload can say: {_named(exempt)}. Excuse them on the platform too."
    if graded.journal.damaged:
        yield (
            f"{graded.journal.damaged} lines of {graded.journal.path} were damaged, "
            "as by a power cut. Check the marks that were entered last."
        )
    for other in sorted(graded.folder.glob("marks.*")):
        if other.suffix in (".xlsx", ".xls", ".ods", ".numbers"):
            yield f"{other} is not read. Save your marks as marks.csv."


def about_the_platform(graded: GradedClass, uploads: Uploads) -> Iterable[str]:
    """Name what somebody entered on the platform, which the upload leaves alone."""
    kept = [f"{graded.grades[s].student.label} ({what})" for s, what in uploads.kept.items()]
    kept += [f"{label} (a comment)" for label in uploads.kept_comments]
    if kept:
        yield (
            f"Entered on the platform, and left as it is: {'; '.join(kept)}. "
            "To replace it with ours, add --overwrite ID, or --overwrite all."
        )
    if waiting := [graded.grades[student] for student in uploads.waiting]:
        yield (
            f"Reopened, or handed in again since your download: {_named(waiting)}. Their upload "
            "waits for the new work. If none will come, add --overwrite ID. If you did not reopen "
            "them, set the assignment's 'Grant attempts' to 'Manually' before any other upload."
        )
    rules, late = graded.state.rules, [g for g in graded.grades.values() if _is_flagged(g)]
    if not rules.platform_policies and any(
        rules.late_penalty or grade.student.id in uploads.kept for grade in late
    ):
        yield (
            "If Canvas has a late or missing policy, it changes these grades itself. Then add "
            "--platform-policies --late-penalty 0, so that no penalty is taken twice."
        )
    yield from uploads.notes


def _is_flagged(grade: Grade) -> bool:
    return any(s and s.late for s in (sender_of(file.path) for file in grade.attempt.files))


def _named(grades: list[Grade]) -> str:
    return listed([grade.student.label for grade in grades])


def listed(labels: list[str]) -> str:
    """Give the first of a list of students, and count the rest."""
    rest = len(labels) - MAX_NAMED
    return "; ".join(labels[:MAX_NAMED]) + f" and {rest} more" * (rest > 0)
