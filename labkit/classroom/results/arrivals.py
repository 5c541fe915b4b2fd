"""Add a download and a platform's sheet to what a folder of results already knows."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date

from labkit.classroom import ClassroomError
from labkit.classroom.files import digest
from labkit.classroom.intake.attempts import Attempt, Delivery
from labkit.classroom.intake.download import File
from labkit.classroom.intake.owners import Owners, identity
from labkit.classroom.intake.submissions import Submission, look_inside
from labkit.classroom.platforms import roster_in, sender_of
from labkit.classroom.platforms.base import Roster, Standing
from labkit.classroom.release.directory import Directory, names_differ
from labkit.classroom.results.cases import NOBODY
from labkit.classroom.results.graded import GradedClass
from labkit.classroom.results.state import COPIES, State
from labkit.grading.lab.notebooks import code_cells
from labkit.grading.reports import Answer


def link(state: State, roster: Roster, keep_standings: bool = False) -> None:
    """Learn from a sheet who each student is on the platform, and what it says of their work."""
    directory = Directory.of({student.id: student for student in state.students})
    for student, account in state.accounts.items():
        directory.add(student, account)
    for row, student in directory.link(roster.people).items():
        state.accounts[student] = roster.people[row]
        if row in roster.standings and not (keep_standings and student in state.standings):
            state.standings[student] = roster.standings[row]


def listed(state: State) -> set[str]:
    """Give the students whom the last sheet lists; without one, everybody."""
    if state.sheet is None:
        return {student.id for student in state.students}
    rows = {(person.platform, person.id) for person in roster_in(state.sheet).people.values()}
    return {s for s, account in state.accounts.items() if (account.platform, account.id) in rows}


def take_in(graded: GradedClass, files: list[File], new_sheet: bool) -> None:
    """Add these files to the class's work."""
    state = graded.state
    found = [look_inside(file, graded.folder / COPIES, state.outline.project) for file in files]
    _refuse_another_labs_download(state, found)
    if new_sheet:
        _refuse_another_assignments_sheet(state, found)
    arriving = Owners(state.students, state.accounts).assign(found)
    own: dict[str, list[Submission]] = defaultdict(list, {student: [] for student in listed(state)})
    for file in arriving:
        own[file.owner].append(file)
    for student in own.keys() - {NOBODY} if state.outline.project else ():
        _name_by_all_files(own[student])
    _forget_misplaced(state, arriving)
    known = {_contents(delivery) for delivery in state.deliveries}
    for student in sorted(own):
        standing = _standing(state, student, own[student])
        delivery = Delivery(student, own[student], standing, date.today().isoformat())
        state.deliveries += [delivery] * (_contents(delivery) not in known)
    with_work = {delivery.student for delivery in state.deliveries if delivery.files} - {NOBODY}
    state.absent = sorted(student for student in with_work if not own[student])
    graded.recount()


def compare_attempts(graded: GradedClass) -> None:
    """Note what each attempt's code and answers are, so that what is unchanged keeps its marks."""
    for student, subjects in graded.subjects.items():
        for attempt in subjects.attempts if len(subjects.attempts) > 1 else ():
            if attempt.id not in subjects.parts and (found := graded.report(student, attempt)):
                parts = _parts(graded, attempt, found[0].answers)
                graded.state.parts.setdefault(student, {})[attempt.id] = parts
    graded.recount()


def _parts(graded: GradedClass, attempt: Attempt, answers: list[Answer]) -> dict[str, str]:
    notebook = attempt.notebook and graded.notebook(attempt.notebook)
    code = digest([source.strip() for _, source in code_cells(notebook or {"cells": []})])
    # Only a marker judges a project's code and files, so they are a part of every answer.
    beside = [code, *sorted(file.kept for file in attempt.files)] * graded.outline.project
    said = {
        f"answer {each.question}": [each.text.split(), each.attachments, attempt.id * each.cut]
        for each in answers
    }
    # An answer that seems blank may stand among the other text.
    other = said.get("answer ")
    parts = {name: digest([each, beside, not each[0] and other]) for name, each in said.items()}
    return parts | {"code": code, "report": digest(parts)}


def _contents(delivery: Delivery) -> tuple[object, ...]:
    return delivery.student, delivery.standing, *(file.place for file in delivery.files)


def _standing(state: State, student: str, files: list[Submission]) -> Standing:
    """Say when files came. A platform tells that in their names, or else in its sheet."""
    senders = filter(None, (sender_of(file.path) for file in files))
    if flags := [sender.late for sender in senders if sender.late is not None]:
        return Standing(submitted=True, days_late=None if any(flags) else 0)
    return replace(state.standings.get(student, Standing()), text="")


def _name_by_all_files(files: list[Submission]) -> None:
    """A project is its saved outputs and the files beside it too: with others, it is another."""
    beside = sorted(file.kept for file in files if file.kept)
    for file in files:
        file.digest = digest([file.copy, beside]) if file.copy else file.digest


def _forget_misplaced(state: State, arriving: list[Submission]) -> None:
    """Drop a file from where it was, if it now comes as another's or has been cleared away."""
    now = {(file.owner, file.place) for file in arriving}
    places = {file.place for file in arriving}
    by_hand = {file.digest for file in arriving if not file.sent_by_owner}
    owners = {(file.owner, file.digest) for file in arriving if file.owner}
    variants = {student.id: identity(student.variant) for student in state.students}

    def stays(file: Submission) -> bool:
        if (file.owner, file.place) in now or (file.owner, file.digest) in owners:
            return True
        is_theirs = file.sent_by_owner or variants.get(file.owner) == identity(file.claim or {})
        moved = file.place in places or (not is_theirs and file.digest in by_hand)
        return not moved and bool(file.owner or file.copy)

    for delivery in state.deliveries:
        delivery.files = list(filter(stays, delivery.files))


def _refuse_another_labs_download(state: State, files: list[Submission]) -> None:
    """A few students hand in the wrong lab. If nearly all have, it must not replace their work."""
    labs = Counter(str(file.claim.get("lab")) for file in files if file.claim)
    ours = labs[state.outline.name]
    for lab, count in labs.items():
        if count > 2 and count > 4 * ours:
            raise ClassroomError(
                f"These submissions hold {count} notebooks of {lab[:40]!r}, and {ours} of "
                f"{state.outline.name!r}. Give the download that belongs to this release."
            )


def _refuse_another_assignments_sheet(state: State, files: list[Submission]) -> None:
    assert state.sheet is not None
    roster = roster_in(state.sheet)
    senders = filter(None, (sender_of(file.path) for file in files))
    sent = {s.id: s.name for s in senders if s.platform == roster.platform.name and s.id.isdigit()}
    listed = [person for person in roster.people.values() if person.id in sent]
    others = sum(names_differ(person.name, sent[person.id]) for person in listed)
    # One name may be spelled in two ways; most of them are not.
    if sent and not roster.platform.ids_last and (not listed or others > max(1, len(listed) / 2)):
        raise ClassroomError(
            f"{state.sheet.name} does not list those who are in this download by their numbers. "
            "Are the two from the same assignment, and the same group?"
        )
