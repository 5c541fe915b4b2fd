"""Send the platform what we mean to change, and never undo what somebody entered there."""

import time
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path

from labkit.classroom.files import digest, write_zips
from labkit.classroom.platforms import platforms, roster_in, sender_of
from labkit.classroom.platforms.base import Change, Column, Roster, Standing
from labkit.classroom.publishing.cells import Cells, Uploads
from labkit.classroom.publishing.ledger import Ledger
from labkit.classroom.results.grades import Grade
from labkit.classroom.results.state import State
from labkit.classroom.sheets import number

FRESH_SECONDS = 3600  # Enough to grade a class, and too little for a round of marking.


def column_of(state: State) -> tuple[Roster, Column] | None:
    """Find the lab's place in the newest sheet, or refuse. Give None if there is no sheet."""
    if (sheet := state.sheet or state.release_sheet) is None:
        return None
    roster, names = roster_in(sheet), [state.outline.name, state.outline.title]
    return roster, roster.platform.column(roster, names, state.maximum, state.rules.column)


def see_new_sheet(state: State, maximum: str, standings: dict[str, Standing]) -> None:
    """Learn from a newly downloaded sheet which of our uploads the platform has taken.

    The `maximum` and `standings` are those of the sheet before it.
    """
    if not (found := column_of(state)):
        return
    roster, column = found
    ledger = Ledger(state, column)
    if (old := number(maximum)) and (new := number(column.maximum)) and old != new:
        ledger.rescale(new / old)
    before = {state.accounts[student].id: standing for student, standing in standings.items()}
    for row, person in roster.people.items():
        now = roster.standings.get(row, Standing())
        handed_in_again = now.sent != before.get(person.id, now).sent
        for part, there in (("grade", column.grade(row)), ("comment", column.comment(row))):
            if there == "" and handed_in_again:  # A new attempt begins blank: nobody erased it.
                ledger.restart(person.id, part, there)
            elif there is not None:
                ledger.see(person.id, part, there)


def write_uploads(
    out: Path, state: State, grades: dict[str, Grade], overwrite: Collection[str] = ()
) -> Uploads:
    """Write the sheet to upload. For those in `overwrite`, our word is the last."""
    for name in state.uploads:
        (out / name).unlink(missing_ok=True)  # An earlier run's must not be uploaded by mistake.
    uploads, state.uploads = Uploads(), []
    if found := column_of(state):
        roster, column = found
        ledger_before = deepcopy(state.replaceable)
        changes = _changes(state, grades, roster, column, overwrite, uploads)
        if not changes or roster.platform.keeps_newer or _is_fresh(state, column, uploads):
            written = _write_sheet(out, state, roster, column, changes, uploads)
            state.uploads = [path.name for path in written]
        else:
            state.replaceable, uploads.changes = ledger_before, []
            uploads.notes.append(
                f"Grades to upload: {len(changes)}. Their file is not written yet, since it would "
                f"undo what was entered in {roster.platform.name.capitalize()} after your last "
                "export. Export the gradebook now, and run `labkit grade` with it as --sheet. "
                "Do not rename the file: its name says when it was made."
            )
    return uploads


def _is_fresh(state: State, column: Column, uploads: Uploads) -> bool:
    """Tell whether the sheet was just saved, and no other upload can have been made from it."""
    unused = state.sent_from_sheet.get(column.identity) in (None, digest(uploads.changes))
    return unused and time.time() - state.sheet_saved < FRESH_SECONDS


def _write_sheet(
    out: Path, state: State, roster: Roster, column: Column, changes: list[Change], uploads: Uploads
) -> list[Path]:
    written = column.write(changes, out / roster.platform.upload, state.sheet_saved)
    uploads.target = f"{roster.platform.name.capitalize()}'s column {column.title!r}"
    uploads.notes += column.notes
    if changes:
        state.sent_from_sheet[column.identity] = digest(uploads.changes)
        uploads.files += written
        uploads.notes.append(roster.platform.advice)
        if state.sheet is None:
            uploads.notes.append(
                "The sheet dates from the release, so it shows neither late work nor what has been "
                "entered since. Before you upload, download it again and give it with --sheet."
            )
    return written


def _changes(
    state: State,
    grades: dict[str, Grade],
    roster: Roster,
    column: Column,
    overwrite: Collection[str],
    uploads: Uploads,
) -> list[Change]:
    ledger, changes = Ledger(state, column), list[Change]()
    rows = {(person.platform, person.id): row for row, person in roster.people.items()}
    absent, delivered = [], {(d.student, d.standing.sent) for d in state.deliveries if d.files}
    for student, grade in grades.items():
        account = state.accounts.get(student)
        row = rows.pop((account.platform, account.id), None) if account else None
        if row is None or account is None:
            absent += [student] * grade.final
            continue
        # A grade must go to the hand-in that it is for. On a reopened one it can use up attempts.
        standing = state.standings.get(student, Standing())
        unseen = standing.reopened or (standing.sent and (student, standing.sent) not in delivered)
        cells = Cells(grade, row, account.id, column, ledger, student in overwrite, uploads)
        if column.overridden(row) and grade.marks.total is None:
            uploads.kept[student] = (
                "a locked or overridden grade, which the worksheet does not show"
            )
        elif unseen and grade.attempt.files and student not in overwrite:
            uploads.waiting.append(student)
            cells.look()
        elif grade.may_be_sent:
            changes += filter(None, [cells.change(state.rules.platform_policies)])
    if strangers := [roster.people[row].label for row in rows.values()]:
        uploads.notes.append(
            f"In the sheet but not in the release: {'; '.join(strangers)}. "
            "To give them notebooks, run `labkit release` again with this sheet as the roster."
        )
    if absent:
        uploads.notes.append(
            f"Graded but not in this sheet, so not in its upload: {'; '.join(absent)}. "
            "Give a sheet that lists them with --sheet."
        )
    return sorted(changes, key=lambda change: change.row)


def write_feedback_zips(
    out: Path, state: State, grades: dict[str, Grade], uploads: Uploads
) -> None:
    """Zip the pages that may go out, once they are written."""
    members: dict[str, list[tuple[str, Path]]] = {name: [] for name in platforms()}
    for student, grade in grades.items():
        # Those who handed nothing in get a page only if the instructor has something to say.
        has_news = grade.final or grade.attempt.files or grade.marks.comment
        if grade.may_be_sent and has_news and student not in uploads.waiting:
            platform, folder = _address(grade, state)
            if folder:
                page = out / "feedback" / f"{grade.student.folder}.html"
                members[platform].append((f"{folder}/{state.outline.name}-feedback.html", page))
            elif any(s and s.folder for s in (sender_of(f.path) for f in grade.attempt.files)):
                uploads.notes.append(
                    f"The page of {grade.student.label} is not in the zip, because nothing shows "
                    "who they are on the platform. Give a sheet with their name or address."
                )
    zips = (write_zips(out / f"{name}-feedback.zip", pages) for name, pages in members.items())
    written = [path for paths in zips for path in paths]
    uploads.files += written
    state.uploads += [path.name for path in written]


def _address(grade: Grade, state: State) -> tuple[str, str]:
    """Give the platform and folder that reach the student, never those of a file given to them."""
    student, account = grade.student.id, state.accounts.get(grade.student.id)
    for file in grade.attempt.files:
        sender = sender_of(file.path)
        if sender and file.owner == student and file.sent_by_owner:
            renumbered = account and account.platform == sender.platform and account.id != sender.id
            if not renumbered:
                return sender.platform, sender.folder
    return (
        (account.platform, platforms()[account.platform].folder(account)) if account else ("", "")
    )
