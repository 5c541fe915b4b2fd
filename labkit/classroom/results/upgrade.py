"""Open results of format 2, which knew one piece of work for each student and no attempts."""

from dataclasses import replace
from typing import TYPE_CHECKING

from labkit.classroom.files import digest
from labkit.classroom.intake.attempts import Delivery, attempts_of, find_file, notebooks_among
from labkit.classroom.intake.submissions import Submission
from labkit.classroom.marks.journal import Journal, values
from labkit.classroom.marks.subjects import Work
from labkit.classroom.platforms import roster_in, sender_of
from labkit.classroom.platforms.base import Standing

if TYPE_CHECKING:
    from labkit.classroom.results.state import State


def from_format_2(
    state: "State", files: list[Submission], elsewhere: list[str], journal: Journal
) -> None:
    """Make each student's files a first delivery, and note what the journal calls that work."""
    _date_standings(state)
    chosen = {}
    for student in state.students:
        path, *others = values(journal.current(student.id).get("file", [])) or [None]
        if path and not others and (file := find_file(files, str(path), student.id)):
            chosen[student.id] = file
    state.deliveries = [Delivery("", [file for file in files if not file.owner])]
    for student in state.students:
        name, choice = student.id, chosen.get(student.id)
        own = [file for file in files if file.owner == name or file is choice]
        if name in elsewhere and not own:
            continue
        standing = replace(state.standings.get(name, Standing()), text="")
        if any(sender and sender.late for sender in (sender_of(file.path) for file in own)):
            standing = Standing(submitted=True, days_late=None)
        state.deliveries.append(Delivery(name, own, standing))

        own = [file for file in own if file is choice or file not in chosen.values()]
        notebooks = notebooks_among([choice] if choice else own, state.outline.name)
        notebook = notebooks[0] if len(notebooks) == 1 else None
        attempts = attempts_of(student, [Delivery(name, own)], [choice.id] if choice else [])
        work = str(Work(notebook.id if notebook else attempts[0].id, attempts[-1].number))
        old = digest([notebook and notebook.digest, sorted({file.digest for file in own})])[:16]
        state.renamed[name] = {old: work, "": work}


def _date_standings(state: "State") -> None:
    """Format 2 kept no times of handing in, but it kept the last sheet, which has them."""
    roster = roster_in(state.sheet) if state.sheet else None
    by_account = {roster.people[row].id: s for row, s in roster.standings.items()} if roster else {}
    for student, standing in state.standings.items():
        if standing.submitted:
            unlisted = replace(standing, sent="before labkit was upgraded")
            state.standings[student] = by_account.get(state.accounts[student].id, unlisted)
